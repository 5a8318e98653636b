//! Rewrites the idioms of a script that YAML has its own way to say, or that say nothing.

use std::ops::Range;

use bstr::ByteSlice;

use crate::author::placeholder::IF_DIRECTORY;
use crate::syntax::{Analysis, Language};

/// What to do with the commands that load Tcl packages. Sites put them at the top of every file,
/// whether or not it uses the package.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packages {
    Keep,
    Remove,
}

/// A range of the source, and the text that takes its place.
struct Replacement {
    range: Range<usize>,
    text: String,
}

/// The script with each directory test as plain steps, whose values bear [`IF_DIRECTORY`].
pub fn for_trial(
    source: &[u8],
    language: Language,
    analysis: &Analysis,
    packages: Packages,
) -> Vec<u8> {
    let (separator, mark) = match language {
        Language::Lua => (";", format!("\"{IF_DIRECTORY}\" .. ")),
        Language::Tcl => ("\n", IF_DIRECTORY.to_owned()),
    };
    let mut replacements = Vec::new();
    let mut replace = |range: &Range<usize>, text: &str| {
        replacements.push(Replacement {
            range: range.clone(),
            text: text.to_owned(),
        });
    };
    for test in &analysis.directory_tests {
        replace(&test.opening, separator);
        for &value in &test.values {
            replace(&(value..value), &mark);
        }
        replace(&test.closing, separator);
    }
    if packages == Packages::Remove {
        for command in &analysis.package_commands {
            // Directives carry their lines, and are compared with those of the whole script.
            let line_ends = source[command.clone()].find_iter("\n").count();
            replace(command, &"\n".repeat(line_ends));
        }
    }
    apply(source, replacements)
}

/// The ranges must not overlap.
fn apply(source: &[u8], mut replacements: Vec<Replacement>) -> Vec<u8> {
    replacements.sort_by_key(|replacement| replacement.range.start);
    let mut rewritten = Vec::with_capacity(source.len());
    let mut copied_up_to = 0;
    for Replacement { range, text } in replacements {
        rewritten.extend_from_slice(&source[copied_up_to..range.start]);
        rewritten.extend_from_slice(text.as_bytes());
        copied_up_to = range.end;
    }
    rewritten.extend_from_slice(&source[copied_up_to..]);
    rewritten
}
