//! `--check-syntax`: runs the files that a command names, and loads nothing.

use super::change::request::{Change, ChangeRequest};
use super::change::with_routes;
use super::context::Context;
use crate::catalog::Recorder;
use crate::diagnostic::{Category, Result};
use crate::modulefile::{Host, Mode};
use crate::name::Request;

/// Evaluates the file of each module that the request would load by name.
pub fn check_syntax(cx: &Context, request: &ChangeRequest) -> Result<()> {
    // The files may ask which modules are loaded.
    cx.state()?;
    with_routes(cx, request, evaluate_all)?;
    Ok(())
}

fn evaluate_all(cx: &Context, request: &ChangeRequest) -> Result<()> {
    // One host serves all the files, so that each finds the trees that the earlier ones open.
    let mut host = Recorder::new(cx.catalog(), Mode::CheckSyntax);
    for change in &request.changes {
        let modules = request.versions.requests(cx, change.modules_to_load())?;
        let mut missing = Vec::new();
        for module in &modules {
            match evaluate(cx, module, &mut host) {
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

fn evaluate(cx: &Context, module: &Request, host: &mut Recorder) -> Result<()> {
    let file = cx.catalog().best(module)?;
    cx.catalog().languages().evaluate(&file, host)?;
    if let Some(modulepath) = host.variable("MODULEPATH") {
        cx.catalog().set_modulepath(Some(modulepath));
    }
    Ok(())
}
