//! `show`, `help` and `whatis`: a modulefile is evaluated, and nothing is loaded.

pub mod calls;

use std::rc::Rc;

use serde::Serialize;

use super::context::Context;
use super::names::{parse_requests, path_text, specs};
use crate::catalog::Recorder;
use crate::diagnostic::Result;
use crate::modulefile::{Directive, Mode, ModuleFile};
use crate::name::Request;
use calls::Call;

/// What some modulefiles say and do.
#[derive(Serialize)]
pub struct ShowReport {
    pub modules: Vec<ShownModule>,
}

/// What one modulefile says and does.
#[derive(Serialize)]
pub struct ShownModule {
    pub module: String,
    pub file: String,
    pub whatis: Vec<String>,
    pub help: String,
    pub calls: Vec<Call>,
}

/// Evaluates each module's file in the given mode, which is `Show`, `Help` or `Whatis`.
pub fn show(cx: &Context, modules: &[String], mode: Mode) -> Result<ShowReport> {
    let mut shown = Vec::new();
    let requests = parse_requests(&specs(cx.catalog(), modules))?;
    for (file, request) in files(cx, modules)?.iter().zip(requests) {
        shown.push(evaluate(cx, file, request, mode)?);
    }
    Ok(ShowReport { modules: shown })
}

/// The paths of the modules' files. Nothing is evaluated.
pub fn locations(cx: &Context, modules: &[String]) -> Result<Vec<String>> {
    let files = files(cx, modules)?;
    Ok(files.iter().map(|file| path_text(&file.path)).collect())
}

/// The text of the modules' files. Nothing is evaluated.
pub fn sources(cx: &Context, modules: &[String]) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for file in files(cx, modules)? {
        texts.push(String::from_utf8_lossy(file.source()?).into_owned());
    }
    Ok(texts)
}

/// Whether a module of this name is on MODULEPATH.
pub fn is_module(cx: &Context, name: &str) -> bool {
    let request = name.parse::<Request>();
    request.is_ok_and(|request| cx.catalog().best(&request).is_ok())
}

/// The file that `show` takes for a module.
pub fn file_to_show(cx: &Context, module: &str) -> Result<Rc<ModuleFile>> {
    Ok(files(cx, &[module.to_owned()])?.remove(0))
}

/// For each request, the file of the loaded module, or else the file that `load` would take.
pub fn files(cx: &Context, modules: &[String]) -> Result<Vec<Rc<ModuleFile>>> {
    // A damaged record of the loaded modules is no reason not to show a file.
    let session = cx.session_for_questions().ok();
    let mut files = Vec::new();
    for request in parse_requests(&specs(cx.catalog(), modules))? {
        match session
            .as_ref()
            .and_then(|session| session.loaded(&request))
        {
            Some(module) => files.push(Rc::new(module.modulefile())),
            None => files.push(cx.catalog().best(&request)?),
        }
    }
    Ok(files)
}

fn evaluate(cx: &Context, file: &ModuleFile, asked: Request, mode: Mode) -> Result<ShownModule> {
    let mut recorder = Recorder::new(cx.catalog(), mode);
    recorder.asked = Some(asked).filter(|asked| !asked.variants().is_empty());
    cx.catalog().languages().evaluate(file, &mut recorder)?;
    let mut shown = ShownModule {
        module: file.id.to_string(),
        file: path_text(&file.path),
        whatis: Vec::new(),
        help: String::new(),
        calls: Vec::new(),
    };
    for directive in &recorder.directives {
        match directive {
            Directive::Whatis(line) => shown.whatis.push(line.clone()),
            Directive::Help(text) => shown.help.push_str(text),
            // A Tcl file gives its help by printing it.
            Directive::Say(text) if mode == Mode::Help => shown.help.push_str(text),
            Directive::Warn(warning) => cx.warn(warning.clone()),
            _ => {}
        }
        shown.calls.extend(calls::for_directive(directive));
    }
    Ok(shown)
}
