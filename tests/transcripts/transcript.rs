//! The format of a transcript file.
//!
//! A file opens with a sentence or two on what it shows. Sections follow, each under a heading:
//!
//! - `=== tree/NAME` or `=== home/NAME` holds a file. `tree` is on MODULEPATH, and `home` is both
//!   the home directory and the working directory.
//! - `=== needs PROGRAM…` skips the test if one of the programs is missing.
//! - `=== bash` holds a session. Lines that start with `$ ` run in a real bash, and the other
//!   lines are what it must print. Each session gets a fresh copy of the files.

use crate::support::{Site, program};

/// A parsed transcript file.
#[derive(Default)]
pub struct Transcript {
    files: Vec<(String, String)>,
    programs: Vec<String>,
    sessions: Vec<String>,
}

impl Transcript {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut transcript = Transcript::default();
        for section in text.split("\n=== ").skip(1) {
            let (heading, body) = section.split_once('\n').unwrap_or((section, ""));
            let body = format!("{}\n", body.trim_end_matches('\n'));
            let words: Vec<_> = heading.split(' ').collect();
            match words[..] {
                ["bash"] => transcript.sessions.push(body),
                ["needs", ref programs @ ..] => {
                    let programs = programs.iter().map(ToString::to_string);
                    transcript.programs.extend(programs);
                }
                _ if heading.starts_with("tree/") || heading.starts_with("home/") => {
                    transcript.files.push((heading.to_owned(), body));
                }
                _ => return Err(format!("unknown section `{heading}`")),
            }
        }
        if transcript.sessions.is_empty() {
            return Err("the transcript has no session".to_owned());
        }
        Ok(transcript)
    }

    pub fn run(&self) {
        if self.programs.iter().any(|name| program(name).is_none()) {
            return;
        }
        for session in &self.sessions {
            let site = Site::new(&[]);
            for (name, text) in &self.files {
                site.write(name, text);
            }
            site.check(session);
        }
    }
}
