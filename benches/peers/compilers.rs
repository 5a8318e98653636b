//! Writes a hierarchy of two compilers, with the same long chain of modules behind each.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::seeded::Language;

/// How many modules lie behind each compiler.
pub const MODULES: usize = 1000;

/// The names of those modules. Each comes after its dependencies.
pub fn names() -> Vec<String> {
    (0..MODULES).map(|number| format!("m{number}")).collect()
}

/// Writes the hierarchy under `scratch`, and gives the tree that has `gcc/1` and `gcc/2`.
pub fn write(scratch: &Path, language: Language) -> Result<PathBuf> {
    let directory = language.tree_in(&scratch.join("hierarchy"));
    let core = directory.join("core");
    for version in [1, 2] {
        let tree = directory.join(format!("gcc{version}"));
        let opener = compiler(language, &tree.to_string_lossy());
        write_file(&core.join("gcc"), version, language, &opener)?;
        for (number, name) in names().iter().enumerate() {
            write_file(&tree.join(name), 1, language, &module(language, number))?;
        }
    }
    Ok(core)
}

fn write_file(directory: &Path, version: u32, language: Language, text: &str) -> Result<()> {
    fs::create_dir_all(directory)?;
    let name = format!("{version}{}", language.extension());
    Ok(fs::write(directory.join(name), text)?)
}

fn compiler(language: Language, tree: &str) -> String {
    match language {
        Language::Yaml => format!("modulepath: {tree}\n"),
        Language::Lua => format!("prepend_path('MODULEPATH', '{tree}')\n"),
        Language::Tcl => format!("#%Module\nmodule use {tree}\n"),
    }
}

fn module(language: Language, number: usize) -> String {
    let earlier = BTreeSet::from([number.saturating_sub(1), number / 2, number / 3]);
    let needs = earlier.range(..number).rev().copied();
    let lines = |line: fn(usize) -> String| String::from_iter(needs.clone().map(line));
    let bin = format!("/apps/m{number}/bin");
    match language {
        Language::Yaml => {
            let needs = lines(|other| format!("- m{other}\n"));
            format!("env:\n  prepend:\n    PATH: {bin}\ndepends:\n{needs}")
        }
        Language::Lua => {
            let needs = lines(|other| format!("depends_on('m{other}')\n"));
            format!("{needs}prepend_path('PATH', '{bin}')\n")
        }
        Language::Tcl => {
            let needs = lines(|other| format!("depends-on m{other}\n"));
            format!("#%Module\n{needs}prepend-path PATH {bin}\n")
        }
    }
}
