//! What `check` has found: each thing once, however many ways through the script lead to it.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::problem::Excuse;
use crate::diagnostic::{Diagnostic, Place};
use crate::ops::names::path_text;

/// How much a finding matters.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The job would go wrong.
    Fault,
    Advice,
    /// Only running the script would tell.
    Unjudged,
}

/// One thing about one line of a script.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Finding {
    pub file: String,
    pub line: Option<u32>,
    #[serde(rename = "kind")]
    pub severity: Severity,
    pub message: String,
    pub fix: Option<String>,
}

/// One command at one place. In a loop, a line has a different command each time round.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Attempt {
    pub place: Place,
    pub words: Vec<String>,
}

/// The findings so far.
#[derive(Default)]
pub struct Findings {
    /// Each finding, with the attempt that it is the failure of, if it is one.
    all: Vec<(Finding, Option<Attempt>)>,
    known: HashSet<Finding>,
    successes: HashSet<Attempt>,
}

impl Findings {
    /// Notes something about a line.
    pub fn add(&mut self, severity: Severity, place: Place, what: impl Into<Diagnostic>) {
        self.push(Finding::new(severity, &place, &what.into()), None);
    }

    /// Notes that a command fails. With an excuse that is no fault of the script.
    pub fn add_failure(&mut self, attempt: Attempt, error: &Diagnostic, excuse: Option<Excuse>) {
        let mut finding = Finding::new(Severity::Fault, &attempt.place, error);
        if let Some(excuse) = excuse {
            finding.excuse(excuse);
        }
        self.push(finding, Some(attempt));
    }

    /// Notes that a command works on one way through the script.
    pub fn add_success(&mut self, attempt: Attempt) {
        self.successes.insert(attempt);
    }

    fn push(&mut self, finding: Finding, attempt: Option<Attempt>) {
        if self.known.insert(finding.clone()) {
            self.all.push((finding, attempt));
        }
    }

    /// The findings, by file and line, once every way through the scripts has been followed.
    pub fn into_sorted(mut self) -> Vec<Finding> {
        let mut certain_failures = HashSet::new();
        for (finding, attempt) in &mut self.all {
            let (Severity::Fault, Some(attempt)) = (finding.severity, attempt) else {
                continue;
            };
            // A command that works on one way through the script may never be run on the other.
            if self.successes.contains(attempt) {
                finding.excuse(Excuse::SometimesSucceeds);
            } else {
                certain_failures.insert(attempt.clone());
            }
        }

        let mut findings = Vec::new();
        let mut file_order = HashMap::new();
        for (finding, attempt) in self.all {
            let is_certain = attempt.is_some_and(|attempt| certain_failures.contains(&attempt));
            if finding.severity == Severity::Unjudged && is_certain {
                continue;
            }
            let next = file_order.len();
            file_order.entry(finding.file.clone()).or_insert(next);
            findings.push(finding);
        }
        findings.sort_by_key(|finding| (file_order[&finding.file], finding.line));
        findings
    }
}

impl Finding {
    fn new(severity: Severity, place: &Place, what: &Diagnostic) -> Self {
        let is_about_the_script = what
            .place
            .as_ref()
            .is_some_and(|own| own.file == place.file);
        Finding {
            file: path_text(&place.file),
            line: place.line,
            severity,
            message: if is_about_the_script {
                what.without_place().to_string()
            } else {
                what.to_string()
            },
            fix: what.hint.clone(),
        }
    }

    fn excuse(&mut self, excuse: Excuse) {
        self.severity = match excuse {
            Excuse::VariableMayBeSet | Excuse::EarlierLineUnknown => Severity::Unjudged,
            Excuse::FailureIsHandled | Excuse::SometimesSucceeds => Severity::Advice,
        };
        self.message.insert_str(0, &excuse.to_string());
    }
}
