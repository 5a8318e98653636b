//! The six shells that rmod supports, and the scenarios that run in all of them.

mod commands;
mod terminal;
mod values;

use std::collections::BTreeMap;
use std::path::PathBuf;

use bstr::{BString, ByteSlice};

use crate::support::{Site, program};

/// Variables that a shell changes by itself.
const SHELLS_OWN: [&[u8]; 2] = [b"_", b"_AST_FEATURES"];

/// An installed shell, and what a script for it has to spell differently.
pub struct Shell {
    /// The name that rmod knows it by.
    pub name: &'static str,
    pub path: PathBuf,
    /// The code that defines `module`.
    pub init: String,
    /// The variable that holds the last command's status.
    pub status: &'static str,
}

impl Shell {
    /// The shell of that name. If it is not installed, the test is reported as skipped.
    pub fn find(name: &'static str) -> Option<Self> {
        let path = program(if name == "sh" { "dash" } else { name })?;
        let init = match name {
            "fish" => "rmod init fish | source".to_owned(),
            "tcsh" => "rmod init tcsh > init.csh\nsource init.csh".to_owned(),
            _ => format!(r#"eval "$(rmod init {name})""#),
        };
        let status = match name {
            "fish" | "tcsh" => "$status",
            _ => "$?",
        };
        Some(Shell {
            name,
            path,
            init,
            status,
        })
    }

    /// Whether it has the Bourne shell's syntax.
    pub fn is_bourne(&self) -> bool {
        !matches!(self.name, "fish" | "tcsh")
    }

    /// A command that exports a variable. The value is in double quotes, so `$NAME` is expanded.
    pub fn export(&self, name: &str, value: &str) -> String {
        match self.name {
            "fish" => format!(r#"set -gx {name} "{value}""#),
            "tcsh" => format!(r#"setenv {name} "{value}""#),
            _ => format!(r#"export {name}="{value}""#),
        }
    }

    /// A script that defines `module` and then runs these lines.
    pub fn with_init(&self, lines: &[&str]) -> String {
        format!("{}\n{}\n", self.init, lines.join("\n"))
    }

    /// What a script prints when this shell runs it in a site.
    pub fn run(&self, site: &Site, script: &str) -> String {
        site.text(site.script(&self.path, script).output().unwrap())
    }
}

/// Those of the six shells that are installed.
pub fn shells() -> Vec<Shell> {
    let names = ["bash", "zsh", "ksh", "sh", "fish", "tcsh"];
    names.into_iter().filter_map(Shell::find).collect()
}

/// The variables in the output of `env -0`, without the shell's own.
pub fn variables(listing: &[u8]) -> BTreeMap<BString, BString> {
    listing
        .split_str("\0")
        .filter_map(|pair| pair.split_once_str("="))
        .filter(|(name, _)| !SHELLS_OWN.contains(name))
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}
