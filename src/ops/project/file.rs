//! Tells a project file from a collection, and reads one.

use std::path::{Path, PathBuf};

use crate::catalog::Extension;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::YamlDocument;
use crate::modulefile::{ModuleFile, Requirement};
use crate::name::ModuleId;
use crate::ops::context::Context;

/// A project file that has been read.
pub struct Project {
    /// The path as the user typed it.
    pub path: PathBuf,
    pub depends: Vec<Requirement>,
    /// It does more than list modules, so it has to be loaded as a module itself.
    pub is_module: bool,
}

impl Project {
    /// Reads and checks a file.
    pub fn read(path: &Path) -> Result<Self> {
        Project::of(&ModuleFile::new(any_id(), path.to_owned()))
    }

    /// Checks a text that is meant for the file at `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let source = text.trim_start_matches('\u{feff}').as_bytes().into();
        Project::of(&ModuleFile::already_read(
            any_id(),
            path.to_owned(),
            Ok(source),
        ))
    }

    fn of(file: &ModuleFile) -> Result<Self> {
        let document = YamlDocument::read(file)?;
        let depends = document.manifest.depends.clone();
        let has_alternatives = depends.iter().any(|one| one.any_of.len() > 1);
        Ok(Project {
            path: file.path.clone(),
            is_module: document.does_more_than_depend || has_alternatives,
            depends,
        })
    }

    /// The file's absolute path, by which it is loaded as a module.
    pub fn absolute_path(&self) -> Result<PathBuf> {
        let parent = self.path.parent().filter(|parent| *parent != Path::new(""));
        let directory = parent.unwrap_or(Path::new(".")).canonicalize();
        let directory = directory.map_err(|error| Diagnostic::io("read", &self.path, error))?;
        Ok(directory.join(self.path.file_name().unwrap_or_default()))
    }
}

/// Only the evaluation of a file uses its name.
fn any_id() -> ModuleId {
    ModuleId::from_full("project")
}

/// Whether a file's name ends as a project file's does.
pub fn has_ending(path: &Path) -> bool {
    Extension::of(path).is_yaml()
}

/// Whether a word is the path of a project file, where a module could be named too.
pub fn is_path_among_modules(word: &str) -> bool {
    let is_path = ["/", "./", "../"]
        .iter()
        .any(|start| word.starts_with(start));
    is_path && has_ending(Path::new(word))
}

/// Whether a word is the path of a project file, where a collection could be named too.
pub fn is_path_among_collections(cx: &Context, word: &str) -> bool {
    let path = Path::new(word);
    // The files of named collections end in .yaml too.
    let is_named_collection = || {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let file = cx.collections().file_of(&name);
        file.is_some_and(|file| file.canonicalize().ok() == path.canonicalize().ok())
    };
    word.contains('/') && has_ending(path) && !is_named_collection()
}

/// Whether a word names a project file to read. A collection that has such a name is still one.
pub fn is_to_read(cx: &Context, word: &str) -> bool {
    is_path_among_collections(cx, word) && !holds_collection(cx, word)
}

/// Whether the file at a path holds a collection of any tool's, or a damaged one of rmod's.
pub fn holds_collection(cx: &Context, word: &str) -> bool {
    let path = Path::new(word);
    if !path.is_file() || Project::read(path).is_ok() {
        return false;
    }
    let text = std::fs::read_to_string(path).unwrap_or_default();
    let has_key = |key| text.lines().any(|line| line.starts_with(key));
    (has_key("format:") && !has_key("checksum:")) || cx.collections().read(word).is_ok()
}
