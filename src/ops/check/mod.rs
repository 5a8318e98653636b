//! `check`: what would go wrong in a job script, found before the job queues.
//!
//! `job` follows the script without running it. Each module line is handed to a [`Checker`], which
//! plays it as the real command in an environment that is thrown away.

mod checker;
pub mod findings;
mod play;
mod problem;
mod project_file;
mod review;
mod text;

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::context::Context;
use super::project;
use super::script::Grammar;
use crate::diagnostic::{Place, Result};
use crate::job::{self, Header, Script, ShellState, Syntax};
use crate::ops::change::request::Fitting;
use checker::Checker;
use findings::{Finding, Findings, Severity};
use play::Player;

/// What `check` has found in some scripts.
#[derive(Serialize)]
pub struct CheckReport {
    /// Nothing that was found is a fault.
    pub ok: bool,
    /// In the order of the scripts and their lines.
    pub findings: Vec<Finding>,
}

/// Checks the scripts. `grammar` reads their module lines, and `fitting` holds for those that say
/// nothing of it.
pub fn check(
    cx: &Context,
    scripts: &[PathBuf],
    grammar: &dyn Grammar,
    fitting: Fitting,
) -> CheckReport {
    let mut findings = Findings::default();
    for path in scripts {
        if project::file::has_ending(path) {
            project_file::check(cx, path, fitting, &mut findings);
        } else if let Err(error) = check_script(cx, path, grammar, fitting, &mut findings) {
            findings.add(Severity::Fault, Place::new(path, None), error);
        }
    }
    let findings = findings.into_sorted();
    CheckReport {
        ok: findings
            .iter()
            .all(|finding| finding.severity != Severity::Fault),
        findings,
    }
}

fn check_script(
    cx: &Context,
    path: &Path,
    grammar: &dyn Grammar,
    fitting: Fitting,
    findings: &mut Findings,
) -> Result<()> {
    let script = Script::read(path)?;
    let header = Header::of(&script.text);
    text::check(&script, &header, findings);
    if header.syntax() == Syntax::Other {
        return Ok(());
    }

    let mut start = ShellState::new(cx.env().clone(), start_directory(cx, &header));
    let mut player = Player::new(Checker::new(cx, &header, findings), grammar, fitting);
    if header.starts_afresh {
        player.log_in(&mut start)?;
    }
    job::follow(script, &header, start, &mut player);
    Ok(())
}

/// Slurm and LSF start a job where it was submitted, and the others in the home directory.
fn start_directory(cx: &Context, header: &Header) -> Option<PathBuf> {
    let directory = match (header.directory(), header.starts_at_home) {
        (Some(named), _) => Some(named),
        (None, true) => cx.env().path("HOME"),
        (None, false) => None,
    };
    std::path::absolute(directory.unwrap_or(Path::new("."))).ok()
}
