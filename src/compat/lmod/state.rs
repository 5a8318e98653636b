//! The state that Lmod keeps in a shell's variables: its module table, stacks and reference counts.

use std::path::Path;

use bstr::ByteSlice;

use super::stacks;
use super::table::{self, ModuleTable};
use crate::catalog::Catalog;
use crate::digest;
use crate::engine::{OlderTool, Presence, ToolRecord};
use crate::env::{Environment, Value, split};
use crate::name::Variants;

/// Before a variable's name: `ENTRY:COUNT` pairs, joined by semicolons.
pub const REFERENCE_COUNTS: &str = "__LMOD_REF_COUNT_";
/// Before a variable's name: such pairs with priorities, which are negative at the front of a list.
pub const PRIORITIES: &str = "__LMOD_Priority_";

/// During a trial, the digest of the table that rmod has written. Each command of Lmod's writes the
/// table anew, with other spacing.
pub const TRIAL_MARK: &str = "__RMOD_TRIAL";

/// Starts the name of a file that Lmod reads in place of a YAML file.
pub const STAND_IN_LABEL: &str = "for-lmod";

/// Lmod, as a tool that rmod takes a shell over from.
pub struct Lmod;

impl OlderTool for Lmod {
    fn presence(&self, env: &Environment) -> Presence {
        let Some(mark) = env.text(TRIAL_MARK) else {
            let has_table = table::is_in(env);
            return if has_table {
                Presence::Alone
            } else {
                Presence::Absent
            };
        };
        match table::source_in(env) {
            Some(source) if mark_of(&source) == mark => Presence::Waiting,
            _ => Presence::TookATurn,
        }
    }

    fn records(&self, catalog: &Catalog) -> Vec<ToolRecord> {
        let table = ModuleTable::of_shell(catalog);
        let entries = table.into_iter().flat_map(|table| table.entries);
        let records = entries.map(|entry| ToolRecord {
            id: entry.id,
            asked: entry.asked.parse().ok(),
            variants: Variants::default(),
            automatic: entry.automatic,
            active: entry.active,
            properties: entry.properties,
            tags: Vec::new(),
        });
        records.collect()
    }

    fn site_modulepath(&self, catalog: &Catalog) -> Option<Value> {
        Some(ModuleTable::of_shell(catalog)?.site_modulepath?.into())
    }

    fn value_before(&self, catalog: &Catalog, variable: &str, pushes: usize) -> Option<Value> {
        stacks::value_before(catalog, variable, pushes)
    }

    fn reference_count(&self, env: &Environment, variable: &str, entry: &[u8]) -> Option<usize> {
        let count = number_for(env, &format!("{REFERENCE_COUNTS}{variable}"), entry)?;
        count.try_into().ok()
    }

    fn priority(&self, env: &Environment, variable: &str, entry: &[u8]) -> Option<i32> {
        number_for(env, &format!("{PRIORITIES}{variable}"), entry)?.checked_abs()
    }

    fn family_prefix(&self) -> &'static str {
        "LMOD"
    }

    fn is_bookkeeping(&self, _: &Environment, variable: &str) -> bool {
        let prefixes = [stacks::PREFIX, REFERENCE_COUNTS, PRIORITIES];
        variable == TRIAL_MARK
            || table::is_part(variable)
            || prefixes.iter().any(|prefix| variable.starts_with(prefix))
    }

    fn is_stand_in(&self, file: &Path) -> bool {
        let name = file.file_name().and_then(|name| name.to_str());
        name.is_some_and(|name| name.starts_with(STAND_IN_LABEL))
    }
}

/// The value of [`TRIAL_MARK`] that goes with a table's source.
pub fn mark_of(source: &[u8]) -> String {
    const LENGTH: usize = 16;
    digest::of_bytes(source)[..LENGTH].to_owned()
}

/// Looks an entry up in a variable of `ENTRY:NUMBER` pairs.
fn number_for(env: &Environment, variable: &str, entry: &[u8]) -> Option<i32> {
    let mut pairs = split(env.get(variable)?, b";").filter_map(|pair| pair.rsplit_once_str(":"));
    let (_, number) = pairs.find(|(listed, _)| *listed == entry)?;
    number.to_str().ok()?.parse().ok()
}
