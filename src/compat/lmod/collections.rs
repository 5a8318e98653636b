//! The collections that Lmod has saved. Each is a Lua table, `_ModuleTable_`.

use std::path::Path;

use super::table::ModuleTable;
use crate::collection::{Collection, Format, Location, Member};
use crate::diagnostic::Result;
use crate::env::Environment;
use crate::lang::Languages;

/// Where Lmod keeps collections under the home directory: the newer place, and the older.
const DIRECTORIES: [&str; 2] = [".config/lmod", ".lmod.d"];

/// Lmod's way of storing collections.
pub struct LmodCollections;

impl Format for LmodCollections {
    fn locations(&self, env: &Environment) -> Vec<Location> {
        let Some(home) = env.path("HOME") else {
            return Vec::new();
        };
        // Clusters that share a home directory tell their collections apart by this suffix.
        let suffix = match env.text("LMOD_SYSTEM_NAME") {
            Some(system) => format!(".{system}"),
            None => String::new(),
        };
        let locations = DIRECTORIES.map(|directory| Location {
            directory: home.join(directory),
            suffix: suffix.clone(),
        });
        locations.into()
    }

    fn parse(&self, path: &Path, text: &str, languages: &Languages) -> Result<Collection> {
        let table = ModuleTable::parse(text.as_bytes(), languages);
        let ModuleTable {
            entries,
            modulepath,
            ..
        } = table.map_err(|error| error.at(path, None))?;
        let mut members = Vec::new();
        for entry in entries.into_iter().filter(|entry| entry.active) {
            // Lmod restores what was asked for, so its users expect today's default versions.
            members.push(Member {
                module: entry.asked.clone(),
                asked: entry.asked,
                automatic: entry.automatic,
            });
        }
        Ok(Collection::new(Some(modulepath), members))
    }
}
