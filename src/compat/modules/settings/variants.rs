//! The options of Environment Modules that change variants, and what the commands of a modulefile do.

use crate::config::{OlderSettings, Settings, VariableRules};
use crate::env::IfPresent;
use crate::name::{Variant, VariantSyntax};

/// Changes the settings for which the site or the user has an option.
pub fn apply(older: &OlderSettings, settings: &mut Settings) {
    let items = |name| {
        let list = older.text(name).unwrap_or_default();
        list.split(':').filter(|item| !item.is_empty())
    };
    let dialect = &mut settings.dialect;

    dialect.variants = Some(syntax(items("MODULES_VARIANT_SHORTCUT")));
    if older.is_off("MODULES_ADVANCED_VERSION_SPEC") {
        dialect.variants = None;
    }
    if older.is_on("MODULES_PATH_ENTRY_REORDER") {
        dialect.if_present = IfPresent::Move;
    }
    dialect.logger = older.text("MODULES_LOGGER").map(String::from);
    dialect.variable_rules = VariableRules {
        protected: items("MODULES_PROTECTED_ENVVARS")
            .map(String::from)
            .collect(),
        links: items("MODULES_LINKED_ENVVARS").flat_map(links).collect(),
        initial: items("MODULES_INIT_ENVVARS").filter_map(pair).collect(),
    };
}

/// Reads items such as `cc=%`. A later item replaces one with the same name or the same character.
fn syntax<'a>(items: impl Iterator<Item = &'a str>) -> VariantSyntax {
    let mut syntax = VariantSyntax::default();
    for (name, shortcut) in items.filter_map(pair) {
        let Ok(character) = shortcut.parse::<char>() else {
            continue;
        };
        let is_taken = character.is_ascii_alphanumeric() || "-+~/@=:,".contains(character);
        if !is_taken && Variant::is_name(&name) {
            let shortcuts = &mut syntax.shortcuts;
            shortcuts.retain(|(other, own)| *other != character && *own != name);
            shortcuts.push((character, name));
        }
    }
    syntax
}

/// `A&B&C` links A to B, and A to C.
fn links(item: &str) -> impl Iterator<Item = (String, String)> {
    let mut names = item.split('&').filter(|name| !name.is_empty());
    let first = names.next().unwrap_or_default();
    names.map(move |name| (first.to_owned(), name.to_owned()))
}

fn pair(item: &str) -> Option<(String, String)> {
    let (name, value) = item.split_once('=')?;
    Some((name.to_owned(), value.to_owned()))
}
