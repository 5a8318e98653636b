//! The state that Environment Modules keeps in a shell's variables: tags, stacks and share counts.

use bstr::ByteSlice;

use super::variants;
use crate::catalog::Catalog;
use crate::engine::{OlderTool, ToolRecord};
use crate::env::{Environment, Value, split};
use crate::modulefile::Properties;
use crate::name::{ModuleId, Request};

/// Release 5 starts the names of all its own variables with this.
const OWN_PREFIX: &str = "__MODULES_";
/// `MODULE&TAG&TAG` for each module that has tags, joined by colons.
const TAGS: &str = "__MODULES_LMTAG";
/// Before a variable's name: `MODULE&VALUE` pairs, joined by colons. The user's own value is last,
/// and has no module.
const STACK: &str = "__MODULES_PUSHENV_";
/// Stands for a colon inside a value on the stack.
const ESCAPED_COLON: &str = "<EnvModEscPS>";
/// Before a variable's name: entries and their counts in turn, joined by colons.
const SHARE_COUNTS: &str = "__MODULES_SHARE_";

/// Release 4 lists the modules that others pulled in here.
const NOT_ASKED_FOR: &str = "MODULES_LMNOTUASKED";
/// Release 4 puts this after a variable's name, for its share counts.
const SHARE_SUFFIX: &str = "_modshare";
const RELEASE_4_VARIABLES: [&str; 7] = [
    "MODULES_LMALTNAME",
    "MODULES_LMCONFLICT",
    NOT_ASKED_FOR,
    "MODULES_LMPREREQ",
    "MODULES_LMSOURCESH",
    "MODULES_LMTAG",
    "MODULES_LMVARIANT",
];

/// Environment Modules, as a tool that rmod takes a shell over from.
pub struct EnvironmentModules;

impl OlderTool for EnvironmentModules {
    fn records(&self, catalog: &Catalog) -> Vec<ToolRecord> {
        let env = catalog.env();
        let tagged = items(env, TAGS).filter_map(name_if_auto_loaded);
        let automatic = tagged.chain(items(env, NOT_ASKED_FOR));
        let records = automatic.map(|name| ToolRecord {
            id: ModuleId::from_full(name),
            asked: None,
            automatic: true,
            active: true,
            properties: Properties::default(),
        });
        let mut records: Vec<_> = records.collect();
        add_variants(env, &mut records);
        records
    }

    fn value_before(&self, catalog: &Catalog, variable: &str, _pushes: usize) -> Option<Value> {
        let stack = catalog.env().get(&format!("{STACK}{variable}"))?;
        let users_value = split(stack, b":").last()?.strip_prefix(b"&")?;
        Some(users_value.replace(ESCAPED_COLON, ":").into())
    }

    fn reference_count(&self, env: &Environment, variable: &str, entry: &[u8]) -> Option<usize> {
        let counts = env.get(&format!("{SHARE_COUNTS}{variable}"))?;
        let counts = share_counts(counts)?;
        let (_, count) = counts.into_iter().find(|(counted, _)| *counted == entry)?;
        Some(count)
    }

    fn family_prefix(&self) -> &'static str {
        "MODULES"
    }

    fn is_bookkeeping(&self, env: &Environment, variable: &str) -> bool {
        if variable.ends_with(SHARE_SUFFIX) {
            // A user may have a variable with such a name, so the value must look right too.
            let value = env.get(variable);
            return value.is_some_and(|value| share_counts(value).is_some());
        }
        variable.starts_with(OWN_PREFIX) || RELEASE_4_VARIABLES.contains(&variable)
    }
}

/// Notes the variants that modules were asked for with, in their records or in new ones.
fn add_variants(env: &Environment, records: &mut Vec<ToolRecord>) {
    for (name, variants) in variants::requested(env) {
        let id = ModuleId::from_full(name);
        let asked = Some(Request::exactly(&id).with_variants(&variants));
        match records.iter_mut().find(|record| record.id == id) {
            Some(record) => record.asked = asked,
            None => records.push(ToolRecord {
                id,
                asked,
                automatic: false,
                active: true,
                properties: Properties::default(),
            }),
        }
    }
}

/// The items of a list variable.
fn items<'e>(env: &'e Environment, variable: &str) -> impl Iterator<Item = &'e str> {
    let list = env.text(variable).unwrap_or_default();
    list.split(':').filter(|item| !item.is_empty())
}

/// The module of a `MODULE&TAG&TAG` item, if another module pulled it in.
fn name_if_auto_loaded(item: &str) -> Option<&str> {
    let (name, tags) = item.split_once('&')?;
    let is_automatic = tags.split('&').any(|tag| tag == "auto-loaded");
    (is_automatic && !name.is_empty()).then_some(name)
}

/// Reads `ENTRY:COUNT:ENTRY:COUNT`, or gives `None` if the value has another form.
fn share_counts(value: &[u8]) -> Option<Vec<(&[u8], usize)>> {
    let mut words = split(value, b":");
    let mut counts = Vec::new();
    while let Some(entry) = words.next() {
        let count = words.next()?.to_str().ok()?.parse().ok()?;
        counts.push((entry, count));
    }
    Some(counts)
}
