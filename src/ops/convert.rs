//! `convert`: turns Lua and Tcl modulefiles into YAML.

use std::path::Path;

use serde::Serialize;

use super::context::Context;
use super::names::path_text;
use crate::author::convert::{self, Fate};
use crate::diagnostic::Result;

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
    let items = convert::plan(cx.catalog(), source, &cx.progress("converting"))?;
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
