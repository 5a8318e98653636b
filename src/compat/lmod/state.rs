//! The state that Lmod keeps in a shell's variables: its module table, stacks and reference counts.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bstr::ByteSlice;

use crate::catalog::Catalog;
use crate::engine::{OlderTool, ToolRecord};
use crate::env::{Environment, Value, split};

/// The module table is Lua in base64, cut into `_ModuleTable001_`, `_ModuleTable002_` and so on.
const TABLE: &str = "_ModuleTable";
const TABLE_SIZE: &str = "_ModuleTable_Sz_";

/// Before a variable's name: its pushed values in base64, joined by colons, with the oldest last.
const STACK: &str = "__LMOD_STACK_";
/// Before a variable's name: `ENTRY:COUNT` pairs, joined by semicolons.
const REFERENCE_COUNTS: &str = "__LMOD_REF_COUNT_";
/// Before a variable's name: the priorities of its entries.
const PRIORITIES: &str = "__LMOD_Priority_";

/// Lmod, as a tool that rmod takes a shell over from.
pub struct Lmod;

impl OlderTool for Lmod {
    fn records(&self, catalog: &Catalog) -> Vec<ToolRecord> {
        let Some(source) = table_source(catalog.env()) else {
            return Vec::new();
        };
        let Ok((entries, _modulepath)) = catalog.languages().lmod_table(&source) else {
            return Vec::new();
        };
        let records = entries.into_iter().map(|entry| ToolRecord {
            id: entry.id,
            asked: entry.asked.parse().ok(),
            automatic: entry.automatic,
            active: entry.active,
        });
        records.collect()
    }

    fn value_before(&self, env: &Environment, variable: &str, times: usize) -> Option<Value> {
        let stack = env.get(&format!("{STACK}{variable}"))?;
        let values: Vec<_> = split(stack, b":").collect();
        if values.len() <= times {
            return None;
        }
        let oldest = BASE64_STANDARD.decode(values.last()?).ok()?;
        Some(oldest.into())
    }

    fn reference_count(&self, env: &Environment, variable: &str, entry: &[u8]) -> Option<usize> {
        let counts = env.get(&format!("{REFERENCE_COUNTS}{variable}"))?;
        let mut pairs = split(counts, b";").filter_map(|pair| pair.rsplit_once_str(":"));
        let (_, count) = pairs.find(|(counted, _)| *counted == entry)?;
        count.to_str().ok()?.parse().ok()
    }

    fn family_prefix(&self) -> &'static str {
        "LMOD"
    }

    fn is_bookkeeping(&self, _: &Environment, variable: &str) -> bool {
        let prefixes = [STACK, REFERENCE_COUNTS, PRIORITIES];
        variable == TABLE_SIZE
            || is_table_part(variable)
            || prefixes.iter().any(|prefix| variable.starts_with(prefix))
    }
}

/// The Lua source of the module table, if the shell has one.
fn table_source(env: &Environment) -> Option<Vec<u8>> {
    let parts = (1..).map_while(|number| env.get(&format!("{TABLE}{number:03}_")));
    let encoded = bstr::concat(parts.map(|part| &**part));
    let source = BASE64_STANDARD.decode(encoded).ok()?;
    (!source.is_empty()).then_some(source)
}

fn is_table_part(variable: &str) -> bool {
    let rest = variable.strip_prefix(TABLE);
    let number = rest.and_then(|rest| rest.strip_suffix('_'));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}
