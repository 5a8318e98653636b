//! The table for job scripts: checking one, and applying a lock.

use std::path::Path;

use crate::measure::{Subject, medians};
use crate::site::Site;
use crate::{Arguments, Result};

pub fn report(arguments: &Arguments, site: &Site, home: &Path, module: &str) -> Result<()> {
    let rmod = env!("CARGO_BIN_EXE_rmod");
    let [script, lock] = ["job.sh", "rmod.lock"].map(|name| home.join(name).display().to_string());
    std::fs::write(
        &script,
        format!("#!/bin/bash\n#SBATCH --gpus=1\nmodule purge\nmodule load {module}\nsrun ./work\n"),
    )?;
    let subject = |label: &str, tree: &Path, words: &[&str]| {
        Subject::new(label, false, rmod.as_ref(), words, tree, home)
    };
    let mut subjects: Vec<_> = site
        .for_rmod
        .iter()
        .map(|(label, tree)| subject(&format!("`check`: {label}"), tree, &["check", &script]))
        .collect();
    let tree = &site.for_rmod[0].1;
    subject(
        "lock",
        tree,
        &["run", module, "--", rmod, "lock", "-o", &lock],
    )
    .milliseconds()?;
    subjects.push(subject(
        "`restore --lock`",
        tree,
        &["restore", "--lock", &lock],
    ));
    subjects.push(subject(
        "`restore --lock --frozen`",
        tree,
        &["restore", "--lock", &lock, "--frozen"],
    ));

    println!("\na job that loads {module}\n\n| Work | Median | File-system calls |\n|---|--:|--:|");
    for (subject, time) in subjects
        .iter()
        .zip(medians(&subjects, arguments.rounds, 20)?)
    {
        println!(
            "| {} | {time:.2} ms | {} |",
            subject.label,
            subject.file_calls()?
        );
    }
    Ok(())
}
