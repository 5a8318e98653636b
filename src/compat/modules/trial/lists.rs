//! The `__MODULES_LM*` variables. Each is a list of `MODULE&ITEM&ITEM` records, joined by colons.

use bstr::ByteSlice;

use super::{names, relations};
use crate::catalog::Catalog;
use crate::compat::modules::tcl_words::{TclCommand, text_word};
use crate::compat::steps::steps_of;
use crate::env::{Key, Kind, Op, Value};
use crate::modulefile::Trace;
use crate::name::VariantSource;
use crate::state::{Loaded, State};

/// What a record holds in place of a colon.
const COLON: &str = "<";
/// What the record of a sourced script holds in place of the three separators.
const SCRIPT_ESCAPES: [(&str, &str); 3] = [
    (":", "<EnvModEscPS>"),
    ("&", "<EnvModEscS1>"),
    ("|", "<EnvModEscS2>"),
];

/// The names and values of those variables that have any record.
pub fn records(catalog: &Catalog, state: &State) -> Vec<(String, Value)> {
    let mut records = Vec::new();
    let mut add = |name: &str, items_of: &dyn Fn(&Loaded) -> Vec<String>| {
        let lines = state.active.iter().filter_map(|module| {
            let items = items_of(module).join("&").replace(':', COLON);
            (!items.is_empty()).then(|| format!("{}&{items}", module.id))
        });
        let list = lines.collect::<Vec<_>>().join(":");
        if !list.is_empty() {
            records.push((format!("__MODULES_LM{name}"), list.into()));
        }
    };
    let aliases = names::Aliases::of(catalog, state);
    add("PREREQ", &relations::requirements);
    add("PREREQPATH", &relations::confinements);
    add("CONFLICT", &relations::conflicts);
    add("ALTNAME", &|module| aliases.other_names(catalog, module));
    add("TAG", &|module| names::tags(catalog, module));
    add("EXTRATAG", &|module| module.ties.tags.clone());
    add("STICKYRULE", &|module| names::sticky_rule(catalog, module));
    add("VARIANT", &variants);
    add("USE", &|module| opened_trees(state, module));
    add("SOURCESH", &|module| sourced_scripts(state, module));

    let to_refresh = state.active.iter().filter(|one| needs_refresh(state, one));
    let to_refresh: Vec<_> = to_refresh.map(|module| module.id.full()).collect();
    if !to_refresh.is_empty() {
        let name = "__MODULES_LMREFRESH".to_owned();
        records.push((name, to_refresh.join(":").into()));
    }
    records
}

/// Each is `NAME|VALUE|IS BOOLEAN|SOURCE`.
fn variants(module: &Loaded) -> Vec<String> {
    let items = module.variants.iter().map(|variant| {
        let source = match variant.source {
            VariantSource::Request => 0,
            VariantSource::RequestAndDefault => 1,
            VariantSource::Default => 2,
        };
        let is_boolean = u8::from(variant.is_boolean);
        format!("{}|{}|{is_boolean}|{source}", variant.name, variant.value)
    });
    items.collect()
}

fn opened_trees(state: &State, module: &Loaded) -> Vec<String> {
    let mut trees = Vec::new();
    for (key, op) in steps_of(state, module) {
        if let Op::Add { entries, .. } = op
            && key.is_variable("MODULEPATH")
        {
            trees.extend(entries.iter().map(|tree| tree.to_str_lossy().into_owned()));
        }
    }
    trees
}

/// A new shell has inherited the variables, but not what else a module has made.
fn needs_refresh(state: &State, module: &Loaded) -> bool {
    let mut steps = steps_of(state, module).into_iter();
    module.traces.contains(&Trace::GaveCode) || steps.any(|(key, _)| key.kind() != Kind::Variable)
}

/// Each is the words of a `source-sh`, and then the commands that it came to, joined by `|`.
fn sourced_scripts(state: &State, module: &Loaded) -> Vec<String> {
    let mut scripts = Vec::new();
    for pair in module.traces.windows(2) {
        let [Trace::SourceCall(words), Trace::Sourced { changes, .. }] = pair else {
            continue;
        };
        let words: Vec<_> = words.iter().map(|word| text_word(word)).collect();
        let mut parts = vec![words.join(" ")];
        for (key, op) in steps_of(state, module) {
            let is_this =
                |(name, operand): &(String, Vec<u8>)| name == key.name() && operand == op.operand();
            if changes.iter().any(is_this) {
                parts.extend(command_to_undo(key, op));
            }
        }
        let parts: Vec<_> = parts.into_iter().map(escaped).collect();
        scripts.push(parts.join("|"));
    }
    scripts
}

/// The body of an alias or a function is not needed in order to remove it.
fn command_to_undo(key: &Key, op: &Op) -> Option<String> {
    let without_body = Op::Set("".into());
    let has_body = key.kind() != Kind::Variable && matches!(op, Op::Set(_));
    let command = TclCommand::for_edit(key, if has_body { &without_body } else { op })?;
    Some(command.text().to_str_lossy().into_owned())
}

fn escaped(mut text: String) -> String {
    for (separator, escape) in SCRIPT_ESCAPES {
        text = text.replace(separator, escape);
    }
    text
}
