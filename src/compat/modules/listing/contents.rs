//! All that one tree holds, or the rules outside the trees, before a pattern picks from it.

use std::collections::BTreeMap;

use super::error::Error;
use super::member::{Member, Source};
use super::symbols::OtherNames;
use super::via::{loaded_route, possible_route};
use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::index::{Entry, Hidden, Index};
use crate::modulefile::ModuleFile;
use crate::name::{ModuleId, VersionOrder};
use crate::ops::context::Context;

/// The heading of what the site's and the user's files of rules define.
const OUTSIDE_TREES: &str = "global/user modulerc";

/// One section of a listing.
pub struct Contents {
    pub heading: String,
    /// The modules that are loaded, in order, to put the tree on MODULEPATH.
    pub via: Vec<String>,
    /// The modules and the aliases, sorted by name.
    pub members: Vec<Member>,
    /// The other names that this place defines, and the symbolic versions from outside the trees.
    pub names: OtherNames,
    /// The last parts of the symbolic versions of each name, wherever they were defined.
    pub symbols: BTreeMap<String, Vec<String>>,
}

/// Gives what the rules outside the trees define, and then each tree that the index knows.
/// `hidden` is only about symbolic versions.
pub fn gather(
    cx: &Context,
    index: &Index,
    entries: Vec<Entry>,
    hidden: Hidden,
) -> Result<Vec<Contents>> {
    let catalog = cx.catalog();
    if catalog.trees().is_empty() {
        return Err(Error::NoModulePath.into());
    }
    // A damaged record of the loaded modules is no reason not to list the others.
    let state = cx.state().unwrap_or_default();
    let global = OtherNames::outside_trees(catalog);
    let mut sections = vec![outside_trees(catalog, global.clone(), hidden)];
    let mut seen = global.clone();

    let mut by_tree: BTreeMap<usize, Vec<Entry>> = BTreeMap::new();
    by_tree.extend((0..catalog.trees().len()).map(|number| (number, Vec::new())));
    for entry in entries {
        if !(entry.is_virtual() && global.virtual_files.contains_key(entry.full())) {
            by_tree.entry(entry.tree_index()).or_default().push(entry);
        }
    }
    for (number, entries) in by_tree {
        let (root, via) = match (catalog.trees().get(number), entries.first()) {
            (Some(tree), _) => (tree.root.clone(), loaded_route(catalog, &state, &tree.root)),
            (None, Some(entry)) => (index.tree(entry).to_owned(), possible_route(index, entry)),
            (None, None) => continue,
        };
        let mut names = OtherNames::in_tree(catalog, &index.rules(number));
        names.has_verdicts |= global.has_verdicts;
        seen.extend(&names);

        let mut members = aliases(catalog, &names);
        // An alias takes the place of a file that has its name.
        let files = entries.into_iter();
        let files = files.filter(|entry| !names.aliases.contains_key(entry.full()));
        members.extend(files.map(|entry| Member {
            name: entry.full().to_owned(),
            standing: entry.standing(),
            source: Source::Index(entry),
        }));
        names.symbols.extend(global.symbols.clone());
        sections.push(Contents {
            heading: match cx.settings().labels.get(&root) {
                Some(label) => label.clone(),
                None => root.to_string_lossy().into_owned(),
            },
            via,
            members: sorted(members),
            names,
            symbols: seen.symbols_by_target(catalog, hidden),
        });
    }
    Ok(sections)
}

/// Every module in the index. The patterns decide about the hidden ones.
pub fn all_entries(index: &Index) -> Vec<Entry> {
    index.find(Hidden::Include, |_, _| true)
}

fn outside_trees(catalog: &Catalog, names: OtherNames, hidden: Hidden) -> Contents {
    let mut members = aliases(catalog, &names);
    for (name, path) in &names.virtual_files {
        let file = ModuleFile::new(ModuleId::from_full(name), path.clone());
        members.push(Member {
            name: name.clone(),
            source: Source::File(path.clone()),
            standing: catalog.standing(&file),
        });
    }
    Contents {
        heading: OUTSIDE_TREES.to_owned(),
        via: Vec::new(),
        members: sorted(members),
        symbols: names.symbols_by_target(catalog, hidden),
        names,
    }
}

fn aliases(catalog: &Catalog, names: &OtherNames) -> Vec<Member> {
    let member = |(name, target): (&String, &String)| Member {
        name: name.clone(),
        source: Source::Alias(target.clone()),
        standing: names.standing(catalog, name),
    };
    names.aliases.iter().map(member).collect()
}

/// Of two members with one name, the later one stays, since a virtual module comes after a file.
fn sorted(mut members: Vec<Member>) -> Vec<Member> {
    members.sort_by(|one, other| VersionOrder::Dictionary.compare(&one.name, &other.name));
    members.reverse();
    members.dedup_by(|one, other| one.name == other.name);
    members.reverse();
    members
}
