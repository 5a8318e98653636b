//! `check`: what would go wrong in a job script, found before it queues.

mod findings;
mod play;
mod review;

use std::path::{Path, PathBuf};

use super::Context;
use super::layout::PLAIN;
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::job::{self, Header, Scheduler, Script, World};
use findings::{Findings, Weight};
use play::Checker;

pub fn run(cx: &Context, scripts: &[PathBuf]) -> Result<bool> {
    let mut findings = Findings::default();
    for path in scripts {
        if let Err(error) = check(cx, path, &mut findings) {
            findings.add(Weight::Fault, Place::new(path, None), error);
        }
    }
    let findings = findings.settled();
    let count = |weight| {
        findings
            .iter()
            .filter(|finding| finding.weight == weight)
            .count()
    };
    let is_well = count(Weight::Fault) == 0;
    if cx.options.json {
        return cx
            .console
            .json(&serde_json::json!({ "ok": is_well, "findings": findings }))
            .map(|_| is_well);
    }
    let mut page = cx.console.page();
    let shown = findings
        .iter()
        .filter(|finding| finding.weight == Weight::Fault || !cx.catalog.settings().quiet);
    shown.for_each(|finding| finding.print(&mut page, cx.options.terse));
    if !cx.options.terse && !cx.catalog.settings().quiet {
        let [faults, advice, unjudged] =
            [Weight::Fault, Weight::Advice, Weight::Unjudged].map(count);
        page.gap().line(
            PLAIN,
            &format!("Faults: {faults}. Advice: {advice}. Not judged: {unjudged}."),
        );
    }
    cx.console.show(page).map(|_| is_well)
}

fn check(cx: &Context, path: &Path, findings: &mut Findings) -> Result<()> {
    let script = Script::read(path)?;
    let header = Header::of(&script.text);
    let mut say = |weight, line: u32, message: &str, fix: &str| {
        findings.add(
            weight,
            Place::new(path, line),
            Diagnostic::refused(message).hint(fix.to_owned()),
        );
    };
    if script.has_bom {
        say(
            Weight::Fault,
            1,
            "a byte-order mark hides the #! line",
            "save the file as UTF-8 with no mark",
        );
    }
    if script.has_crlf {
        say(
            Weight::Fault,
            1,
            "the lines end in CRLF, which schedulers and shells do not take",
            "convert it with dos2unix",
        );
    }
    let is_cut = |line: &str| {
        line.trim_end().ends_with(" \\")
            && !line.ends_with('\\')
            && ["module ", "ml "]
                .iter()
                .any(|verb| line.trim_start().starts_with(verb))
    };
    for (_, line) in script
        .text
        .lines()
        .zip(1..)
        .filter(|(line, _)| is_cut(line))
    {
        say(
            Weight::Fault,
            line,
            "a blank follows the backslash, so the line does not go on",
            "remove the blank",
        );
    }
    if let Some(line) = header.late {
        say(
            Weight::Advice,
            line,
            "the scheduler reads no directive after the first command",
            "move it to the top",
        );
    }
    match header.shell.as_deref() {
        None if header.scheduler == Some(Scheduler::Slurm) => {
            say(
                Weight::Fault,
                1,
                "sbatch refuses a script that does not start with #!",
                "start it with #!/bin/bash",
            );
        }
        Some(shell) if !shell.ends_with("sh") || shell == "fish" => {
            say(
                Weight::Unjudged,
                1,
                &format!("the script is for {shell}"),
                "only Bourne and C shell scripts are checked",
            );
            return Ok(());
        }
        _ => {}
    }

    let home = cx
        .catalog
        .env()
        .path("HOME")
        .filter(|_| header.scheduler == Some(Scheduler::Pbs));
    let folder = header
        .folder
        .as_deref()
        .map(Path::new)
        .or(home)
        .unwrap_or(".".as_ref());
    let mut start = World::new(cx.catalog.env().clone(), std::path::absolute(folder).ok());
    let mut checker = Checker::new(&header, &start, findings);
    if header.starts_afresh {
        checker.start_afresh(&mut start)?;
    }
    job::follow(script, &header, start, &mut checker);
    Ok(())
}
