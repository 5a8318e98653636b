//! What one tree holds under a name: a file, a virtual module, an alias, or other names.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::catalog::rule_list::About;
use crate::catalog::rules::{RuleFile, each_rule_about};
use crate::catalog::{Catalog, Rules, Tree, without_extension};
use crate::modulefile::{AliasKind, Hiding, ModuleFile, Rule};
use crate::name::{ModuleId, Request, below, directories_above};
use crate::solve::Universe;

/// One tree, together with the rules that count in it.
pub(super) struct Scope<'a> {
    pub catalog: &'a Catalog,
    pub tree: &'a Rc<Tree>,
}

/// What a full name stands for.
pub(super) enum Entry {
    File(Rc<ModuleFile>),
    Alias(Alias),
}

/// An alias or a symbolic version, and where it is defined.
pub(super) struct Alias {
    pub target: Request,
    pub kind: AliasKind,
    pub file: PathBuf,
    pub line: Option<u32>,
}

impl<'a> Scope<'a> {
    pub fn new(catalog: &'a Catalog, tree: &'a Rc<Tree>) -> Self {
        Scope { catalog, tree }
    }

    /// The rules that count in a directory, starting with those that are read last.
    pub fn rules(&self, directory: &str) -> Vec<Rc<Rules>> {
        let catalog = self.catalog;
        let mut places = Vec::from_iter(catalog.rules_of_modulefiles());
        let top = catalog.visit_rules(self.tree, "");
        if self.may_have(directory) {
            for above in directories_down_to(directory).rev() {
                places.push(catalog.visit_rules(self.tree, above));
            }
        }
        places.extend([top, catalog.global_rules()]);
        places.retain(|rules| !rules.files.is_empty());
        places
    }

    /// With several trees, one look for a name's directory saves several looks for files in it.
    fn may_have(&self, directory: &str) -> bool {
        let first = directories_down_to(directory).next();
        self.catalog.trees().len() == 1 || first.is_none_or(|first| self.tree.has_directory(first))
    }

    /// Lists the directories down to this one, which brings their `.version` files in.
    pub fn list_down_to(&self, directory: &str) {
        for name in directories_down_to(directory) {
            if !self.tree.has_directory(name) || self.tree.listing(self.catalog, name).is_none() {
                return;
            }
        }
    }

    /// What a name stands for, unless it is only a directory. A rule wins over a file.
    pub fn entry(&self, name: &str) -> Option<Entry> {
        let entry = defined(&self.rules(parent(name)), name);
        let entry = entry.or_else(|| self.file(name).map(Entry::File));
        entry.filter(|entry| self.hiding(name, entry) != Some(Hiding::Hard))
    }

    /// An alias that the name's own directory defines, or that of another name.
    pub fn entry_from_elsewhere(&self, name: &str) -> Option<Entry> {
        let is_directory = self.tree.has_directory(name);
        let mut places = self.rules(if is_directory { name } else { parent(name) });
        places.extend(self.catalog.rules_from_elsewhere(name));
        let root = &self.tree.root;
        let is_here = |file: &RuleFile| file.root.as_ref().is_none_or(|own| own == root);
        places.retain(|rules| rules.files.iter().all(is_here));
        defined(&places, name).filter(|entry| self.hiding(name, entry) != Some(Hiding::Hard))
    }

    /// Whether the tree has anything of this name.
    pub fn has(&self, name: &str) -> bool {
        self.entry(name).is_some() || self.tree.has_directory(name)
    }

    /// A directory that has been listed already tells which ending the file has.
    fn file(&self, name: &str) -> Option<Rc<ModuleFile>> {
        let directory = self.tree.directory(parent(name));
        let probe = || self.tree.probe(self.catalog, name);
        let Some(Some(listing)) = directory.listing.get() else {
            return self.may_have(parent(name)).then(probe)?;
        };
        match listing
            .files
            .iter()
            .find(|file| file.stem == last_part(name))
        {
            Some(listed) => self.tree.probe_listed(self.catalog, name, listed.extension),
            None => (without_extension(name) != name).then(probe)?,
        }
    }

    /// How well the rules hide an entry.
    pub fn hiding(&self, name: &str, entry: &Entry) -> Option<Hiding> {
        match entry {
            Entry::File(file) => self.catalog.hiding_by_rule(file),
            Entry::Alias(alias) => {
                let stand_in = ModuleFile::new(ModuleId::from_full(name), alias.file.clone());
                self.catalog.hiding_by_rule(&stand_in)
            }
        }
    }

    /// The last parts of the names in a directory, with the aliases of some kinds, the highest
    /// first. No file has been read, so some may be hidden, and some may be no modules.
    pub fn parts_in(&self, directory: &str, kinds: &[AliasKind]) -> Vec<String> {
        let mut parts = Vec::new();
        if self.tree.has_directory(directory)
            && let Some(listing) = self.tree.listing(self.catalog, directory)
        {
            parts.extend(listing.files.iter().map(|file| file.stem.clone()));
            parts.extend_from_slice(&listing.subdirectories);
        }
        for (_, rule) in each_rule_about(&self.rules(directory), About::Below(directory)) {
            let name = match rule {
                Rule::Virtual { name, .. } => name,
                Rule::Alias { name, kind, .. } if kinds.contains(kind) => name,
                _ => continue,
            };
            let rest = match directory {
                "" => Some(name.as_str()),
                _ => below(name, directory),
            };
            parts.extend(
                rest.and_then(|rest| rest.split('/').next())
                    .map(String::from),
            );
        }
        let order = self.catalog.order();
        parts.sort_by(|one, other| order.compare(other, one));
        parts.dedup();
        parts
    }
}

/// Of the aliases and virtual modules the last definition holds, and of the symbols the first.
fn defined(places: &[Rc<Rules>], wanted: &str) -> Option<Entry> {
    let mut alias = None;
    let mut symbol = None;
    for (path, rule) in each_rule_about(places, About::Name(wanted)) {
        match rule {
            Rule::Virtual { name, file } => {
                let file = ModuleFile::new(ModuleId::from_full(name), file.clone());
                return Some(Entry::File(Rc::new(file)));
            }
            Rule::Alias { kind, .. } => match kind {
                AliasKind::Name => alias = alias.or(Some((path, rule))),
                AliasKind::Version => symbol = Some((path, rule)),
            },
            _ => {}
        }
    }
    let (path, rule) = alias.or(symbol)?;
    as_alias(path, rule).map(Entry::Alias)
}

fn as_alias(path: &Path, rule: &Rule) -> Option<Alias> {
    let Rule::Alias {
        target, kind, line, ..
    } = rule
    else {
        return None;
    };
    Some(Alias {
        target: target.clone(),
        kind: *kind,
        file: path.to_owned(),
        line: *line,
    })
}

/// For `a/b`, gives `a` and then `a/b`.
fn directories_down_to(directory: &str) -> impl DoubleEndedIterator<Item = &str> {
    let above = directories_above(directory).rev();
    above.chain([directory]).filter(|name| !name.is_empty())
}

/// A name without its last part. It is empty for a name of one part.
pub(super) fn parent(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// What a name has after its last slash.
pub(super) fn last_part(name: &str) -> &str {
    name.rsplit_once('/').map_or(name, |(_, last)| last)
}
