//! Turns a Lua error into a typed cause. Only this file reads Lua's own messages.

use std::path::Path;

use super::budget::MEMORY_LIMIT;
use super::verbs;
use crate::diagnostic::{Diagnostic, nearest};
use crate::lang::error::{Error, Limit, UnsetVariable};
use crate::lang::script::Script;

/// What was seen while a file ran that helps to tell why it failed.
///
/// Lua does not say where a nil came from. One that stops a file is put down to the last unset
/// variable that the file read, unless the same line read a global that nothing had assigned.
/// For a modulefile, [`retrial`](super::retrial) then puts that guess to the test.
#[derive(Default)]
pub struct Evidence {
    lines_with_undefined_globals: Vec<u32>,
}

impl Evidence {
    /// Records that a line has read a global which nothing had assigned.
    pub fn note_undefined_global(&mut self, line: Option<u32>) {
        self.lines_with_undefined_globals.extend(line);
    }

    fn variable_behind_nil(&self, script: &Script, line: Option<u32>) -> Option<String> {
        if line.is_some_and(|line| self.lines_with_undefined_globals.contains(&line)) {
            return None;
        }
        script.last_unset_variable().map(String::from)
    }

    /// Adds the unset variable to a refusal, if rmod refused a nil that this file gave it.
    pub fn explain_refusal(&self, script: &Script, refusal: Diagnostic) -> Diagnostic {
        let own_place = refusal
            .place
            .as_ref()
            .filter(|at| at.file == script.file.path);
        if let Some(place) = own_place
            && let Some(Error::NilArgument { .. }) = refusal.cause()
            && let Some(name) = self.variable_behind_nil(script, place.line)
        {
            return refusal.also(UnsetVariable { name });
        }
        refusal
    }

    /// The cause behind an error from Lua. `excess` is the limit that the file went over, if any.
    pub fn explain(
        &self,
        script: &Script,
        error: &mlua::Error,
        excess: Option<Limit>,
    ) -> Diagnostic {
        let file = &script.file.path;
        let report = Report::read(&error.to_string(), file);
        let failure = match excess {
            Some(limit) => limit.into(),
            None => self.cause(script, &report),
        };
        failure.at(file, report.line)
    }

    fn cause(&self, script: &Script, report: &Report) -> Diagnostic {
        let message = report.message.as_str();
        if message.contains("not enough memory") {
            return Limit::Memory(MEMORY_LIMIT as u64).into();
        }
        if let Some(name) = missing_function(message) {
            let cause = Error::NoSuchFunction {
                name: name.to_owned(),
                nearest: nearest(name, verbs::global_names()),
            };
            return cause.into();
        }
        if is_about_nil(message)
            && let Some(name) = self.variable_behind_nil(script, report.line)
        {
            let cause = Error::NilFromVariable {
                message: message.to_owned(),
                variable: name.clone(),
            };
            return Diagnostic::from(cause).also(UnsetVariable { name });
        }
        Error::Script(without_search_list(message).to_owned()).into()
    }
}

/// The same failure, but not put down to an unset variable. Gives `None` if it never was.
pub fn without_variable(failure: &Diagnostic) -> Option<Diagnostic> {
    failure.cause::<UnsetVariable>()?;
    let cause = match failure.cause()? {
        Error::NilFromVariable { message, .. } => Error::Script(message.clone()),
        Error::NilArgument { function, position } => Error::NilArgument {
            function: function.clone(),
            position: *position,
        },
        _ => return None,
    };
    let place = failure.place.as_ref()?;
    Some(Diagnostic::from(cause).at(&place.file, place.line))
}

/// Lua's message, and the line of the modulefile that it is about.
struct Report {
    message: String,
    line: Option<u32>,
}

impl Report {
    fn read(whole: &str, file: &Path) -> Self {
        let (text, traceback) = whole
            .split_once("\nstack traceback:")
            .unwrap_or((whole, ""));
        let text = text.trim_start_matches("syntax error: ");
        let text = text.trim_start_matches("runtime error: ");
        if let Some((line, message)) = split_place(text, file) {
            let message = message.to_owned();
            return Report {
                message,
                line: Some(line),
            };
        }
        let innermost = traceback.lines().find_map(|frame| split_place(frame, file));
        Report {
            message: text.to_owned(),
            line: innermost.map(|(line, _)| line),
        }
    }
}

/// Splits `FILE:LINE: REST`, if it names this file. Lua cuts off the start of a long name.
fn split_place<'a>(text: &'a str, file: &Path) -> Option<(u32, &'a str)> {
    let (place, rest) = text.trim_start().split_once(": ")?;
    let (name, line) = place.rsplit_once(':')?;
    if !file
        .to_string_lossy()
        .ends_with(name.trim_start_matches("..."))
    {
        return None;
    }
    Some((line.parse().ok()?, rest))
}

/// The `f` of `attempt to call a nil value (global 'f')`.
fn missing_function(message: &str) -> Option<&str> {
    let (_, description) = message.split_once("attempt to call a nil value (")?;
    description.split('\'').nth(1)
}

/// Whether a nil was used as a value: joined, indexed, compared, passed to the library or asserted.
fn is_about_nil(message: &str) -> bool {
    const SIGNS: [&str; 9] = [
        "attempt to concatenate a nil value",
        "attempt to index a nil value",
        "attempt to perform arithmetic on a nil value",
        "attempt to get length of a nil value",
        "attempt to compare nil with",
        " with nil",
        "expected, got nil)",
        "index is nil",
        "assertion failed!",
    ];
    SIGNS.iter().any(|sign| message.contains(sign))
}

/// When `require` fails, it lists every path that it tried.
fn without_search_list(message: &str) -> &str {
    if !message.starts_with("module '") {
        return message;
    }
    let first_line = message.lines().next().unwrap_or(message);
    first_line.trim_end_matches(':')
}
