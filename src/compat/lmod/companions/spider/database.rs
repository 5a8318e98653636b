//! The formats `spider-json` and `dbT`: the modules by name, and then by file.

use std::collections::BTreeMap;

use serde::Serialize;

use super::module::{Facts, Module};

/// One module in these formats.
#[derive(Serialize)]
pub struct Record<'a> {
    #[serde(flatten)]
    facts: &'a Facts,
    #[serde(rename = "fullName")]
    full_name: &'a str,
    hidden: bool,
    #[serde(rename = "parentAA", skip_serializing_if = "<[_]>::is_empty")]
    routes: &'a [Vec<String>],
}

/// One way to get an extension.
#[derive(Serialize)]
pub struct Provider<'a> {
    /// The module, with a route to it in brackets.
    #[serde(rename = "fullName")]
    module: String,
    hidden: bool,
    #[serde(rename = "mpath")]
    tree: &'a str,
    #[serde(rename = "my_name")]
    extension: &'a str,
    #[serde(rename = "pV")]
    parsed_version: &'a str,
}

/// A table of names, each of which is a table of its own.
type Nested<'a, T> = BTreeMap<&'a str, BTreeMap<&'a str, T>>;

/// Each name's modules, by file.
pub fn by_name(modules: &[Module]) -> Nested<'_, Record<'_>> {
    let mut names = Nested::new();
    for module in modules {
        let record = Record {
            facts: &module.facts,
            full_name: &module.full_name,
            hidden: module.is_hidden,
            routes: &module.routes,
        };
        let files = names.entry(&module.name).or_default();
        files.insert(&module.file, record);
    }
    names
}

/// The modules that provide each version of each extension, the highest first.
pub fn by_extension(modules: &[Module]) -> Nested<'_, Vec<Provider<'_>>> {
    let mut names: Nested<Vec<Provider>> = Nested::new();
    for module in modules {
        for extension in &module.facts.provides {
            let name = extension.split('/').next().unwrap_or_default();
            let versions = names.entry(name).or_default();
            let found = versions.entry(extension).or_default();
            found.extend(providers(module, extension));
        }
    }
    for found in names.values_mut().flat_map(BTreeMap::values_mut) {
        found.sort_by_cached_key(|provider| (provider.parsed_version, provider.module.clone()));
        found.reverse();
    }
    names
}

fn providers<'a>(module: &'a Module, extension: &'a str) -> impl Iterator<Item = Provider<'a>> {
    let with_route = |route: &Vec<String>| format!("{} ({})", module.full_name, route.join(" "));
    let mut ways: Vec<String> = module.routes.iter().map(with_route).collect();
    if ways.is_empty() {
        ways.push(module.full_name.clone());
    }
    ways.into_iter().map(move |way| Provider {
        module: way,
        hidden: module.is_hidden,
        tree: &module.facts.tree,
        extension,
        parsed_version: &module.facts.parsed_version,
    })
}
