//! The settings that a site fixed when it built Lmod, as `lmod --config-json` reports them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::error::Error;
use super::known;
use crate::config::{OlderSettings, OlderValue, Origin};
use crate::diagnostic::{Diagnostic, Result};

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
struct Report {
    #[serde(rename = "configT")]
    settings: BTreeMap<String, Value>,
    #[serde(rename = "rcfileA", default)]
    property_files: Value,
}

/// Reads a file that holds the report.
pub fn read(file: &Path) -> Result<OlderSettings> {
    let text = fs::read_to_string(file).map_err(|error| Diagnostic::io("read", file, error))?;
    parse(&text, file)
}

/// The settings in a report that differ from Lmod's defaults. `source` is where it came from.
pub fn parse(text: &str, source: &Path) -> Result<OlderSettings> {
    let report: Report =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            let line = error.line() as u32;
            Diagnostic::from(Error::NotABuildReport(error)).at(source, (line > 0).then_some(line))
        })?;

    let mut settings = OlderSettings::default();
    let mut keep = |name: &str, value: OlderValue| {
        settings.set(name, value, Origin::Build(source.to_owned()));
    };
    for known in known::SETTINGS {
        let value = known.build_key.and_then(|key| report.value(key));
        if let Some(value) = value.filter(|value| !known.default.equals(value)) {
            keep(known.name, value);
        }
    }
    let is_a_file = |value: &OlderValue| value.to_string().starts_with('/');
    if let Some(package) = report.value("sitePkg").filter(is_a_file) {
        keep(BUILT_IN_PACKAGE, package);
    }
    if let Some(first) = report.property_files[0].as_str() {
        keep(BUILT_IN_PROPERTIES, OlderValue::Text(first.into()));
    }
    Ok(settings)
}

impl Report {
    fn value(&self, key: &str) -> Option<OlderValue> {
        let text = match self.settings.get(key)? {
            Value::String(text) => text.split(REMARK_ON_FILE).next()?.to_owned(),
            Value::Number(number) => number.to_string(),
            _ => return None,
        };
        (text != NO_VALUE).then(|| OlderValue::Text(text.into()))
    }
}
