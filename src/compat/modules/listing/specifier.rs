//! A search for modules by what their files do, such as `setenv:CC` or `not:require:mpi`.

use super::error::Error;
use crate::compat::modules::show::Statement;
use crate::name::leads;

/// Words that stand for several commands. Each command also stands for itself.
#[rustfmt::skip]
const GROUPS: &[(&str, &[&str])] = &[
    ("envvar", &["setenv", "unsetenv", "pushenv", "append-path", "prepend-path", "remove-path"]),
    ("provided-alias", &["family", "provide"]),
    ("require", &["prereq", "prereq-all", "always-load", "load", "load-any", "try-load", "switch-on"]),
    ("incompat", &["conflict", "unload", "switch-off"]),
    ("switch", &["switch-on", "switch-off"]),
    ("prereq-any", &["prereq"]),
    ("depends-on-any", &["prereq"]),
    ("depends-on", &["prereq-all"]),
];

/// The commands that are in no group.
#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "variant", "complete", "uncomplete", "set-alias", "unset-alias", "set-function",
    "unset-function", "chdir", "tag", "use",
];

/// One criterion.
pub struct Specifier {
    commands: Vec<String>,
    /// One of them is enough.
    names: Vec<String>,
    is_negated: bool,
}

impl Specifier {
    /// Reads a word, if it has the form of a specifier. A range of versions follows an `@`.
    pub fn parse(word: &str) -> Option<Result<Self, Error>> {
        let criterion = word.strip_prefix("not:").unwrap_or(word);
        let (element, names) = criterion.split_once(':')?;
        if element.contains(['@', '=']) {
            return None;
        }
        let mut members = GROUPS.iter().flat_map(|(_, commands)| commands.iter());
        let is_command = OTHERS.contains(&element) || members.any(|command| *command == element);
        let commands = match GROUPS.iter().find(|(group, _)| *group == element) {
            Some((_, commands)) => commands.to_vec(),
            None => Vec::from_iter(is_command.then_some(element)),
        };
        if commands.is_empty() || names.is_empty() {
            return Some(Err(Error::BadSpecifier(word.to_owned())));
        }
        Some(Ok(Specifier {
            commands: commands.into_iter().map(String::from).collect(),
            names: names
                .split(',')
                .map(|name| name.replace('@', "/"))
                .collect(),
            is_negated: criterion != word,
        }))
    }

    /// Whether a module meets the criterion.
    pub fn holds(&self, statements: &[Statement], tags: &[String]) -> bool {
        let tagged = tags.iter().map(|tag| ("tag", tag.as_str()));
        let mut facts = statements.iter().flat_map(facts).chain(tagged);
        let is_found = facts.any(|(command, subject)| {
            self.commands.iter().any(|wanted| wanted == command)
                && self.names.iter().any(|name| is_about(name, subject))
        });
        is_found != self.is_negated
    }
}

/// `gcc` is about `gcc/12`, and a wildcard may stand in a name.
fn is_about(name: &str, subject: &str) -> bool {
    let subject = subject.replace('@', "/");
    crate::glob::matches(name.as_bytes(), subject.as_bytes())
        || subject
            .strip_prefix(name)
            .is_some_and(|rest| rest.starts_with('/'))
        || (name.contains('/') && leads(name, &subject))
}

/// What a statement does, as pairs of a specifier's command and the thing that it names.
fn facts(statement: &Statement) -> Vec<(&str, &str)> {
    let operands = statement.operands();
    let (command, subjects) = match (statement.command.as_str(), &operands[..]) {
        ("module", ["switch" | "swap", old, new]) => {
            return vec![("switch-off", old), ("switch-on", new)];
        }
        ("module", ["switch" | "swap", rest @ ..]) => ("switch-on", rest),
        ("module", ["add", rest @ ..]) => ("load", rest),
        ("module", ["rm" | "remove" | "del", rest @ ..]) => ("unload", rest),
        ("module", [command, rest @ ..]) => (*command, rest),
        ("prereq" | "prereq-any" | "depends-on-any", all) => ("prereq", all),
        ("prereq-all" | "depends-on", all) => ("prereq-all", all),
        ("provide" | "extensions", all) => ("provide", all),
        (command @ ("always-load" | "conflict"), all) => (command, all),
        (command @ ("prepend-path" | "append-path"), ["MODULEPATH", values @ ..]) => {
            let directories = values.iter().flat_map(|value| value.split(':'));
            let uses = directories.map(|directory| ("use", directory));
            return uses.chain([(command, "MODULEPATH")]).collect();
        }
        ("complete", [_shell, name, ..]) => return vec![("complete", name)],
        (command, all) => (command, &all[..all.len().min(1)]),
    };
    subjects.iter().map(|subject| (command, *subject)).collect()
}
