//! Recognises the Tcl idioms that YAML can express, or that `convert` can settle by trial.

use super::parse;
use super::tree::{Command, Expression, Part, Word};
use crate::syntax::DirectoryTest;

/// An `if` with one condition and one body.
pub struct SimpleIf<'a> {
    command: &'a Command,
    condition: &'a Word,
    body: &'a Word,
}

impl<'a> SimpleIf<'a> {
    /// The command as a simple `if`, if it is one.
    pub fn of(command: &'a Command) -> Option<Self> {
        if command.name()? != "if" {
            return None;
        }
        let (condition, body) = match command.arguments() {
            [condition, body] => (condition, body),
            [condition, then, body] if then.as_str() == Some("then") => (condition, body),
            _ => return None,
        };
        Some(SimpleIf {
            command,
            condition,
            body,
        })
    }

    fn steps(&self) -> Option<Vec<Command>> {
        let (steps, outcome) = parse::script(self.body.literal()?, self.body.origin());
        outcome.ok().map(|()| steps)
    }

    /// Matches `if {[file isdirectory $dir]} { prepend-path PATH $dir }`, and also gives `$dir`.
    pub fn as_directory_test(&self) -> Option<(DirectoryTest, Word)> {
        let test = lone_command(self.condition)?;
        let [question, directory] = test.arguments() else {
            return None;
        };
        if test.name()? != "file" || !matches!(question.as_str()?, "isdirectory" | "isdir") {
            return None;
        }
        let mut values = Vec::new();
        for step in self.steps()? {
            let [_, value] = step.arguments() else {
                return None;
            };
            let is_edit = matches!(step.name()?, "prepend-path" | "append-path" | "setenv");
            if !is_edit || step.argument(0).is_none() || !value.has_value_of(directory) {
                return None;
            }
            values.push(value.content.as_ref()?.start);
        }
        let whole = self.command.span.as_ref()?;
        let body = self.body.content.as_ref()?;
        let found = DirectoryTest {
            opening: whole.start..body.start,
            values,
            closing: body.end..whole.end,
        };
        Some((found, directory.clone()))
    }

    /// Whether the body does nothing but load the one module that `question` asks about.
    pub fn only_loads(&self, question: &Command) -> bool {
        let steps = self.steps().unwrap_or_default();
        let ([step], [asked]) = (&steps[..], question.arguments()) else {
            return false;
        };
        let loaded = match (step.name(), step.arguments()) {
            (Some("module"), [_, module]) if matches!(step.argument(0), Some("load" | "add")) => {
                module
            }
            (Some("depends-on" | "prereq"), [module]) => module,
            _ => return false,
        };
        loaded.has_value_of(asked)
    }
}

/// The command in a condition that is nothing but one `[command]`.
fn lone_command(condition: &Word) -> Option<Command> {
    let parts = match condition.literal() {
        Some(text) => {
            let expression = parse::expression(text, None).ok()?;
            (!expression.has_operators).then_some(expression.operands)?
        }
        None => condition.parts.clone(),
    };
    match &parts[..] {
        [Part::Script(commands)] if commands.len() == 1 => commands.first().cloned(),
        _ => None,
    }
}

/// The `is-loaded` commands of a condition that asks only about the mode and the loaded modules.
/// `None` if it depends on anything else.
pub fn questions_of_state(condition: &Expression) -> Option<Vec<&Command>> {
    if !condition.functions.is_empty() {
        return None;
    }
    let mut questions = Vec::new();
    for operand in &condition.operands {
        let command = match operand {
            Part::Text(_) => continue,
            Part::Script(commands) if commands.len() == 1 => &commands[0],
            _ => return None,
        };
        match command.name()? {
            "is-loaded" => questions.push(command),
            "module-info" if command.argument(0) == Some("mode") && is_literal(command) => {}
            _ => return None,
        }
    }
    Some(questions)
}

/// Whether the command is a literal `package require …` or `lappend auto_path …`.
pub fn is_package_command(command: &Command) -> bool {
    let start = (command.name(), command.argument(0));
    let is_one = matches!(
        start,
        (Some("package"), Some("require")) | (Some("lappend"), Some("auto_path" | "::auto_path"))
    );
    is_one && is_literal(command)
}

fn is_literal(command: &Command) -> bool {
    command.words.iter().all(|word| word.literal().is_some())
}
