//! What `check` has found, each thing once, however many ways through the script lead to it.

use serde::Serialize;

use crate::cli::layout::{PLAIN, Page, STRONG};
use crate::diagnostic::{Diagnostic, Place};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    Fault,
    Advice,
    Unjudged,
}

#[derive(PartialEq, Eq, Serialize)]
pub struct Finding {
    file: String,
    line: Option<u32>,
    #[serde(rename = "kind")]
    pub weight: Weight,
    message: String,
    fix: Option<String>,
}

#[derive(Default)]
pub struct Findings {
    /// Each with the command, if it is that command's failure.
    all: Vec<(Finding, Option<Vec<String>>)>,
    successes: Vec<(Place, Vec<String>)>,
}

impl Findings {
    pub fn add(&mut self, weight: Weight, place: Place, what: Diagnostic) {
        self.add_failure(weight, place, what, None);
    }

    pub fn add_failure(
        &mut self,
        weight: Weight,
        place: Place,
        mut what: Diagnostic,
        command: Option<&[String]>,
    ) {
        what.place.take_if(|own| own.file == place.file);
        let (file, message) = (place.file.display().to_string(), what.to_string());
        let finding = Finding {
            file,
            line: place.line,
            weight,
            message,
            fix: what.hint.take(),
        };
        if self.all.iter().all(|(known, _)| *known != finding) {
            self.all.push((finding, command.map(Vec::from)));
        }
    }

    pub fn add_success(&mut self, place: Place, command: &[String]) {
        self.successes.push((place, command.to_vec()));
    }

    /// A command that works on one way through the script may never be run on the other.
    pub fn settled(mut self) -> Vec<Finding> {
        for (finding, command) in self
            .all
            .iter_mut()
            .filter(|(finding, _)| finding.weight == Weight::Fault)
        {
            let is_it = |(place, words): &(Place, Vec<String>)| {
                place.line == finding.line
                    && place.file.as_os_str() == &*finding.file
                    && Some(words) == command.as_ref()
            };
            if self.successes.iter().any(is_it) {
                finding.weight = Weight::Advice;
                finding
                    .message
                    .insert_str(0, "on some ways through the script, ");
            }
        }
        let faults = self
            .all
            .iter()
            .filter(|(finding, command)| finding.weight == Weight::Fault && command.is_some());
        let faults: Vec<_> = faults
            .map(|(finding, command)| (finding.line, command.clone()))
            .collect();
        self.all.retain(|(finding, command)| {
            finding.weight != Weight::Unjudged || !faults.contains(&(finding.line, command.clone()))
        });
        let files: Vec<_> = self
            .all
            .iter()
            .map(|(finding, _)| finding.file.clone())
            .collect();
        self.all.sort_by_cached_key(|(finding, _)| {
            (
                files.iter().position(|file| *file == finding.file),
                finding.line,
            )
        });
        self.all.into_iter().map(|(finding, _)| finding).collect()
    }
}

impl Finding {
    pub fn print(&self, page: &mut Page, is_terse: bool) {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let label = ["error", "advice", "not judged"][self.weight as usize];
        page.put(STRONG, &format!("{}{line}: {label}: ", self.file));
        page.line(
            PLAIN,
            if is_terse {
                self.message.lines().next().unwrap_or_default()
            } else {
                &self.message
            },
        );
        self.fix
            .iter()
            .filter(|_| !is_terse)
            .for_each(|fix| _ = page.line(PLAIN, &format!("  fix: {fix}")));
    }
}
