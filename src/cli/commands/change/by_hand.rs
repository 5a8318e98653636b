//! `source` and the commands that edit a list. Their changes belong to no module.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;

use clap::Args;

use super::shared::{ShellChange, ShellOptions};
use crate::engine::{ListAction, ListEdit};
use crate::env::{End, Value};
use crate::ops::change::request::Change;

/// `source`.
#[derive(Args)]
pub struct Source {
    /// The path of a modulefile, or the name of a module
    #[arg(value_name = "FILE", required = true)]
    files: Vec<String>,
    #[command(flatten)]
    options: ShellOptions,
}

impl ShellChange for Source {
    const NAME_FOR_MODULEFILES: &'static str = "source";

    fn into_parts(self) -> (Change, ShellOptions) {
        (Change::Source { files: self.files }, self.options)
    }
}

/// The arguments of every command that edits a list.
#[derive(Args)]
struct List {
    /// The variable that holds the list
    variable: String,
    /// An entry
    #[arg(value_name = "VALUE", required = true)]
    values: Vec<OsString>,
    /// What stands between the entries
    #[arg(long, value_name = "TEXT", default_value = ":")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    delim: String,
    #[command(flatten)]
    options: ShellOptions,
}

impl List {
    fn into_parts(self, action: impl FnOnce(Vec<Value>) -> ListAction) -> (Change, ShellOptions) {
        let values = self.values.iter().map(|value| value.as_bytes().into());
        let edit = ListEdit {
            action: action(values.collect()),
            variable: self.variable,
            separator: self.delim.into(),
        };
        (Change::EditList(edit), self.options)
    }
}

/// The arguments of a command that adds to a list.
#[derive(Args)]
struct Addition {
    /// Add an entry even if the list has it
    #[arg(long)]
    duplicates: bool,
    #[command(flatten)]
    list: List,
}

impl Addition {
    fn into_parts(self, end: End) -> (Change, ShellOptions) {
        if self.duplicates {
            self.list.into_parts(|new| ListAction::AddAgain(end, new))
        } else {
            self.list.into_parts(|new| ListAction::Add(end, new))
        }
    }
}

/// `prepend-path`.
#[derive(Args)]
pub struct PrependPath {
    #[command(flatten)]
    addition: Addition,
}

impl ShellChange for PrependPath {
    fn into_parts(self) -> (Change, ShellOptions) {
        self.addition.into_parts(End::Front)
    }
}

/// `append-path`.
#[derive(Args)]
pub struct AppendPath {
    #[command(flatten)]
    addition: Addition,
}

impl ShellChange for AppendPath {
    fn into_parts(self) -> (Change, ShellOptions) {
        self.addition.into_parts(End::Back)
    }
}

/// `remove-path`.
#[derive(Args)]
pub struct RemovePath {
    /// Take each value as a place in the list, counted from 0
    #[arg(long, conflicts_with = "glob")]
    index: bool,
    /// Take each value as a pattern with wildcards
    #[arg(long)]
    glob: bool,
    #[command(flatten)]
    list: List,
}

impl ShellChange for RemovePath {
    fn into_parts(self) -> (Change, ShellOptions) {
        if self.index {
            self.list.into_parts(ListAction::RemoveAt)
        } else if self.glob {
            self.list.into_parts(ListAction::RemoveMatching)
        } else {
            self.list.into_parts(ListAction::Remove)
        }
    }
}
