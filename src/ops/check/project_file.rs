//! Checks that a project file can be read, and that this site can meet it.

use std::path::Path;

use super::findings::{Findings, Severity};
use crate::diagnostic::{Diagnostic, Place};
use crate::engine::{Force, Notice};
use crate::ops::change::request::Fitting;
use crate::ops::context::Context;
use crate::ops::project::jobs::try_out;

/// Notes the failure of a restore as a fault, and its warnings as advice.
pub fn check(cx: &Context, path: &Path, fitting: Fitting, findings: &mut Findings) {
    let mut add = |severity, what: Diagnostic| {
        let own_place = what.place.clone().filter(|place| place.file == path);
        findings.add(severity, own_place.unwrap_or(Place::new(path, None)), what);
    };
    let notices = match try_out(cx, path, Force::Off, fitting) {
        Ok(outcome) => outcome.notices,
        Err(failure) => return add(Severity::Fault, failure),
    };
    for notice in notices {
        match notice {
            Notice::Error(error) => add(Severity::Fault, error),
            Notice::Warning(warning) | Notice::LostRequirement(warning) => {
                add(Severity::Advice, warning);
            }
            _ => {}
        }
    }
}
