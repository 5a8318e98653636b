//! Reports the lines that look like module commands, and that no path through the script met.

use std::collections::HashSet;

use super::syntax::Source;
use super::visitor::MODULE_COMMANDS;
use super::{Unjudged, Visitor};
use crate::diagnostic::Place;

/// The sub-commands whose failure would matter to a job.
const VERBS: [&str; 10] = [
    "load",
    "add",
    "swap",
    "switch",
    "restore",
    "use",
    "unload",
    "purge",
    "run",
    "container",
];

/// How much of the main script was followed.
pub struct Coverage {
    /// The lines that held a module command which was visited, or that only print text.
    pub lines: HashSet<u32>,
    /// Following stopped at the limit on its steps.
    pub was_cut_short: bool,
}

/// Tells the visitor of each such line, so that a check never passes one in silence.
pub fn report(source: &Source, coverage: &Coverage, visitor: &mut dyn Visitor) {
    let reason = if coverage.was_cut_short {
        Unjudged::TooManySteps
    } else if source.root().has_error() {
        Unjudged::NotReachedOrNotParsed
    } else {
        Unjudged::NotReached
    };
    for (line, number) in source.script.text.lines().zip(1..) {
        if !coverage.lines.contains(&number) && looks_like_module_command(line) {
            visitor.unjudged(Place::new(&source.script.path, number), reason);
        }
    }
}

/// Goes by the words alone, because the line may be inside a string or may not parse.
fn looks_like_module_command(line: &str) -> bool {
    let is_separator = |c: char| c.is_whitespace() || "\"'`;(|&".contains(c);
    let words: Vec<&str> = line
        .split(is_separator)
        .filter(|word| !word.is_empty())
        .take_while(|word| !word.starts_with('#'))
        .collect();
    if matches!(words[..], ["ml", _, ..]) {
        return true;
    }
    let mut neighbours = words.windows(2);
    neighbours.any(|pair| MODULE_COMMANDS.contains(&pair[0]) && VERBS.contains(&pair[1]))
}
