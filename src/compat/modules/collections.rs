//! The collections that Environment Modules has saved. Each is a list of `module use` and
//! `module load` lines.

use std::path::Path;

use crate::collection::{Collection, Format, Location, Member, Omissions, Place};
use crate::diagnostic::{Cause, Diagnostic, Result};

/// Environment Modules' way of storing collections.
pub struct ModulesCollections;

/// A line of a collection is neither of the two commands.
#[derive(Debug, thiserror::Error)]
#[error("a collection has only `module use` and `module load` lines")]
struct UnknownLine;

impl Cause for UnknownLine {}

impl Format for ModulesCollections {
    fn locations(&self, place: Place) -> Vec<Location> {
        let env = place.env;
        let Some(home) = env.path("HOME") else {
            return Vec::new();
        };
        // Clusters that share a home directory tell their collections apart by this suffix.
        let suffix = match env.text("MODULES_COLLECTION_TARGET") {
            Some(target) => format!(".{target}"),
            None => String::new(),
        };
        vec![Location {
            directory: home.join(".module"),
            suffix,
        }]
    }

    fn parse(&self, path: &Path, text: &str, _place: Place) -> Result<Collection> {
        let mut modulepath = Vec::new();
        let mut members = Vec::new();
        for (line, number) in text.lines().map(str::trim).zip(1..) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            match parse_line(line) {
                Some(Line::Use(directory)) => modulepath.push(directory),
                Some(Line::Load(member)) => members.push(member),
                None => return Err(Diagnostic::from(UnknownLine).at(path, number)),
            }
        }
        Ok(Collection {
            omissions: Omissions::Meant,
            ..Collection::new(Some(modulepath), members)
        })
    }
}

enum Line {
    Use(String),
    Load(Member),
}

/// Reads `module COMMAND [OPTION…] OPERAND`.
fn parse_line(line: &str) -> Option<Line> {
    let (command, mut rest) = line.strip_prefix("module ")?.split_once(' ')?;
    let mut automatic = false;
    while let Some((option, after)) = rest.split_once(' ')
        && option.starts_with('-')
    {
        automatic |= marks_as_automatic(option);
        rest = after;
    }
    let operand = without_braces(rest).to_owned();
    match command {
        "use" => Some(Line::Use(operand)),
        "load" => Some(Line::Load(Member {
            module: operand.clone(),
            asked: operand,
            automatic,
        })),
        _ => None,
    }
}

/// Version 4 writes `--notuasked`, and version 5 puts `auto-loaded` in a list of tags.
fn marks_as_automatic(option: &str) -> bool {
    match option.strip_prefix("--tag=") {
        Some(tags) => tags.split(':').any(|tag| tag == "auto-loaded"),
        None => option == "--notuasked",
    }
}

/// A word that holds a space is written in Tcl's braces.
fn without_braces(word: &str) -> &str {
    let inside = word
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'));
    inside.unwrap_or(word)
}
