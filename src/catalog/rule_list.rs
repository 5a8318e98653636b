//! The rules of one file, and the way to find those about a name without going through all.

use std::path::{Path, PathBuf};

use super::without_extension;
use crate::modulefile::{ModuleFile, Rule, Subject};

/// The key of the rules that may be about any module.
const ANY_MODULE: &str = "";

/// Each method gives the rules from the last in the file to the first, since a later one wins.
pub struct RuleList {
    in_order: Vec<Rule>,
    /// What each rule is about, with the rule's position. It is sorted.
    keys: Vec<(String, usize)>,
    /// Some rule names a module by the path of its file.
    names_files: bool,
}

/// Which rules to look at. Rules of other kinds may be found too, so the caller tests each.
#[derive(Clone, Copy)]
pub enum About<'a> {
    /// Those that define this name, or give this directory a default.
    Name(&'a str),
    /// Those that define a name below this directory. Every name is below the empty one.
    Below(&'a str),
    /// Those that judge this module.
    Module(&'a ModuleFile),
}

impl RuleList {
    /// Takes the rules in the order of their file.
    pub fn new(in_order: Vec<Rule>) -> Self {
        let mut keys = Vec::with_capacity(in_order.len());
        let mut names_files = false;
        for (position, rule) in in_order.iter().enumerate() {
            let mut add = |key: &str| keys.push((key.to_owned(), position));
            match rule {
                Rule::Default { directory, .. } => add(directory),
                Rule::Alias { name, .. } | Rule::Virtual { name, .. } => add(name),
                Rule::Judge { subject, .. } => match subject {
                    Subject::Pattern(_) => add(ANY_MODULE),
                    Subject::File(path) => {
                        names_files = true;
                        add(&key_of_file(path));
                    }
                    Subject::Modules(request) => {
                        add(request.path());
                        // A file may have `@` in its name.
                        if request.text() != request.path() {
                            add(request.text());
                        }
                    }
                },
            }
        }
        keys.sort_unstable();
        RuleList {
            in_order,
            keys,
            names_files,
        }
    }

    /// All the rules. Reversed, they are in the order of the file.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Rule> {
        self.in_order.iter().rev()
    }

    /// The rules that may be about something.
    pub fn about<'r>(&'r self, about: About) -> impl Iterator<Item = &'r Rule> + use<'r> {
        let mut positions: Vec<usize> = Vec::new();
        match about {
            About::Name(name) => positions.extend(self.with_key(name)),
            About::Below("") => positions.extend(0..self.in_order.len()),
            About::Below(directory) => {
                let start = format!("{directory}/");
                let below = self.keys_from(&start).iter();
                let below = below.take_while(|(key, _)| key.starts_with(&start));
                positions.extend(below.map(|(_, position)| position));
            }
            About::Module(file) => {
                for key in leading_parts(file.id.full()).chain([ANY_MODULE]) {
                    positions.extend(self.with_key(key));
                }
                if self.names_files {
                    positions.extend(self.with_key(&key_of_file(&file.path)));
                }
            }
        }
        positions.sort_unstable();
        positions.dedup();
        let last_first = positions.into_iter().rev();
        last_first.map(|position| &self.in_order[position])
    }

    fn with_key(&self, wanted: &str) -> impl Iterator<Item = usize> {
        let keys = self.keys_from(wanted).iter();
        let same = keys.take_while(move |(key, _)| key == wanted);
        same.map(|(_, position)| *position)
    }

    fn keys_from(&self, start: &str) -> &[(String, usize)] {
        &self.keys[self.keys.partition_point(|(key, _)| key.as_str() < start)..]
    }
}

/// The same text for every spelling of a module's file, in any language.
fn key_of_file(path: &Path) -> String {
    let plain: PathBuf = path.components().collect();
    without_extension(&plain.to_string_lossy()).to_owned()
}

/// For `a/1.2`, gives `a`, `a/1` and `a/1.2`.
fn leading_parts(full_name: &str) -> impl Iterator<Item = &str> {
    let ends = full_name.match_indices(|one: char| one.is_ascii_punctuation());
    ends.map(|(end, _)| &full_name[..end]).chain([full_name])
}
