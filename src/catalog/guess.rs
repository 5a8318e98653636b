//! Guesses which files a load will ask for next.
//!
//! A guess only chooses what to fetch early. A wrong or a missing guess changes no result, which is
//! why a rough look at a file's text is good enough here, and nowhere else.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::Extension;
use super::directory::RULE_FILES;
use crate::config::Marker;
use crate::name::top_directory;

/// Something that the catalog asks the file system.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Question {
    Content(PathBuf),
    IsDirectory(PathBuf),
}

/// A question that the catalog is likely to ask.
pub(super) struct Guess {
    pub question: Question,
    /// The module to look for next, if the question is about a directory and that exists.
    pub then: Option<Module>,
}

/// A module that is likely to be loaded.
#[derive(Clone)]
pub(super) struct Module {
    pub full_name: String,
    /// Its likely ending. The catalog tries this one, and before it all those that would win.
    pub extension: Extension,
}

impl Module {
    /// The first questions that finding the module raises. As in the catalog, with several trees
    /// those are about the name's directory.
    pub fn guesses(&self, roots: &[PathBuf]) -> Vec<Guess> {
        if self.full_name.starts_with('/') || self.full_name.contains("..") {
            return Vec::new();
        }
        if let [root] = roots {
            return self.guesses_in(root);
        }
        let directory_in = |root: &PathBuf| Guess {
            question: Question::IsDirectory(root.join(top_directory(&self.full_name))),
            then: Some(self.clone()),
        };
        roots.iter().map(directory_in).collect()
    }

    /// The files that the module could have in one tree, and the rules beside them.
    pub fn guesses_in(&self, root: &Path) -> Vec<Guess> {
        let mut guesses = Vec::new();
        for extension in Extension::all().filter(|extension| *extension <= self.extension) {
            let file = [&self.full_name, extension.as_str()].concat();
            guesses.push(content_of(root.join(file)));
        }
        if let Some((directory, _)) = self.full_name.rsplit_once('/') {
            guesses.append(&mut rules_in(&root.join(directory)));
        }
        guesses
    }
}

/// The files of rules that the catalog looks for in a directory that it has not listed.
pub(super) fn rules_in(directory: &Path) -> Vec<Guess> {
    let mut guesses = Vec::new();
    for (name, marker) in RULE_FILES {
        if marker != Marker::VersionFile {
            guesses.push(content_of(directory.join(name)));
        }
    }
    guesses
}

/// The words of the form NAME/VERSION, on those lines of a file that seem to load something.
pub(super) fn dependencies(path: &Path, text: &[u8]) -> Vec<Module> {
    // A file's dependencies are usually in its own language.
    let (_, extension) = Extension::split(&path.to_string_lossy());
    let mut modules = Vec::new();
    for line in text.lines().filter(|line| seems_to_load(line)) {
        let words = line.split(|byte| b" \t\"'()[],|".contains(byte));
        for word in words.filter(|word| looks_like_a_full_name(word)) {
            modules.push(Module {
                full_name: word.to_str_lossy().into_owned(),
                extension,
            });
        }
    }
    modules
}

fn content_of(path: PathBuf) -> Guess {
    Guess {
        question: Question::Content(path),
        then: None,
    }
}

fn seems_to_load(line: &[u8]) -> bool {
    const VERBS: [&str; 3] = ["depends", "load", "prereq"];
    let is_yaml_item = line.trim_ascii_start().starts_with(b"- ");
    is_yaml_item || VERBS.iter().any(|verb| line.contains_str(verb))
}

fn looks_like_a_full_name(word: &[u8]) -> bool {
    let is_usual = |byte: &u8| byte.is_ascii_alphanumeric() || b"/._+-".contains(byte);
    word.contains(&b'/') && word.iter().all(is_usual)
}
