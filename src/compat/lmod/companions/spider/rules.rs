//! The table `mrcMpathT` of Lmod's cache, which holds the rules that stand in each tree.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use super::module::Module;
use crate::catalog::Catalog;
use crate::modulefile::{AliasKind, Audience, Hiding, Rule, Subject, Verdict};
use crate::ops::names::path_text;

/// One tree's tables, such as `hiddenT`, each with its entries by name.
type Tables = BTreeMap<&'static str, BTreeMap<String, Value>>;

/// The table `mrcT`, without which Lmod 8 cannot read a cache. Lmod reads these rules anew each time.
pub fn outside_trees() -> Value {
    json!({"alias2modT": {}, "hiddenT": {}, "version2modT": {}})
}

/// The tables of each tree that has rules.
pub fn by_tree(catalog: &Catalog, modules: &[Module]) -> Value {
    let mut directories = BTreeSet::new();
    for module in modules {
        let above = Path::new(&module.full_name).ancestors().skip(1);
        let above = above.filter_map(Path::to_str);
        directories.extend(above.map(|directory| (&module.facts.tree, directory)));
    }
    let mut trees: BTreeMap<&String, Tables> = BTreeMap::new();
    for (root, directory) in directories {
        let rules = catalog.tree(Path::new(root)).rules(catalog, directory);
        // The strongest rule comes first, and so must be entered last.
        let rules: Vec<&Rule> = rules.iter().map(|(_, rule)| rule).collect();
        for rule in rules.into_iter().rev() {
            add(trees.entry(root).or_default(), rule);
        }
    }
    trees.retain(|_, tables| !tables.is_empty());
    json!(trees)
}

fn add(tables: &mut Tables, rule: &Rule) {
    match rule {
        Rule::Alias {
            name, target, kind, ..
        } => {
            let table = match kind {
                AliasKind::Name => "alias2modT",
                AliasKind::Version => "version2modT",
            };
            let aliases = tables.entry(table).or_default();
            aliases.insert(name.clone(), json!(target.path()));
        }
        Rule::Judge {
            subject,
            verdict,
            audience,
        } => add_verdict(tables, subject, verdict, audience),
        _ => {}
    }
}

fn add_verdict(tables: &mut Tables, subject: &Subject, verdict: &Verdict, audience: &Audience) {
    let (name, is_pattern) = match subject {
        Subject::Modules(request) => (request.path().to_owned(), false),
        Subject::File(path) => (path_text(path), false),
        Subject::Pattern(pattern) => (pattern.clone(), true),
    };
    let (action, key, value) = match verdict {
        Verdict::Hide(Hiding::Soft) => ("hide", "kind", json!("soft")),
        Verdict::Hide(Hiding::Plain) => ("hide", "kind", json!("hidden")),
        Verdict::Hide(Hiding::Hard) => ("hide", "kind", json!("hard")),
        Verdict::HideLoaded => ("hide", "hidden_loaded", json!(true)),
        Verdict::Forbid(reason) if reason.is_empty() => ("forbid", "action", json!("forbid")),
        Verdict::Forbid(reason) => ("forbid", "message", json!(reason)),
        _ => return,
    };
    let table = match (action, is_pattern) {
        ("hide", false) => "hiddenT",
        ("hide", true) => "hiddenRxT",
        (_, false) => "forbiddenT",
        (_, true) => "forbiddenRxT",
    };
    let entry = tables.entry(table).or_default().entry(name.clone());
    let record = entry.or_insert_with(|| json!({"action": action, "name": name}));
    record[key] = value;
    add_audience(record, audience);
}

fn add_audience(record: &mut Value, audience: &Audience) {
    let lists = [
        ("userA", &audience.users),
        ("groupA", &audience.groups),
        ("notUserA", &audience.not_users),
        ("notGroupA", &audience.not_groups),
    ];
    for (key, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
        record[key] = json!(names);
    }
    for (key, time) in [("before", audience.before), ("after", audience.after)] {
        if let Some(time) = time {
            record[key] = json!(time.strftime("%Y-%m-%dT%H:%M").to_string());
        }
    }
}
