//! A module's other names and its tags, as Environment Modules records them.

use std::collections::BTreeSet;

use crate::catalog::Catalog;
use crate::name::{ModuleId, Request, below};
use crate::state::{Loaded, State};

const STICKY_TAGS: [&str; 2] = ["sticky", "super-sticky"];

/// The names that may be aliases or symbols of the loaded modules, each with what it loads.
pub struct Aliases(Vec<(Request, ModuleId)>);

impl Aliases {
    /// Looks at the rules above the loaded modules, and at the names that those were asked for by.
    /// To find every alias, all the directories would have to be read.
    pub fn of(catalog: &Catalog, state: &State) -> Self {
        let mut directories = vec![""];
        directories.extend(state.active.iter().map(|module| module.id.name()));
        directories.retain(|name| !name.starts_with('/'));
        let mut names = BTreeSet::new();
        for tree in catalog.trees().iter() {
            let aliases = catalog.aliases_in(&catalog.rules_in(tree, &directories));
            names.extend(aliases.into_iter().map(|(name, _)| name));
        }
        for module in &state.active {
            let needed = module.edges.iter().map(|edge| &edge.requirement);
            let requests = needed.flat_map(|requirement| requirement.any_of.iter());
            let requests = requests.chain([&module.asked]);
            let aliases = requests.filter(|request| catalog.is_alias(request));
            names.extend(aliases.map(|request| request.text().to_owned()));
        }
        let follow = |name: String| {
            let request = name.parse().ok()?;
            let id = catalog.available(&request)?;
            Some((request, id))
        };
        Aliases(names.into_iter().filter_map(follow).collect())
    }

    /// `al|` marks an alias, and `as|` a symbol that the tool makes up. Other symbols stand bare.
    pub fn other_names(&self, catalog: &Catalog, module: &Loaded) -> Vec<String> {
        let name = module.id.name();
        let mut items = Vec::new();
        for (alias, _) in self.0.iter().filter(|(_, id)| *id == module.id) {
            match below(alias.text(), name) {
                Some(_) => items.push(alias.text().to_owned()),
                None => items.push(format!("al|{}", alias.text())),
            }
        }
        let provided = module.families.iter().chain(&module.ties.provides);
        items.extend(provided.map(|name| format!("al|{name}")));

        if module.id.version().is_some() && !module.asked.is_path() {
            for symbol in [format!("{name}/default"), format!("{name}/latest")] {
                let request = symbol.parse().ok();
                let id = request.and_then(|request| catalog.available(&request));
                if id.as_ref() == Some(&module.id) && !items.contains(&symbol) {
                    items.push(format!("as|{symbol}"));
                }
            }
        }
        items
    }
}

/// The tags that rules and `--tag` have given the module, and those that follow from its state.
pub fn tags(catalog: &Catalog, module: &Loaded) -> Vec<String> {
    let is_super_sticky = module.ties.is_super_sticky;
    let of_state = [
        ("auto-loaded", module.automatic),
        ("sticky", module.sticky && !is_super_sticky),
        ("super-sticky", is_super_sticky),
        ("hidden-loaded", module.standing.is_hidden_when_loaded),
    ];
    let held = of_state.into_iter().filter(|(_, holds)| *holds);
    let mut tags: Vec<_> = held.map(|(tag, _)| tag.to_owned()).collect();
    let given = catalog.tags(&module.modulefile()).into_iter();
    for tag in given.chain(module.ties.tags.iter().cloned()) {
        if !tags.contains(&tag) {
            tags.push(tag);
        }
    }
    tags
}

/// `TAG|NAME` if every version of the name is sticky, so that one may be swapped for another.
pub fn sticky_rule(catalog: &Catalog, module: &Loaded) -> Vec<String> {
    if !module.sticky {
        return Vec::new();
    }
    let name = module.id.name();
    let versions = catalog.versions(name);
    let is_on_all = |tag: &&str| {
        let has_it = |tags: Vec<String>| tags.iter().any(|one| one == tag);
        versions.len() > 1 && versions.iter().all(|file| has_it(catalog.tags(file)))
    };
    let tags = STICKY_TAGS.into_iter().filter(is_on_all);
    tags.map(|tag| format!("{tag}|{name}")).collect()
}
