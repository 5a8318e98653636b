//! What a shell gets when it first has `module`: the trees in `modulespath`, and then `initrc`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::patterns;
use crate::compat::lmod::home::StartUp;
use crate::compat::modules::settings::files::{etc_directory, initrc, modulespath};
use crate::config::{Settings, directories};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Outcome;
use crate::env::{self, End, Environment, Key, Value};
use crate::modulefile::read_source;
use crate::ops::change::request::Change;

/// The variable that records the first environment, to which `reset` goes back.
const FIRST_ENVIRONMENT: &str = "__MODULES_LMINIT";

/// Whether the shell has yet to be given trees and modules.
pub fn is_first(env: &Environment) -> bool {
    env.text("MODULEPATH").is_none() && env.text("LOADEDMODULES").is_none()
}

/// The changes for a shell that is starting. A later shell only gets its modules' aliases back.
pub fn changes(env: &Environment, settings: &Settings, start_up: StartUp) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    if !is_first(env) {
        let has_modules = env.text("LOADEDMODULES").is_some();
        if has_modules && start_up == StartUp::ModulesFile {
            changes.push(Change::Refresh);
        }
        return Ok(changes);
    }
    let etc = etc_directory(env, settings);
    if let Some(file) = modulespath(&etc) {
        changes.push(Change::Use {
            directories: listed_trees(&file, env)?,
            end: End::Back,
            priority: 0,
        });
    }
    if let Some(file) = initrc(&etc) {
        let files = vec![file.to_string_lossy().into_owned()];
        changes.push(Change::Source { files });
    }
    Ok(changes)
}

/// Each line has patterns that are joined by colons. One that matches nothing stands for itself.
fn listed_trees(file: &Path, env: &Environment) -> Result<Vec<PathBuf>> {
    let text = read_source(file).map_err(|error| Diagnostic::io("read", file, error))?;
    let mut trees = Vec::new();
    for line in text.lines() {
        let before_comment = line.split_str("#").next().unwrap_or_default();
        for word in before_comment
            .trim_ascii()
            .split_str(":")
            .filter(|word| !word.is_empty())
        {
            let mut matches = patterns::directories(word, directories::home(env));
            if matches.is_empty() {
                matches.push(OsStr::from_bytes(word).into());
            }
            trees.extend(matches);
        }
    }
    Ok(trees)
}

/// Records what the first shell has got, as Environment Modules does: as a collection whose lines
/// are joined by colons.
pub fn record(env: &Environment, outcome: &Outcome) -> env::Change {
    let after = env.with(&outcome.difference.changes);
    let trees = after.text("MODULEPATH").unwrap_or_default().split(':');
    let trees = trees.filter(|tree| !tree.is_empty());
    let mut lines: Vec<String> = trees
        .map(|tree| format!("module use --append {}", as_word(tree)))
        .collect();
    for module in &outcome.state.active {
        let option = if module.automatic {
            "--tag=auto-loaded "
        } else {
            ""
        };
        let name = as_word(module.id.full()).replace(':', "<");
        lines.push(format!("module load {option}{name}"));
    }
    env::Change {
        key: Key::own(FIRST_ENVIRONMENT),
        value: Some(Value::from(lines.join(":").as_str())),
    }
}

/// A collection is Tcl, in which braces keep a word with blanks whole.
fn as_word(text: &str) -> String {
    if text.contains([' ', '$', '[', ';']) {
        format!("{{{text}}}")
    } else {
        text.to_owned()
    }
}
