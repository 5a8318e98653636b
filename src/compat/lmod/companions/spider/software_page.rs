//! The data from which a site makes its web page of software.

use serde_json::{Value, json};

use super::module::{DEFAULT_MARK, Module};
use crate::name::canonical;

/// The two kinds of software that a `Category` line can name. Its other words name fields of study.
const KINDS: [&str; 2] = ["application", "library"];

/// Each name with its visible versions. The last of those is the default, and describes the name.
pub fn packages(modules: &[Module]) -> Vec<Value> {
    let names = modules.chunk_by(|one, next| one.name == next.name);
    names.map(package).collect()
}

fn package(versions: &[Module]) -> Value {
    let mut versions: Vec<&Module> = versions.iter().collect();
    versions.sort_by_key(|module| &module.facts.weighted_version);
    let default = versions[versions.len() - 1];
    versions.retain(|module| !module.is_hidden);
    without_empty_fields(json!({
        "package": default.name,
        "categories": default.facts.category,
        "description": default.facts.description,
        "url": default.facts.url,
        "defaultVersionName": default.facts.version,
        "versions": versions.into_iter().map(version).collect::<Value>(),
    }))
}

fn version(module: &Module) -> Value {
    let facts = &module.facts;
    let has_version = facts.version.is_string();
    let last_part = facts.weighted_version.rsplit('/').next();
    without_empty_fields(json!({
        "path": module.file,
        "full": module.full_name,
        "versionName": has_version.then_some(&facts.version),
        "canonicalVersionString": if has_version { &*facts.parsed_version } else { "" },
        "wV": facts.weighted_version,
        "markedDefault": last_part.is_some_and(|part| part.starts_with(DEFAULT_MARK)),
        "description": facts.description,
        "family": facts.family,
        "help": (!facts.help.is_empty()).then_some(&facts.help),
        "parent": (!module.routes.is_empty()).then_some(&module.routes),
        "properties": (!facts.properties.is_empty()).then_some(&facts.properties),
        "provides": (!facts.provides.is_empty()).then_some(&facts.provides),
    }))
}

fn without_empty_fields(mut record: Value) -> Value {
    if let Some(fields) = record.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    record
}

/// The modules in the XML of XSEDE's software catalogue. The names of the site are fixed in it.
pub fn xml(modules: &[Module]) -> String {
    let node = rustix::system::uname();
    let node = node.nodename().to_string_lossy();
    let cluster = escaped(node.split('.').nth(1).unwrap_or(&node));
    let resource = format!("{cluster}.tacc.xsede.org");
    let now = jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ");
    let software: String = modules.iter().map(software_element).collect();
    format!(
        "<V4RPSoftwareRP xmlns:ns1=\"https://mds.teragrid.org/2007/02/ctss\">\n  \
         <RPSoftwareList Timestamp=\"{now}\" UniqueID=\"localsoft4.{resource}\">\n    \
         <ResourceID>{resource}</ResourceID>\n    \
         <SiteID>tacc.xsede.org</SiteID>\n\
         {software}  </RPSoftwareList>\n\
         </V4RPSoftwareRP>\n"
    )
}

fn software_element(module: &Module) -> String {
    let facts = &module.facts;
    let categories = facts.category.as_deref().unwrap_or_default();
    let words = categories.split(',').map(str::trim);
    let is_kind = |word: &&str| KINDS.contains(&&*word.to_lowercase());
    let (kinds, fields): (Vec<&str>, Vec<&str>) =
        words.filter(|word| !word.is_empty()).partition(is_kind);
    let description = facts.description.as_deref().unwrap_or_default();
    let is_default = facts.weighted_version.starts_with(DEFAULT_MARK);
    let handle = element("HandleType", "module") + &element("HandleKey", &module.full_name);

    let elements = [
        element("Type", &kinds.first().unwrap_or(&KINDS[0]).to_lowercase()),
        element("Domain", fields.first().unwrap_or(&"unknown")),
        element("Name", &module.name),
        element("Description", description),
        element("Flavor", facts.version.as_str().unwrap_or_default()),
        element("Default", if is_default { "yes" } else { "no" }),
        format!("<Handle>{handle}</Handle>"),
        element("Context", &newest_route(module)),
    ];
    let lines: String = elements.map(|line| format!("      {line}\n")).concat();
    format!("    <LocalSoftware>\n{lines}    </LocalSoftware>\n")
}

fn newest_route(module: &Module) -> String {
    let sorting_form = |step: &String| match step.rsplit_once('/') {
        Some((name, version)) => (name.to_owned(), canonical(version)),
        None => (step.clone(), String::new()),
    };
    let routes = module.routes.iter();
    let newest = routes.max_by_key(|route| route.iter().map(sorting_form).collect::<Vec<_>>());
    newest.map_or_else(|| "default".to_owned(), |route| route.join(":"))
}

fn element(name: &str, text: &str) -> String {
    format!("<{name}>{}</{name}>", escaped(text))
}

/// XML has no way to write most control characters, so they become spaces.
fn escaped(text: &str) -> String {
    let is_unwritable = |character: char| character.is_control() && character != '\n';
    let text = text.replace(is_unwritable, " ").replace('&', "&amp;");
    let text = text.replace('<', "&lt;").replace('>', "&gt;");
    text.replace('"', "&quot;")
}
