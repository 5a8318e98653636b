//! The collections that Lmod and Environment Modules have saved. They are read, and never written.

use std::path::{Path, PathBuf};

use super::{Collection, FORMAT, Member};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::lang::Languages;

/// Each folder, with the ending that its files have on this system.
pub fn places(env: &Environment) -> Vec<(PathBuf, String)> {
    let Some(home) = env.path("HOME") else {
        return Vec::new();
    };
    let ending = |variable| {
        env.text(variable)
            .map(|system| format!(".{system}"))
            .unwrap_or_default()
    };
    let folders = [
        (".config/lmod", "LMOD_SYSTEM_NAME"),
        (".lmod.d", "LMOD_SYSTEM_NAME"),
        (".module", "MODULES_COLLECTION_TARGET"),
    ];
    folders
        .map(|(folder, variable)| (home.join(folder), ending(variable)))
        .into()
}

pub fn read(path: &Path, text: &str, languages: &Languages) -> Result<Collection> {
    if !text.contains("_ModuleTable_") {
        return read_commands(path, text);
    }
    let (entries, trees) = languages
        .lmod_table(text.as_bytes())
        .map_err(|error| error.at(path, None))?;
    // Lmod restores what was asked for, and so today's defaults; the user has come to expect that of these.
    let member = |entry: crate::lang::LmodEntry| Member {
        module: entry.asked.clone(),
        asked: entry.asked,
        automatic: entry.automatic,
    };
    Ok(Collection {
        format: FORMAT,
        modulepath: Some(trees),
        modules: entries
            .into_iter()
            .filter(|entry| entry.active)
            .map(member)
            .collect(),
    })
}

fn read_commands(path: &Path, text: &str) -> Result<Collection> {
    let (mut trees, mut modules) = (Vec::new(), Vec::new());
    for (line, number) in text
        .lines()
        .map(str::trim)
        .zip(1..)
        .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
    {
        let fault = || {
            Diagnostic::fault("a collection has only `module use` and `module load` lines")
                .at(path, number)
        };
        let (verb, mut rest) = line
            .strip_prefix("module ")
            .and_then(|rest| rest.split_once(' '))
            .ok_or_else(fault)?;
        let mut automatic = false;
        while let Some((option, after)) = rest
            .split_once(' ')
            .filter(|(option, _)| option.starts_with('-'))
        {
            automatic |= option == "--notuasked" || option.contains("auto-loaded");
            rest = after;
        }
        let operand = rest.trim_matches(['{', '}']).to_owned();
        match verb {
            "use" => trees.push(operand),
            "load" => modules.push(Member {
                module: operand.clone(),
                asked: operand,
                automatic,
            }),
            _ => return Err(fault()),
        }
    }
    Ok(Collection {
        format: FORMAT,
        modulepath: Some(trees),
        modules,
    })
}
