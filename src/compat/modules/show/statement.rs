//! What a modulefile does, as Tcl commands, whatever the file's own language.

use std::fmt;

use crate::catalog::Recorder;
use crate::modulefile::{Directive, Form, WrittenCall};
use crate::ops::show::calls::for_directive;

/// The Tcl commands that are shown. The others ask a question, or print something themselves.
#[rustfmt::skip]
const SHOWN: &[&str] = &[
    "add-property", "always-load", "append-path", "chdir", "complete", "conflict", "depends-on",
    "depends-on-any", "extensions", "family", "hide-modulefile", "hide-version", "module",
    "module-alias", "module-forbid", "module-help", "module-hide", "module-log", "module-tag",
    "module-trace", "module-user", "module-verbosity", "module-version", "module-virtual",
    "module-warn", "module-whatis", "prepend-path", "prereq", "prereq-all", "prereq-any", "provide",
    "pushenv", "remove-path", "require-fullname", "set-alias", "set-function", "setenv", "system",
    "uncomplete", "unset-alias", "unset-function", "unsetenv", "variant", "x-resource",
];

/// The options of modulefile commands that take the next word as their value.
#[rustfmt::skip]
const WITH_VALUES: [&str; 6] = ["-d", "--delim", "--default", "--tag", "--modulepath", "--alias"];

/// A command that is shorter than a tab stop is followed by two tabs.
const TAB_STOP: usize = 8;

/// One Tcl command.
pub struct Statement {
    pub command: String,
    pub words: Vec<String>,
}

/// A command, or some text that the file printed at that point.
pub enum Line {
    Statement(Statement),
    Text(String),
}

/// The commands of a file that has been evaluated.
pub fn statements(recorder: &Recorder) -> Vec<Statement> {
    let statements = lines(recorder).into_iter().filter_map(|line| match line {
        Line::Statement(statement) => Some(statement),
        Line::Text(_) => None,
    });
    statements.collect()
}

/// The same, with the file's messages among them.
pub fn lines(recorder: &Recorder) -> Vec<Line> {
    let is_tcl = |(_, call): &&(usize, WrittenCall)| call.form == Form::Words;
    let calls: Vec<_> = recorder.calls.iter().filter(is_tcl).collect();
    let start_of = |index: usize| {
        calls
            .get(index)
            .map_or(recorder.directives.len(), |it| it.0)
    };

    let before_calls = recorder.directives[..start_of(0)].iter();
    let mut lines: Vec<Line> = before_calls.flat_map(translated).collect();
    for (index, (start, call)) in calls.iter().enumerate() {
        let directives = recorder.directives[*start..start_of(index + 1)].iter();
        if SHOWN.contains(&call.function.as_str()) {
            let words = call.arguments.iter().map(|word| word.text().to_owned());
            lines.push(statement(&call.function, words.collect()));
        } else if call.function == "source-sh" {
            lines.extend(directives.flat_map(translated));
        } else {
            let messages = directives.filter(|it| matches!(it, Directive::Say(_)));
            lines.extend(messages.flat_map(translated));
        }
    }
    lines
}

fn statement(command: &str, words: Vec<String>) -> Line {
    let command = command.to_owned();
    Line::Statement(Statement { command, words })
}

/// The lines for a directive that no Tcl command has given.
fn translated(directive: &Directive) -> Vec<Line> {
    match directive {
        Directive::Say(text) => return vec![Line::Text(text.clone())],
        Directive::Help(_) | Directive::Message(_) => return Vec::new(),
        _ => {}
    }
    let mut lines = Vec::new();
    for call in for_directive(directive) {
        let dashed = call.function.replace('_', "-");
        let mut words = call.arguments;
        let command = match call.function {
            "whatis" => "module-whatis",
            "set_shell_function" => "set-function",
            "unset_shell_function" => "unset-function",
            "load" | "load_any" | "try_load" | "unload" | "purge" => {
                words.insert(0, dashed);
                "module"
            }
            "prepend_path" | "append_path" | "remove_path" if words.len() == 3 => {
                words.rotate_right(1);
                words.insert(0, "--delim".into());
                &dashed
            }
            _ => &dashed,
        };
        lines.push(statement(command, words));
    }
    lines
}

impl Statement {
    /// The words that are neither options nor their values.
    pub fn operands(&self) -> Vec<&str> {
        let mut operands = Vec::new();
        let mut words = self.words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if WITH_VALUES.contains(&word) {
                words.next();
            } else if !word.starts_with('-') {
                operands.push(word);
            }
        }
        operands
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let braced = |word: &String| {
            if word.is_empty() || word.contains(char::is_whitespace) {
                return format!("{{{word}}}");
            }
            word.clone()
        };
        let words: Vec<String> = self.words.iter().map(braced).collect();
        let tabs = if self.command.len() < TAB_STOP {
            "\t\t"
        } else {
            "\t"
        };
        write!(f, "{}{tabs}{}", self.command, words.join(" "))
    }
}
