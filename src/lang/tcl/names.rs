//! The questions of `module-info` about other modules' names.

use super::{Answer, word};
use crate::lang::script::{RuleBook, Script, abbreviates};
use crate::modulefile::Host;
use crate::name::{Fit, ModuleId, Request};

/// Answers `module-info loaded`, `version`, `alias` or `symbols`.
pub(super) fn module_info(script: &mut Script, subject: &str, name: &str) -> Answer {
    if script.dialect().naming.tree_by_tree {
        return word(from_the_rules(script, subject, name));
    }
    let id = match subject {
        "loaded" => script.loaded(name),
        "version" => script.available(name),
        "alias" => {
            let id = script.available(name);
            id.filter(|id| id.full() != name && !abbreviates(name, id))
        }
        _ => None,
    };
    match id {
        Some(id) => word(id.full()),
        None if subject == "version" => word(name),
        None => word(""),
    }
}

/// Environment Modules looks at no file for these, only at the rules that it has read.
fn from_the_rules(script: &mut Script, subject: &str, typed: &str) -> String {
    let own = &script.file.id;
    let name = match typed.trim_end_matches('/') {
        "" => own.to_string(),
        typed => RuleBook::new(directory_of(own)).module_name(typed),
    };
    if subject == "loaded" {
        return all_loaded_as(script, &name).join(" ");
    }
    let Some(inventory) = script.host.inventory() else {
        return String::new();
    };
    match subject {
        "version" => inventory.resolved_name(&name),
        "alias" => {
            let target = Some(inventory.resolved_name(typed));
            target.filter(|target| target != typed).unwrap_or_default()
        }
        _ => inventory.symbols_of(&name).join(":"),
    }
}

/// The directory that a modulefile's relative names, such as `/1.0`, start from.
pub(super) fn directory_of(id: &ModuleId) -> &str {
    id.full()
        .rsplit_once('/')
        .map_or("", |(directory, _)| directory)
}

fn all_loaded_as(script: &mut Script, name: &str) -> Vec<String> {
    let Ok(request) = name.parse::<Request>() else {
        return Vec::new();
    };
    let order = script.dialect().order;
    let Some(first_found) = script.loaded(name) else {
        return Vec::new();
    };
    let loaded = script.host.all_loaded().into_iter().map(|file| file.id);
    let fitting = loaded.filter(|id| *id == first_found || request.fit(id, order) != Fit::No);
    fitting.map(|id| id.to_string()).collect()
}
