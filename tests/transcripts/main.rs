//! Runs each `.txt` file under this directory as a test. `transcript.rs` describes the format.
//!
//! With `UPDATE_TRANSCRIPTS=1`, a session that prints something else is rewritten to say what it
//! printed, for review with `git diff`. Only the first variant of each transcript runs then.

#![allow(clippy::disallowed_methods)]

mod scenario;
#[path = "../support/mod.rs"]
mod support;
mod transcript;

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Completion, Failed, Trial};

use scenario::Scenario;
use support::session;
use transcript::Transcript;

/// What to do about a session that prints something other than what its file says.
#[derive(Clone, Copy, PartialEq)]
enum OnDifference {
    Fail,
    Update,
}

fn main() {
    let on_difference = match std::env::var_os("UPDATE_TRANSCRIPTS") {
        Some(_) => OnDifference::Update,
        None => OnDifference::Fail,
    };
    let root = support::checkout("tests/transcripts");
    let mut trials = Vec::new();
    for file in transcript_files(&root) {
        let name = file.strip_prefix(&root).unwrap().with_extension("");
        let name = name.display().to_string();
        match trials_of(&file, &name, on_difference) {
            Ok(variants) => trials.extend(variants),
            Err(failure) => trials.push(Trial::test(name, || Err(failure))),
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn transcript_files(directory: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(transcript_files(&path));
        } else if path.extension().is_some_and(|ending| ending == "txt") {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// One test for each variant of a transcript.
fn trials_of(file: &Path, name: &str, on_difference: OnDifference) -> Result<Vec<Trial>, Failed> {
    let transcript = Transcript::read(file)?;
    let mut variants = transcript.variants();
    if on_difference == OnDifference::Update {
        variants.truncate(1);
    }
    let mut trials = Vec::new();
    for variant in variants {
        let scenario = Scenario::new(&transcript, &variant)?;
        let name = format!("{name}{variant}");
        let file = file.to_owned();
        trials.push(Trial::ignorable_test(name.clone(), move || {
            if let Some(reason) = scenario.reason_to_skip() {
                support::report_skipped(&name, &reason);
                return Ok(Completion::ignored_with(reason));
            }
            run(&scenario, &file, on_difference)?;
            Ok(Completion::Completed)
        }));
    }
    Ok(trials)
}

fn run(scenario: &Scenario, file: &Path, on_difference: OnDifference) -> Result<(), Failed> {
    for expected in &scenario.sessions {
        let site = scenario.site();
        let output = site.run_bash(&session::script(expected));
        let stdout = site.abbreviate(&output.stdout);
        let stderr = site.abbreviate(&output.stderr);
        if stderr.contains("panicked") {
            return Err(stderr.into());
        }
        let Some(difference) = session::difference(expected.trim(), stdout.trim()) else {
            continue;
        };
        match on_difference {
            OnDifference::Fail => return Err(format!("{difference}\nstderr:\n{stderr}").into()),
            OnDifference::Update => {
                let text = std::fs::read_to_string(file)?;
                std::fs::write(file, text.replacen(expected.trim(), stdout.trim(), 1))?;
            }
        }
    }
    Ok(())
}
