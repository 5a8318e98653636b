//! rmod's own collection files. Format 2 adds to format 1 whose each entry of MODULEPATH was.
//! Format 3 is format 2 with variants after the names of modules.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Collection, Details, Error, Format, Location, Member, Omissions, Place, Trees};
use crate::config::{directories, yaml_fault};
use crate::diagnostic::{Diagnostic, Result};
use crate::name::Request;

const FORMAT: u32 = 2;
const VARIANTS_FORMAT: u32 = 3;

/// Starts the last line, which holds the details as JSON. They are not for people to edit.
const DETAILS_PREFIX: &str = "# details: ";

/// The whole of a file, apart from its details.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    format: u32,
    modulepath: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    trees: Option<Trees>,
    modules: Vec<Member>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    copy: Option<String>,
}

/// What is needed in order to choose among files, in any format.
#[derive(Deserialize)]
pub struct Header {
    pub format: u32,
    /// The digest of the copy that was saved for the older tool, during a trial.
    #[serde(default)]
    pub copy: Option<String>,
}

/// The collections that rmod has saved.
pub struct OwnCollections;

impl Format for OwnCollections {
    /// The system's own directory, if it has a name, and then the one for systems that have none.
    fn locations(&self, place: Place) -> Vec<Location> {
        let Some(config) = directories::config(place.env) else {
            return Vec::new();
        };
        let shared = config.join("collections");
        let system = place.settings.system_name.as_ref();
        let own = system.map(|name| shared.join(format!("@{}", name.replace('/', "%2F"))));
        let locations = own.into_iter().chain([shared]).map(|directory| Location {
            directory,
            suffix: ".yaml".to_owned(),
        });
        locations.collect()
    }

    fn parse(&self, path: &Path, text: &str, _place: Place) -> Result<Collection> {
        if let Ok(Header { format, .. }) = serde_saphyr::from_str(text)
            && format > VARIANTS_FORMAT
        {
            return Err(Diagnostic::from(Error::NewerFormat { format }).at(path, None));
        }
        let document: Document =
            serde_saphyr::from_str(text).map_err(|error| yaml_fault(&error, path))?;
        Ok(Collection {
            trees: document.trees,
            details: parse_details(text).unwrap_or_default(),
            omissions: match document.format {
                FORMAT | VARIANTS_FORMAT => Omissions::Recorded,
                _ => Omissions::Unknown,
            },
            ..Collection::new(document.modulepath, document.modules)
        })
    }
}

/// The system whose collections a directory of this name holds, if it is such a directory.
pub fn system_of(directory: &str) -> Option<String> {
    let system = directory.strip_prefix('@')?;
    (!system.ends_with(".yaml")).then(|| system.replace("%2F", "/"))
}

/// The header of a file, if that can be read.
pub fn header(path: &Path) -> Option<Header> {
    serde_saphyr::from_str(&std::fs::read_to_string(path).ok()?).ok()
}

fn parse_details(text: &str) -> Option<Details> {
    let mut lines = text.lines().rev();
    let json = lines.find_map(|line| line.strip_prefix(DETAILS_PREFIX))?;
    serde_json::from_str(json).ok()
}

/// The text of a collection's file. `copy` is the digest of its copy for a trial, if it has one.
pub fn to_text(collection: &Collection, copy: Option<String>) -> Result<String, Error> {
    let has_variants = collection.modules.iter().any(|member| {
        let request = member.module.parse::<Request>();
        request.is_ok_and(|request| !request.variants().is_empty())
    });
    let document = Document {
        format: if has_variants {
            VARIANTS_FORMAT
        } else {
            FORMAT
        },
        modulepath: collection.modulepath.clone(),
        trees: collection.trees.clone(),
        modules: collection.modules.clone(),
        copy,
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
