//! Finds the modules that an older tool has loaded into the shell.

use std::path::PathBuf;

use bstr::ByteSlice;
use foldhash::HashSet;

use super::{OlderTool, ToolRecord};
use crate::catalog::Catalog;
use crate::engine::first_free_owner;
use crate::env::{Environment, Owner, Value, split};
use crate::modulefile::Properties;
use crate::name::{ModuleId, NameList, Named, Request};
use crate::state::{Loaded, State, Ties};

/// The modules that LOADEDMODULES names and that rmod has no record of, in their order.
pub(super) fn foreign_modules_of(
    catalog: &Catalog,
    state: &State,
    tools: &[&dyn OlderTool],
) -> Vec<Loaded> {
    let env = catalog.env();
    let own_names = state.active.iter().map(|module| module.listed_name());
    let own_names: HashSet<_> = own_names.map(str::as_bytes).collect();
    if entries(env, "LOADEDMODULES").all(|name| own_names.contains(name)) {
        return Vec::new();
    }

    let names: Vec<_> = entries(env, "LOADEDMODULES").collect();
    let files: Vec<_> = entries(env, "_LMFILES_").collect();
    let records = all_records(catalog, tools);
    let mut next_owner = first_free_owner(&state.active, &state.inactive);
    let mut modules = Vec::new();
    for (index, name) in names.iter().enumerate() {
        if own_names.contains(name) {
            continue;
        }
        let Some(request) = name.to_str().ok().and_then(|name| name.parse().ok()) else {
            continue;
        };
        let file = if files.len() == names.len() {
            Value::from(files[index]).as_path().to_owned()
        } else {
            let found = catalog.best(&request);
            found.map(|file| file.path.clone()).unwrap_or_default()
        };
        modules.push(foreign_module(request, file, next_owner, &records));
        next_owner.0 += 1;
    }
    modules
}

impl Named for ToolRecord {
    fn id(&self) -> &ModuleId {
        &self.id
    }
}

pub(super) fn all_records(catalog: &Catalog, tools: &[&dyn OlderTool]) -> NameList<ToolRecord> {
    let records = tools.iter().flat_map(|tool| tool.records(catalog));
    records.collect()
}

fn foreign_module(
    name: Request,
    file: PathBuf,
    owner: Owner,
    records: &NameList<ToolRecord>,
) -> Loaded {
    let is_about_it = |record: &&ToolRecord| record.active && record.id.full() == name.text();
    let related = records.related(name.first_part());
    let own_records: Vec<_> = related.filter(is_about_it).collect();
    let id = match own_records.first() {
        Some(record) => record.id.clone(),
        None => ModuleId::from_full(name.text()),
    };
    let asked = own_records.iter().find_map(|record| record.asked.clone());
    let properties = own_records.first().map(|record| record.properties.clone());
    let properties = properties.unwrap_or_default();
    let variants = own_records.iter().flat_map(|record| record.variants.iter());
    let mut ordinary = properties.clone();
    ordinary.remove(Properties::STICKY.0, Properties::STICKY.1);
    let mut ties = Ties::default();
    let tags = own_records.iter().flat_map(|record| record.tags.clone());
    ties.tags.extend(tags);
    Loaded {
        ties,
        automatic: own_records.iter().any(|record| record.automatic),
        sticky: properties.has(Properties::STICKY.0, Properties::STICKY.1),
        properties: ordinary,
        variants: variants.cloned().collect(),
        ..Loaded::new(id, file, asked.unwrap_or(name), owner)
    }
}

/// The entries of a list variable that are not empty.
pub(super) fn entries<'e>(env: &'e Environment, variable: &str) -> impl Iterator<Item = &'e [u8]> {
    let list = env.get(variable).map_or(&[][..], |list| list);
    split(list, b":").filter(|entry| !entry.is_empty())
}
