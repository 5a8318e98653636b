//! The table of work that has to grow no faster than its input, and of loads that have guards.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::seeded::{Dependencies, Graph, Language};
use crate::subject::Subject;
use crate::timing::{Turns, medians_of};
use crate::tools::Rmod;

/// How many modules lie behind each compiler.
const MODULES: usize = 1000;
const GUARDED_SITE_SIZE: usize = 2000;

/// Prints the table.
pub fn report(rmod: &Rmod, scratch: &Path, seed: u64, rounds: usize) -> Result<()> {
    println!("\n| Work | Median | Against | Median | Ratio |");
    println!("|---|--:|---|--:|--:|");
    let graph = Graph::new(GUARDED_SITE_SIZE, seed);
    let module = graph.typical_module();
    for language in [Language::Lua, Language::Tcl] {
        let tree = graph.write(&scratch.join("guarded"), language, Dependencies::Guarded)?;
        let label = format!("guarded loads in {}", language.name());
        let cat = rmod.cat_files(&tree, &rmod.shell_with(&tree, &module)?);
        row(rmod.load(&tree, &module).labelled(label), cat, rounds * 20)?;
    }

    let core = write_hierarchy(&scratch.join("hierarchy"))?;
    let names: Vec<_> = (0..MODULES).map(|number| format!("m{number}")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let load = || {
        rmod.load(&core, "gcc/1")
            .arguments(&names)
            .labelled("loading them")
    };
    let shell = load().shell_after()?;
    let swap = rmod.command(&core, &["swap", "gcc/2"]).in_shell(&shell);
    row(
        swap.labelled(format!("a swap over {MODULES} modules")),
        load(),
        rounds,
    )?;
    let unload = rmod
        .command(&core, &["unload"])
        .arguments(&names)
        .in_shell(&shell);
    row(
        unload.labelled(format!("unloading {MODULES} modules")),
        load(),
        rounds,
    )?;
    rows_for_dependencies(rmod, &core, &names, rounds)?;

    let check = |conditions: usize| -> Result<Subject> {
        let script = scratch.join(format!("job{conditions}.sh"));
        fs::write(&script, script_with(conditions))?;
        let check = rmod.command(&core, &["check"]).argument(script);
        Ok(check.labelled(format!("`check` of {conditions} conditions")))
    };
    row(check(400)?, check(100)?, rounds)
}

/// The same modules, pulled in by the last of them.
fn rows_for_dependencies(rmod: &Rmod, core: &Path, names: &[&str], rounds: usize) -> Result<()> {
    let load = || {
        let load = rmod.load(core, "gcc/1").argument(names[MODULES - 1]);
        load.labelled("loading them")
    };
    let shell = load().shell_after()?;
    let swap = rmod.command(core, &["swap", "gcc/2"]).in_shell(&shell);
    let label = format!("a swap over {MODULES} dependencies");
    row(swap.labelled(label), load(), rounds)?;

    let unload = rmod.command(core, &["unload"]).arguments(names);
    let label = format!("unloading {MODULES} dependencies by name");
    row(unload.in_shell(&shell).labelled(label), load(), rounds)?;

    rmod.command(core, &["save", "all"])
        .in_shell(&shell)
        .run()?;
    let restore = rmod.command(core, &["restore", "all"]);
    let label = format!("restoring {MODULES} modules");
    row(restore.labelled(label), load(), rounds)
}

fn row(work: Subject, yardstick: Subject, rounds: usize) -> Result<()> {
    let pair = [work, yardstick];
    let [time, other_time] = medians_of(&pair, Turns::even(rounds))?;
    let [label, other_label] = [&pair[0].label, &pair[1].label];
    let ratio = time / other_time;
    println!("| {label} | {time:.1} ms | {other_label} | {other_time:.1} ms | {ratio:.1}× |");
    Ok(())
}

/// Writes two compilers with the same modules behind each, and gives the compilers' tree.
fn write_hierarchy(directory: &Path) -> Result<PathBuf> {
    let core = directory.join("core");
    fs::create_dir_all(core.join("gcc"))?;
    for version in [1, 2] {
        let tree = directory.join(format!("gcc{version}"));
        let opener = format!("modulepath: {}\n", tree.display());
        fs::write(core.join(format!("gcc/{version}.yaml")), opener)?;
        for number in 0..MODULES {
            let mut text = format!("env:\n  prepend:\n    PATH: /apps/m{number}/bin\n");
            if let Some(previous) = number.checked_sub(1) {
                text += &format!("depends: [m{previous}, m{}, m{}]\n", number / 2, number / 3);
            }
            fs::create_dir_all(tree.join(format!("m{number}")))?;
            fs::write(tree.join(format!("m{number}/1.yaml")), text)?;
        }
    }
    Ok(core)
}

/// A job script that has five lines for each condition that cannot be decided.
fn script_with(conditions: usize) -> String {
    let mut script = String::from("#!/bin/bash -l\nmodule purge\n");
    for step in 0..conditions {
        script += &format!("result{step}=out/{step}\nif [ -s \"$result{step}\" ]; then\n");
        script += &format!("  done{step}=yes\nfi\necho step {step}\n");
    }
    script + "module load gcc/1\n"
}
