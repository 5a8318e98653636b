//! `source`: finds the files that the user names, and runs them for their changes alone.

use std::path::Path;
use std::rc::Rc;

use crate::catalog::normal;
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::engine::Session;
use crate::lang::is_modulefile;
use crate::modulefile::ModuleFile;
use crate::name::{ModuleId, Request};
use crate::ops::context::Context;
use crate::ops::names::{parse_requests, path_text, specs};

/// A file that is to be sourced is in none of the languages.
#[derive(Debug, thiserror::Error)]
#[error(
    "this is no modulefile: a Tcl file starts with `#%Module`, and others end in .lua or .yaml"
)]
struct NoModulefile;

impl Cause for NoModulefile {}

/// Runs each file in turn. A word that names no file is taken for the name of a module.
pub fn source(cx: &Context, session: &mut Session, words: &[String]) -> Result<()> {
    for request in parse_requests(&specs(cx.catalog(), &with_absolute_paths(words)))? {
        let file = find(cx, &request)?;
        session.source(&file, request)?;
    }
    Ok(())
}

fn with_absolute_paths(words: &[String]) -> Vec<String> {
    let absolute = |word: &String| {
        let path = Path::new(word);
        if path.is_file() {
            path_text(&normal(path))
        } else {
            word.clone()
        }
    };
    words.iter().map(absolute).collect()
}

fn find(cx: &Context, request: &Request) -> Result<Rc<ModuleFile>> {
    let path = Path::new(request.text());
    if request.is_path() && path.is_file() {
        let file = ModuleFile::new(ModuleId::from_full(request.text()), path.to_owned());
        file.source()?;
        if !is_modulefile(&file) {
            return Err(Diagnostic::from(NoModulefile).at(path, None));
        }
    }
    let file = cx.catalog().best(request)?;
    cx.catalog().admit(&file)?;
    Ok(file)
}
