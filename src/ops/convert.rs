//! `convert`: turns Lua and Tcl modulefiles into YAML.

use std::path::Path;

use serde::Serialize;

use super::context::Context;
use super::names::path_text;
use crate::author::convert::{self, Fate};
use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::engine::{Force, Session, Writing};
use crate::env::Change;
use crate::name::Request;
use crate::state::State;

/// What became of the modulefiles.
#[derive(Serialize)]
pub struct ConvertReport {
    pub converted: usize,
    /// The files that YAML cannot express, and that are copied as they are.
    pub copied: Vec<CopiedFile>,
}

/// A file that was not converted, and why not.
#[derive(Serialize)]
pub struct CopiedFile {
    pub file: String,
    pub reason: String,
}

/// Converts a tree, or one file, into the tree `output`. A dry run writes nothing.
pub fn convert(cx: &Context, source: &Path, output: &Path) -> Result<ConvertReport> {
    let items = convert::plan(cx.catalog(), source, load_alone, &cx.progress("converting"))?;
    if !cx.is_dry_run() {
        convert::write(&items, output)?;
    }
    let mut report = ConvertReport {
        converted: 0,
        copied: Vec::new(),
    };
    for item in &items {
        match &item.fate {
            Fate::Converted(_) => report.converted += 1,
            Fate::Kept(reason) => report.copied.push(CopiedFile {
                file: path_text(&item.source),
                reason: reason.to_string(),
            }),
            _ => {}
        }
    }
    Ok(report)
}

/// What loading a module does to a shell that has none.
fn load_alone(catalog: &Catalog, module: &Request) -> Result<Vec<Change>> {
    let mut session = Session::new(catalog, State::default(), Force::Off, Writing::Never);
    session.load(std::slice::from_ref(module))?;
    Ok(session.finish()?.difference.changes)
}
