//! The settings that a site fixed when it built Lmod, as `lmod --config-json` reports them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::error::Error;
use super::known;
use crate::config::{OlderSettings, OlderValue, Origin};
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::read_source;

/// The name for a SitePackage.lua that Lmod finds by itself, such as an edited one in `libexec`.
pub const BUILT_IN_PACKAGE: &str = "LMOD_SITEPACKAGE_LOCATION";

/// The name for the lmodrc.lua in Lmod's own `init` directory, which sites edit too.
pub const BUILT_IN_PROPERTIES: &str = "LMOD_BUILT_IN_RC";

/// How the report shows a setting that has no value.
const NO_VALUE: &str = "<empty>";

/// What the report adds to the name of a file that Lmod cannot read.
const REMARK_ON_FILE: &str = " -> ";

/// The parts of the report that rmod reads.
#[derive(Deserialize)]
pub struct Report {
    #[serde(rename = "configT")]
    settings: BTreeMap<String, Value>,
    #[serde(rename = "rcfileA", default)]
    property_files: Value,
    #[serde(rename = "propT", default)]
    properties: BTreeMap<String, Value>,
}

/// The settings in a file that holds the report.
pub fn read(file: &Path) -> Result<OlderSettings> {
    let bytes = read_source(file).map_err(|error| Diagnostic::io("read", file, error))?;
    Ok(Report::parse(&String::from_utf8_lossy(&bytes), file)?.settings(file))
}

impl Report {
    /// Reads what Lmod has printed. `source` is where the text came from.
    pub fn parse(text: &str, source: &Path) -> Result<Self> {
        // The site's code may have printed lines of its own first.
        let start = text.find("\n{").filter(|_| !text.starts_with('{'));
        serde_json::from_str(&text[start.unwrap_or(0)..]).map_err(|error| {
            let line = u32::try_from(error.line()).ok().filter(|_| start.is_none());
            Diagnostic::from(Error::NotABuildReport(error)).at(source, line)
        })
    }

    /// The settings that differ from Lmod's defaults.
    pub fn settings(&self, source: &Path) -> OlderSettings {
        let mut settings = OlderSettings::default();
        let mut keep = |name: &str, value: OlderValue| {
            settings.set(name, value, Origin::Build(source.to_owned()));
        };
        for known in known::SETTINGS {
            let value = known.build_key.and_then(|key| self.value(key));
            if let Some(value) = value.filter(|value| !known.default.equals(value)) {
                keep(known.name, value);
            }
        }
        let is_a_file = |value: &OlderValue| value.to_string().starts_with('/');
        if let Some(package) = self.value("sitePkg").filter(is_a_file) {
            keep(BUILT_IN_PACKAGE, package);
        }
        if let Some(first) = self.property_files[0].as_str() {
            keep(BUILT_IN_PROPERTIES, OlderValue::Text(first.into()));
        }
        settings
    }

    /// The name and the value of each property that has a mark.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        self.properties.iter().flat_map(|(name, definition)| {
            let marks = definition["displayT"].as_object().into_iter().flatten();
            marks.map(|(value, _)| (name.as_str(), value.as_str()))
        })
    }

    fn value(&self, key: &str) -> Option<OlderValue> {
        let text = match self.settings.get(key)? {
            Value::String(text) => text.split(REMARK_ON_FILE).next()?.to_owned(),
            Value::Number(number) => number.to_string(),
            _ => return None,
        };
        (text != NO_VALUE).then(|| OlderValue::Text(text.into()))
    }
}
