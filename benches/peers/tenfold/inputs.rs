//! Writes the inputs of the tenfold table, each at any size.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::seeded::{Graph, Language};

/// Where an input is written, and how large it is.
pub struct Input {
    pub directory: PathBuf,
    pub size: usize,
    pub seed: u64,
}

impl Input {
    /// The tree that is on MODULEPATH.
    pub fn tree(&self) -> PathBuf {
        Language::Lua.tree_in(&self.directory)
    }

    /// A script, a log, or a place for output.
    pub fn file(&self) -> PathBuf {
        self.directory.join("file")
    }

    /// A file that has a line `NAME=VALUE` for each variable that the commands need, if any.
    pub fn variables(&self) -> PathBuf {
        self.directory.join("variables")
    }

    /// One piece of text for each unit of the size.
    fn repeat(&self, piece: impl FnMut(usize) -> String) -> String {
        (0..self.size).map(piece).collect()
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.parent().ok_or("no directory")?)?;
    Ok(fs::write(path, text)?)
}

/// Writes version `version` of the module `mNAME`, which ends with `rest`.
fn module(tree: &Path, name: usize, version: usize, rest: &str) -> Result<()> {
    let text = format!("whatis('Tool {name}')\nsetenv('M{name}', '{version}')\n{rest}");
    write(&tree.join(format!("m{name}/{version}.lua")), &text)
}

/// Writes two versions of each name. All but the first name need the first one.
fn names(tree: &Path, count: usize, need: &str) -> Result<()> {
    for name in 0..count {
        for version in [1, 2] {
            module(tree, name, version, if name > 0 { need } else { "" })?;
        }
    }
    Ok(())
}

pub fn modules(input: &Input) -> Result<()> {
    let graph = Graph::new(input.size, input.seed);
    graph.write(&input.directory, Language::Lua)?;
    Ok(())
}

pub fn versions(input: &Input) -> Result<()> {
    (1..=input.size).try_for_each(|version| module(&input.tree(), 0, version, ""))
}

/// Each tree has a name of its own, and a version of a name that all have.
pub fn entries(input: &Input) -> Result<()> {
    let mut modulepath = Vec::new();
    for number in 1..=input.size {
        let tree = input.directory.join(number.to_string());
        module(&tree, 0, number, "")?;
        module(&tree, number, 1, "")?;
        modulepath.push(tree.display().to_string());
    }
    write(
        &input.variables(),
        &format!("MODULEPATH={}", modulepath.join(":")),
    )
}

pub fn hierarchy(input: &Input) -> Result<()> {
    let opener = |tree: &Path| format!("prepend_path('MODULEPATH', '{}')", tree.display());
    for compiler in 1..=input.size {
        let mpis = input.directory.join(format!("gcc{compiler}"));
        write(
            &input.tree().join(format!("gcc/{compiler}.lua")),
            &opener(&mpis),
        )?;
        for mpi in 1..=3 {
            let tree = input.directory.join(format!("gcc{compiler}-mpi{mpi}"));
            write(&mpis.join(format!("mpi/{mpi}.lua")), &opener(&tree))?;
            module(&tree, 0, 1, "")?;
            module(&tree, 1, 1, "depends_on('m0/1')")?;
        }
    }
    Ok(())
}

pub fn extensions(input: &Input) -> Result<()> {
    let list = input.repeat(|number| format!("e{number}/1,"));
    module(&input.tree(), 0, 1, &format!("extensions('{list}last/1')"))
}

pub fn rules(input: &Input) -> Result<()> {
    names(&input.tree(), input.size, "depends_on('m0/1')")?;
    let mut random = fastrand::Rng::with_seed(input.seed);
    let rules = input.repeat(|name| match random.usize(..3) {
        0 => format!("hide_version('m{name}/2')\n"),
        1 => format!("module_alias('a{name}', 'm{name}/1')\n"),
        _ => format!("module_version('m{name}/1', 'default')\n"),
    });
    write(&input.tree().join(".modulerc.lua"), &rules)
}

/// Each module needs another by an alias, which only a search of all the rule files finds.
pub fn rule_files(input: &Input) -> Result<()> {
    for name in 0..input.size {
        let need = format!("depends_on('a{}')", name / 2);
        module(&input.tree(), name, 1, if name > 0 { &need } else { "" })?;
        let file = input.tree().join(format!("m{name}/.modulerc.lua"));
        write(&file, &format!("module_alias('a{name}', 'm{name}/1')"))?;
    }
    Ok(())
}

pub fn hooks(input: &Input) -> Result<()> {
    names(&input.tree(), 100, "")?;
    let hook = "require('Hook').register('isVisibleHook', function(module) end, 'append')\n";
    write(
        &input.directory.join("SitePackage.lua"),
        &hook.repeat(input.size),
    )?;
    write(
        &input.variables(),
        &format!("LMOD_PACKAGE_PATH={}", input.directory.display()),
    )
}

pub fn lines(input: &Input) -> Result<()> {
    let lines = input.repeat(|number| format!("setenv('V{number}', '/apps/m0/{number}')\n"));
    module(&input.tree(), 0, 1, &lines)
}

/// `check` can decide none of the conditions, and has to keep every variable.
pub fn conditions(input: &Input) -> Result<()> {
    let lines = input.repeat(|step| format!("if [ -s out{step} ]; then export D{step}=yes; fi\n"));
    script(input, &lines)
}

pub fn module_lines(input: &Input) -> Result<()> {
    script(
        input,
        &"module load m0/1\nmodule purge\n".repeat(input.size / 2),
    )
}

fn script(input: &Input, lines: &str) -> Result<()> {
    module(&input.tree(), 0, 1, "")?;
    write(
        &input.file(),
        &format!("#!/bin/bash -l\nmodule purge\n{lines}module load m0/1\n"),
    )
}

pub fn usage_records(input: &Input) -> Result<()> {
    module(&input.tree(), 0, 1, "")?;
    let mut random = fastrand::Rng::with_seed(input.seed);
    let records = input.repeat(|_| {
        let name = random.usize(..input.size / 50);
        let record = serde_json::json!({
            "asked": true,
            "file": format!("/apps/m{name}/1.lua"),
            "host": "node1",
            "job": null,
            "module": format!("m{name}/1"),
            "time": "2030-01-31T09:00:00Z",
            "user": format!("u{}", random.usize(..input.size / 200)),
        });
        format!("{record}\n")
    });
    write(&input.file(), &records)
}
