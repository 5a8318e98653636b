//! Decides whether a file can do without `tclsh`, and gives the commands that the helper would send.

use bstr::{BString, ByteSlice};

use super::commands::{self, Delivery};
use super::guard::Guard;
use super::plain::{self, Command};
use super::{Purpose, rules};

/// One statement of a file that needs no `tclsh`.
pub(super) enum Statement {
    Command(Command),
    Guard(Guard),
}

/// The statements of a modulefile, if only guards use a value and its only procedure is `ModulesHelp`.
pub(super) fn modulefile(text: &[u8], purpose: Purpose) -> Option<Vec<Statement>> {
    let parsed = plain::parse(text)?;
    let mut found = Vec::with_capacity(parsed.commands.len());
    let mut help = None;
    for mut command in parsed.commands {
        if defines_help(&command) {
            help = command.words.pop();
            continue;
        }
        if let Some(guard) = Guard::read(&command) {
            let is_relation = |inner: &Command| delivery(inner) == Some(Delivery::Relation);
            if !guard.body.iter().all(is_relation) {
                return None;
            }
            found.push(Statement::Guard(guard));
            continue;
        }
        match delivery(&command)? {
            Delivery::Awaited | Delivery::Declaration => return None,
            Delivery::Description if purpose == Purpose::Act => {}
            _ => found.push(Statement::Command(command)),
        }
    }
    if let Some(body) = help
        && matches!(purpose, Purpose::Help | Purpose::Index)
    {
        for command in plain::parse(&body)?.commands {
            found.push(Statement::Command(as_help_text(command)?));
        }
    }
    Some(found)
}

fn delivery(command: &Command) -> Option<Delivery> {
    Some(commands::find(command.words[0].to_str().ok()?)?.delivery)
}

fn defines_help(command: &Command) -> bool {
    let [verb, name, parameters, _body] = &command.words[..] else {
        return false;
    };
    verb == "proc" && name == "ModulesHelp" && parameters.iter().all(|byte| *byte == b' ')
}

/// Turns `puts stderr TEXT` in `ModulesHelp` into what the helper makes of it.
fn as_help_text(mut command: Command) -> Option<Command> {
    let [verb, channel, text] = &mut command.words[..] else {
        return None;
    };
    if verb != "puts" || channel != "stderr" {
        return None;
    }
    *channel = BString::from("help");
    text.push(b'\n');
    Some(command)
}

/// The commands of a rule file, if it has nothing but rules and variables.
pub(super) fn rule_file(text: &[u8]) -> Option<Vec<Statement>> {
    let parsed = plain::parse(text)?;
    let mut found = parsed.commands;
    if !found
        .iter()
        .all(|command| rules::is_rule(&command.words[0]))
    {
        return None;
    }
    for name in ["ModuleVersion", "ModulesVersion"] {
        let mut variables = parsed.variables.iter();
        if let Some(default) = variables.rfind(|variable| variable.name == name) {
            let words = vec!["set".into(), name.into(), default.value.clone()];
            found.push(Command { line: 1, words });
        }
    }
    Some(found.into_iter().map(Statement::Command).collect())
}
