//! Format 1 of rmod's own collection files.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Collection, Details, Error, Format, Location, Member};
use crate::config::{directories, yaml_fault};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::lang::Languages;

const FORMAT: u32 = 1;

/// Starts the last line, which holds the details as JSON. They stand in a comment because earlier
/// releases refuse a key that they do not know.
const DETAILS_PREFIX: &str = "# details: ";

/// The whole of a file, apart from its details.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    format: u32,
    modulepath: Option<Vec<String>>,
    modules: Vec<Member>,
}

/// The part that every format has.
#[derive(Deserialize)]
struct Header {
    format: u32,
}

/// The collections that rmod has saved.
pub struct OwnCollections;

impl Format for OwnCollections {
    fn locations(&self, env: &Environment) -> Vec<Location> {
        Vec::from_iter(location(env))
    }

    fn parse(&self, path: &Path, text: &str, _languages: &Languages) -> Result<Collection> {
        if let Ok(Header { format }) = serde_saphyr::from_str(text)
            && format > FORMAT
        {
            return Err(Diagnostic::from(Error::NewerFormat { format }).at(path, None));
        }
        let document: Document =
            serde_saphyr::from_str(text).map_err(|error| yaml_fault(&error, path))?;
        Ok(Collection {
            modulepath: document.modulepath,
            modules: document.modules,
            details: parse_details(text).unwrap_or_default(),
        })
    }
}

/// Where rmod saves collections, if the user has a home.
pub fn location(env: &Environment) -> Option<Location> {
    Some(Location {
        directory: directories::config(env)?.join("collections"),
        suffix: ".yaml".to_owned(),
    })
}

fn parse_details(text: &str) -> Option<Details> {
    let json = text.lines().next_back()?.strip_prefix(DETAILS_PREFIX)?;
    serde_json::from_str(json).ok()
}

/// The text of a collection's file.
pub fn to_text(collection: &Collection) -> Result<String, Error> {
    let document = Document {
        format: FORMAT,
        modulepath: collection.modulepath.clone(),
        modules: collection.modules.clone(),
    };
    let mut text = serde_saphyr::to_string(&document)
        .map_err(|error| Error::CannotSerialize(error.to_string()))?;
    if collection.details != Details::default() {
        let json = serde_json::to_string(&collection.details)
            .map_err(|error| Error::CannotSerialize(error.to_string()))?;
        text.push_str(&format!("{DETAILS_PREFIX}{json}\n"));
    }
    Ok(text)
}
