//! The table for job scripts: checking one, and applying a lock.

use crate::Result;
use crate::site::Site;
use crate::subject::Subject;
use crate::timing::{Turns, medians};
use crate::tools::Rmod;

/// Writes a job script and a lock for a module, and returns the commands that use them.
pub fn subjects(rmod: &Rmod, site: &Site, module: &str) -> Result<Vec<Subject>> {
    let script = rmod.home.join("job.sh");
    let text =
        format!("#!/bin/bash\n#SBATCH --gpus=1\nmodule purge\nmodule load {module}\nsrun ./work\n");
    std::fs::write(&script, text)?;
    let mut subjects = Vec::new();
    for tree in &site.trees {
        let check = rmod.command(&tree.path, &["check"]).argument(&script);
        subjects.push(check.labelled(tree.qualify("`check`")));
    }

    let tree = &site.trees[0].path;
    let lock = rmod.home.join("rmod.lock");
    let write_lock = rmod.command(tree, &["lock", "-o"]).argument(&lock);
    write_lock.in_shell(&rmod.shell_with(tree, module)?).run()?;
    let restore = || rmod.command(tree, &["restore", "--lock"]).argument(&lock);
    subjects.push(restore().labelled("`restore --lock`"));
    let frozen = restore().argument("--frozen");
    subjects.push(frozen.labelled("`restore --lock --frozen`"));
    Ok(subjects)
}

/// Prints the table.
pub fn report(rmod: &Rmod, site: &Site, module: &str, rounds: usize) -> Result<()> {
    let subjects = subjects(rmod, site, module)?;
    let own_runs = 20;
    let times = medians(&subjects, Turns { rounds, own_runs })?;

    println!("\na job that loads {module}\n");
    println!("| Work | Median | File-system calls |");
    println!("|---|--:|--:|");
    for (subject, time) in subjects.iter().zip(times) {
        let calls = subject.file_calls()?;
        println!("| {} | {time:.2} ms | {calls} |", subject.label);
    }
    Ok(())
}
