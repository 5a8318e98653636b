//! All that one tree holds, or the rules outside the trees, before a pattern picks from it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::error::Error;
use super::item::{Item, Kind, sort_words, tags_of_loaded};
use super::symbols::OtherNames;
use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::index::{Entry, Hidden, Index};
use crate::modulefile::{Ban, Hiding, ModuleFile, Standing};
use crate::name::{ModuleId, VersionOrder};
use crate::ops::context::Context;
use crate::state::Loaded;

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

/// A module or an alias.
pub struct Member {
    pub name: String,
    pub source: Source,
    pub standing: Standing,
}

/// Where a member comes from.
pub enum Source {
    Index(Entry),
    File(PathBuf),
    Alias(String),
}

/// Gives what the rules outside the trees define, and then each tree that the index knows.
pub fn gather(cx: &Context, index: &Index, entries: Vec<Entry>) -> Result<Vec<Contents>> {
    let catalog = cx.catalog();
    if catalog.trees().is_empty() {
        return Err(Error::NoModulePath.into());
    }
    let global = OtherNames::outside_trees(catalog);
    let mut sections = vec![outside_trees(catalog, global.clone())];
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
            (Some(tree), _) => (tree.root.clone(), Vec::new()),
            (None, Some(entry)) => (index.tree(entry).to_owned(), route(index, entry)),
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
            symbols: seen.symbols_by_target(catalog),
        });
    }
    Ok(sections)
}

/// Every module in the index. The patterns decide about the hidden ones.
pub fn all_entries(index: &Index) -> Vec<Entry> {
    index.find(Hidden::Include, |_, _| true)
}

fn outside_trees(catalog: &Catalog, names: OtherNames) -> Contents {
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
        symbols: names.symbols_by_target(catalog),
        names,
    }
}

fn aliases(catalog: &Catalog, names: &OtherNames) -> Vec<Member> {
    let member = |(name, target): (&String, &String)| Member {
        name: name.clone(),
        source: Source::Alias(target.clone()),
        standing: Standing {
            hiding: names.hiding(catalog, name),
            ..Standing::default()
        },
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

fn route(index: &Index, entry: &Entry) -> Vec<String> {
    let first = index.routes(entry).into_iter().next().unwrap_or_default();
    first.iter().map(ModuleId::to_string).collect()
}

impl Member {
    /// The member's file, unless it is an alias.
    pub fn file(&self, index: &Index) -> Option<ModuleFile> {
        match &self.source {
            Source::Index(entry) => Some(index.modulefile(entry)),
            Source::File(path) => Some(ModuleFile::new(
                ModuleId::from_full(&self.name),
                path.clone(),
            )),
            Source::Alias(_) => None,
        }
    }

    /// The member as an entry of a listing, with its tags.
    pub fn item(&self, catalog: &Catalog, index: &Index, loaded: &[Rc<Loaded>]) -> Item {
        let (kind, has_rules) = match &self.source {
            Source::Index(entry) => (Kind::File(index.path(entry)), entry.has_rules()),
            Source::File(path) => (Kind::File(path.clone()), true),
            Source::Alias(target) => (Kind::Alias(target.clone()), false),
        };
        let mut item = Item::new(&self.name, kind);
        item.tags = tags_of_standing(self.standing);
        if has_rules && let Some(file) = self.file(index) {
            item.tags.extend(catalog.tags(&file));
        }
        let is_this = |module: &&Rc<Loaded>| {
            module.id.full() == self.name && item.kind == Kind::File(module.file.clone())
        };
        if let Some(module) = loaded.iter().find(is_this) {
            item.tags.extend(tags_of_loaded(module));
            item.tags
                .extend((!module.automatic).then(|| "loaded".to_owned()));
        }
        sort_words(&mut item.tags);
        item
    }
}

fn tags_of_standing(standing: Standing) -> Vec<String> {
    let is_hidden = standing.hiding.is_some_and(|hiding| hiding > Hiding::Soft);
    let ban = standing.ban.map(|ban| match ban {
        Ban::Coming => "nearly-forbidden",
        Ban::InForce => "forbidden",
    });
    let tags = is_hidden.then_some("hidden").into_iter().chain(ban);
    tags.map(String::from).collect()
}
