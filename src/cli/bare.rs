//! A shortcut past clap for the commonest command lines: `load`, `unload` and `purge` with no option.
//!
//! Building and running even one command's parser is a noticeable part of the smallest load.

use std::ffi::OsString;

use crate::ops::change::request::Change;

/// The change that a command asks for, or `None` if clap has to read its arguments.
pub fn change(command: &str, arguments: &[OsString]) -> Option<Change> {
    let modules = || arguments.iter().map(module_name).collect::<Option<_>>();
    match (command, arguments) {
        ("load", [_, ..]) => Some(Change::Load {
            modules: modules()?,
            unload: Vec::new(),
        }),
        ("unload", _) => Some(Change::Unload {
            modules: modules()?,
        }),
        ("purge", []) => Some(Change::Purge),
        _ => None,
    }
}

fn module_name(argument: &OsString) -> Option<String> {
    let text = argument.to_str()?;
    (!text.starts_with('-')).then(|| text.to_owned())
}
