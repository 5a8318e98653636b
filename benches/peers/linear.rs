//! The table of work that has to grow no faster than its input.

use std::fs;
use std::path::Path;

use crate::Result;
use crate::compilers::{self, MODULES};
use crate::seeded::Language;
use crate::subject::Subject;
use crate::timing::{Turns, medians_of};
use crate::tools::Rmod;

/// Prints the table.
pub fn report(rmod: &Rmod, scratch: &Path, rounds: usize) -> Result<()> {
    println!("\n| Work | Median | Against | Median | Ratio |");
    println!("|---|--:|---|--:|--:|");
    let core = compilers::write(scratch, Language::Yaml)?;
    let names: Vec<_> = compilers::names();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let load = || {
        rmod.load(&core, "gcc/1")
            .arguments(&names)
            .labelled("loading them")
    };
    let shell = load().shell_after()?;
    let loading = load().labelled(format!("loading {MODULES} modules"));
    row(loading, rmod.cat_files(&core, &shell), rounds)?;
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

/// A job script that has five lines for each condition that cannot be decided.
fn script_with(conditions: usize) -> String {
    let mut script = String::from("#!/bin/bash -l\nmodule purge\n");
    for step in 0..conditions {
        script += &format!("result{step}=out/{step}\nif [ -s \"$result{step}\" ]; then\n");
        script += &format!("  done{step}=yes\nfi\necho step {step}\n");
    }
    script + "module load gcc/1\n"
}
