//! The state that Environment Modules keeps in a shell's variables: tags, stacks and share counts.

use std::path::Path;

use bstr::ByteSlice;

use super::collections::{INITIAL_STATE, initial_trees};
use super::mark::{self, TRIAL_MARK};
use super::variants;
use crate::catalog::Catalog;
use crate::engine::{OlderTool, Presence, ToolRecord};
use crate::env::{Environment, Value, split};
use crate::modulefile::Properties;
use crate::name::{ModuleId, Request, VariantSource, Variants};

/// Release 5 starts the names of all its own variables with this.
const OWN_PREFIX: &str = "__MODULES_";
/// `MODULE&TAG&TAG` for each module that has tags, joined by colons.
const TAGS: &str = "__MODULES_LMTAG";
/// The same, with only the tags that `--tag` has given.
const EXTRA_TAGS: &str = "__MODULES_LMEXTRATAG";
/// Before a variable's name: `MODULE&VALUE` pairs, joined by colons. The user's own value is last,
/// and has no module.
pub const STACK: &str = "__MODULES_PUSHENV_";
/// Stands for a colon inside a value on the stack.
const ESCAPED_COLON: &str = "<EnvModEscPS>";
/// Before a variable's name: entries and their counts in turn, joined by colons.
pub const SHARE_COUNTS: &str = "__MODULES_SHARE_";

/// Starts the name of a file that the tool reads in place of a YAML or Lua file.
pub const STAND_IN_LABEL: &str = "for-modules";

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
    fn presence(&self, env: &Environment) -> Presence {
        match mark::holds(env) {
            None => Presence::Absent,
            Some(true) => Presence::Waiting,
            Some(false) => Presence::TookATurn,
        }
    }

    fn records(&self, catalog: &Catalog) -> Vec<ToolRecord> {
        let env = catalog.env();
        let names = items(env, "LOADEDMODULES");
        let mut records: Vec<_> = names.map(|name| record_of(env, name)).collect();
        // A module that is not in any list may be another tool's, unless this is a trial.
        if mark::holds(env).is_none() {
            records.retain(|record| record.automatic || !record.tags.is_empty());
        }
        add_variants(env, &mut records);
        records
    }

    /// Outside a trial, the login's MODULEPATH may have grown since the tool recorded it.
    fn site_modulepath(&self, catalog: &Catalog) -> Option<Value> {
        mark::holds(catalog.env())?;
        Some(initial_trees(catalog.env())?.join(":").into())
    }

    fn value_before(&self, catalog: &Catalog, variable: &str, _pushes: usize) -> Option<Value> {
        let stack = catalog.env().get(&format!("{STACK}{variable}"))?;
        // The value itself may hold colons.
        let after_pushes = stack.split_once_str(":&").map(|(_, value)| value);
        let users_value = stack.strip_prefix(b"&").or(after_pushes)?;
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
        if variable == INITIAL_STATE {
            // `reset` still needs the record of a real login.
            let login = env.get(variable);
            return login.is_some_and(|login| mark::is_made_up(env, login));
        }
        variable == TRIAL_MARK
            || variable.starts_with(OWN_PREFIX)
            || RELEASE_4_VARIABLES.contains(&variable)
    }

    fn is_stand_in(&self, file: &Path) -> bool {
        let name = file.file_name().and_then(|name| name.to_str());
        name.is_some_and(|name| name.starts_with(STAND_IN_LABEL))
    }
}

/// Notes the variants of modules, in their records or in new ones.
fn add_variants(env: &Environment, records: &mut Vec<ToolRecord>) {
    for (name, variants) in variants::recorded(env) {
        let id = ModuleId::from_full(name);
        let given = variants
            .iter()
            .filter(|one| one.source != VariantSource::Default);
        let asked = Some(Request::exactly(&id).with_variants(&given.cloned().collect()));
        match records.iter_mut().find(|record| record.id == id) {
            Some(record) => (record.asked, record.variants) = (asked, variants),
            None => records.push(ToolRecord {
                asked,
                variants,
                ..record_of(env, name)
            }),
        }
    }
}

/// The items of a list variable.
fn items<'e>(env: &'e Environment, variable: &str) -> impl Iterator<Item = &'e str> {
    let list = env.text(variable).unwrap_or_default();
    list.split(':').filter(|item| !item.is_empty())
}

fn record_of(env: &Environment, name: &str) -> ToolRecord {
    let tags = tags_of(env, TAGS, name);
    let has = |wanted: &str| tags.iter().any(|tag| tag == wanted);
    let is_pulled_in = has("auto-loaded") || items(env, NOT_ASKED_FOR).any(|one| one == name);
    let mut properties = Properties::default();
    if has("sticky") || has("super-sticky") {
        properties.add(Properties::STICKY.0, Properties::STICKY.1);
    }
    ToolRecord {
        id: ModuleId::from_full(name),
        asked: None,
        variants: Variants::default(),
        automatic: is_pulled_in && !has("keep-loaded"),
        active: true,
        properties,
        tags: tags_of(env, EXTRA_TAGS, name),
    }
}

/// A module's tags, from a variable of `MODULE&TAG&TAG` items.
fn tags_of(env: &Environment, variable: &str, name: &str) -> Vec<String> {
    let mut lists = items(env, variable).filter_map(|item| item.split_once('&'));
    let tags = lists.find(|(module, _)| *module == name);
    let tags = tags.into_iter().flat_map(|(_, tags)| tags.split('&'));
    tags.map(String::from).collect()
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
