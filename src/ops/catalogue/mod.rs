//! `site catalogue`: writes the site's software list as static web pages.
//!
//! The page in `page/` is the same for every site. Only the data files beside it are generated.

mod data;
mod error;
mod output;
mod software;

use std::path::PathBuf;

use serde::Serialize;

use super::context::Context;
use super::names::path_text;
use crate::diagnostic::Result;
use error::Error;
use output::Output;

/// Where to write the catalogue, and what to call it.
pub struct CatalogueRequest {
    pub output: PathBuf,
    pub title: String,
}

/// What `site catalogue` has written.
#[derive(Serialize)]
pub struct CatalogueReport {
    /// The file to open in a browser.
    pub page: String,
    pub names: usize,
    pub modules: usize,
}

/// Writes a catalogue of every visible module, in any branch of a hierarchy.
pub fn catalogue(cx: &Context, request: &CatalogueRequest) -> Result<CatalogueReport> {
    let output = Output::at(&request.output)?;
    let software = software::gather(cx)?;
    if software.is_empty() {
        return Err(Error::NoModules.into());
    }
    output.write(&data::files(&request.title, &software))?;
    Ok(CatalogueReport {
        page: path_text(&output.page()),
        names: software.len(),
        modules: software::count_modules(&software),
    })
}
