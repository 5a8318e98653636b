//! What an image says about itself: its variables, its labels and its own program.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;

use serde::Deserialize;

use super::sif;

/// The directory at the top of a sandbox in which the runtime keeps its metadata.
pub const SANDBOX_METADATA: &str = ".singularity.d";

/// An image's metadata, in the form that `inspect --json` prints and a SIF file stores.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Metadata {
    /// The scripts that set the container's variables, by their paths.
    pub environment: BTreeMap<String, String>,
    pub labels: BTreeMap<String, serde_json::Value>,
    /// The script that `run` starts.
    pub runscript: String,
}

impl Metadata {
    /// Reads the output of `inspect --json`.
    pub(super) fn parse(json: &[u8]) -> Option<Self> {
        let mut document: serde_json::Value = serde_json::from_slice(json).ok()?;
        let attributes = document.pointer_mut("/data/attributes")?.take();
        serde_json::from_value(attributes).ok()
    }

    /// Reads the copy that Singularity 3.6 and later put beside a SIF file's file system.
    pub(super) fn of_sif(path: &Path) -> Option<Self> {
        let file = File::open(path).ok()?;
        let mut objects = sif::json_objects(&file)?;
        objects.find_map(|json| Metadata::parse(&json))
    }

    /// Reads a sandbox's files. One that is missing counts as empty.
    pub(super) fn of_sandbox(sandbox: &Path) -> Self {
        let directory = sandbox.join(SANDBOX_METADATA);
        let read = |path: &Path| fs::read_to_string(path).unwrap_or_default();

        let mut environment = BTreeMap::new();
        if let Ok(scripts) = fs::read_dir(directory.join("env")) {
            for script in scripts.flatten() {
                let path = script.path();
                environment.insert(path.display().to_string(), read(&path));
            }
        }
        let labels = read(&directory.join("labels.json"));
        Metadata {
            environment,
            labels: serde_json::from_str(&labels).unwrap_or_default(),
            runscript: read(&directory.join("runscript")),
        }
    }
}
