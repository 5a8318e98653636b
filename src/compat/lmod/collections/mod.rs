//! The collections that Lmod has saved. Each is a Lua table, `_ModuleTable_`.

pub mod commands;

use std::path::{Path, PathBuf};

use super::table::ModuleTable;
use crate::collection::{Collection, Format, Location, Member, Omissions, Place, Trees};
use crate::config::directories;
use crate::diagnostic::Result;

/// Where Lmod keeps collections under the home directory: the newer place, and the older.
const DIRECTORIES: [&str; 2] = [".config/lmod", ".lmod.d"];

const PIN_VERSIONS: &str = "LMOD_PIN_VERSIONS";

/// Lmod's way of storing collections.
pub struct LmodCollections;

impl Format for LmodCollections {
    fn locations(&self, place: Place) -> Vec<Location> {
        let Some(home) = directories::home(place.env) else {
            return Vec::new();
        };
        let locations = DIRECTORIES.map(|directory| Location {
            directory: home.join(directory),
            suffix: system_suffix(place),
        });
        locations.into()
    }

    fn recognises(&self, text: &str) -> bool {
        text.lines().any(|line| line.starts_with("_ModuleTable_"))
    }

    fn parse(&self, path: &Path, text: &str, place: Place) -> Result<Collection> {
        let table = ModuleTable::parse(text.as_bytes(), place.languages);
        let mut table = table.map_err(|error| error.at(path, None))?;
        table.entries.retain(|entry| entry.active);

        // Lmod restores what was asked for, so its users expect today's default versions.
        let pins = place.settings.older.is_on(PIN_VERSIONS);
        let members = table.entries.iter().map(|entry| Member {
            module: if pins { entry.id.full() } else { &entry.asked }.to_owned(),
            asked: entry.asked.clone(),
            automatic: entry.automatic,
        });
        let is_checked = table.entries.iter().any(|entry| entry.has_hash);
        Ok(Collection {
            trees: trees_of(&table),
            omissions: if is_checked {
                Omissions::Meant
            } else {
                Omissions::Unknown
            },
            ..Collection::new(Some(table.modulepath.clone()), members.collect())
        })
    }
}

fn trees_of(table: &ModuleTable) -> Option<Trees> {
    let site = table.site_modulepath.as_ref()?.split(':');
    let site = site.filter(|tree| !tree.is_empty()).map(String::from);
    let opened = table.entries.iter().flat_map(|entry| entry.opens.clone());
    let closed = table.entries.iter().flat_map(|entry| entry.closes.clone());
    let closed: Vec<_> = closed.collect();
    let mut trees = Trees::of(&table.modulepath, site.collect(), opened.collect(), &closed);
    // Lmod has noted these only since release 8.7.41.
    trees.may_lack_opened = trees.opened.is_empty() && !trees.used.is_empty();
    Some(trees)
}

/// Clusters that share a home directory tell their collections apart by this suffix.
fn system_suffix(place: Place) -> String {
    let system = place.settings.system_name.as_ref();
    system.map_or_else(String::new, |name| format!(".{name}"))
}

/// The files that Lmod would save a collection of this name in.
pub fn files_to_save(place: Place, name: &str) -> Vec<PathBuf> {
    let mut locations = LmodCollections.locations(place);
    // Lmod reads both directories, and takes the newer file.
    if !place.settings.older.is_off("LMOD_USE_DOT_CONFIG_ONLY") {
        locations.truncate(1);
    }
    let files = locations.iter().map(|location| location.file(name));
    files.collect()
}

/// Whether Lmod allows the name. To Lmod, what follows a dot is the name of a system.
pub fn is_fit_name(name: &str) -> bool {
    !name.contains('.')
}
