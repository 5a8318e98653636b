//! `--check-syntax`: runs the files that a command names, and loads nothing.

use super::change::request::{Change, ChangeRequest};
use super::context::Context;
use crate::catalog::Recorder;
use crate::diagnostic::{Category, Result};
use crate::modulefile::Mode;
use crate::name::Request;

/// Evaluates the file of each module that the request would load by name.
pub fn check_syntax(cx: &Context, request: &ChangeRequest) -> Result<()> {
    // The files may ask which modules are loaded.
    cx.state()?;
    for change in &request.changes {
        let modules = request.versions.requests(cx, change.modules_to_load())?;
        let mut missing = Vec::new();
        for module in &modules {
            match evaluate(cx, module) {
                Err(error) if error.category == Category::Missing => missing.push(error),
                outcome => outcome?,
            }
        }
        let may_be_missing = match change {
            Change::TryLoad { .. } => true,
            Change::LoadAny { .. } => missing.len() < modules.len(),
            _ => false,
        };
        if !may_be_missing && !missing.is_empty() {
            return Err(missing.remove(0));
        }
    }
    Ok(())
}

fn evaluate(cx: &Context, module: &Request) -> Result<()> {
    let file = cx.catalog().best(module)?;
    let mut host = Recorder::new(cx.catalog(), Mode::CheckSyntax);
    cx.catalog().languages().evaluate(&file, &mut host)
}
