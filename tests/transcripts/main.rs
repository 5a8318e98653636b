//! Runs each `.txt` file under this directory as one test. `transcript.rs` describes the format.

#![allow(clippy::disallowed_methods)]

// These tests use only a part of what the two test programs share.
#[allow(dead_code)]
#[path = "../support/mod.rs"]
mod support;
mod transcript;

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Trial};

use transcript::Transcript;

fn main() {
    let root = support::checkout("tests/transcripts");
    let trials = transcript_files(&root)
        .into_iter()
        .map(|file| trial(&root, file))
        .collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// The test for one file, which is named after the file's path.
fn trial(root: &Path, file: PathBuf) -> Trial {
    let name = file.strip_prefix(root).unwrap().with_extension("");
    Trial::test(name.display().to_string(), move || {
        Transcript::parse(&std::fs::read_to_string(&file)?)?.run();
        Ok(())
    })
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
