//! The modules of a survey, as a listing has them: named, judged by the rules, and in order.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::record::{Details, File};
use super::shelf::{Shelf, Slot};
use super::{Index, examine};
use crate::catalog::Catalog;
use crate::modulefile::{Hiding, ModuleFile};
use crate::name::{ModuleId, Request};

#[derive(Clone)]
pub struct Entry {
    full: Cow<'static, str>,
    name_len: usize,
    pub hidden: bool,
    /// Rules or links speak of its name, so only the catalog can say which version is the default.
    pub is_ruled: bool,
    pub(super) shelf: usize,
    /// `None` for a module that a rule makes up.
    pub(super) slot: Option<Slot>,
    elsewhere: Option<Box<Path>>,
}

/// Whether a search gives hidden modules too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hidden {
    Include,
    Omit,
}

impl Entry {
    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    pub fn has_rules(&self) -> bool {
        self.is_ruled
    }

    pub fn full(&self) -> &str {
        &self.full
    }

    pub fn name(&self) -> &str {
        &self.full[..self.name_len]
    }

    pub fn version(&self) -> Option<&str> {
        self.full.get(self.name_len + 1..)
    }

    pub fn id(&self) -> ModuleId {
        ModuleId::split_at(&self.full, self.name_len)
    }

    /// Of its tree among those of the survey, which start with MODULEPATH's.
    pub fn tree_index(&self) -> usize {
        self.shelf
    }

    /// Whatever the case.
    pub fn compare_names(&self, other: &Entry) -> Ordering {
        let [own, others] =
            [self, other].map(|entry| entry.name().bytes().map(|byte| byte.to_ascii_lowercase()));
        if self.name() == other.name() {
            Ordering::Equal
        } else {
            own.cmp(others).then(self.name().cmp(other.name()))
        }
    }
}

pub(super) fn is_module(file: &File) -> bool {
    file.is_modulefile || file.extension + 1 < crate::lang::EXTENSIONS.len()
}

pub(super) fn name_len(catalog: &Catalog, shelf: &Shelf, full: &str) -> usize {
    match full.rsplit_once('/') {
        None => full.len(),
        Some((name, _))
            if !name.contains('/') || !shelf.folders.iter().any(|folder| folder.has_markers) =>
        {
            name.len()
        }
        Some(_) => shelf.tree.identify(catalog, full).name().len(),
    }
}

impl Index<'_> {
    fn ruled_folders(&self, index: usize) -> impl Iterator<Item = &str> {
        self.shelves[index]
            .folders
            .iter()
            .filter(|folder| folder.has_markers)
            .map(|folder| &*folder.path)
    }

    pub fn aliases(&self, tree_index: usize) -> Vec<(String, Request)> {
        let folders: Vec<_> = self.ruled_folders(tree_index).collect();
        self.catalog.aliases_in(
            &self
                .catalog
                .rules_in(&self.shelves[tree_index].tree, &folders),
        )
    }

    /// The modules whose full names, or packages, are `wanted`: tree by tree, by name, and by version.
    pub fn find(&self, hidden: Hidden, wanted: impl Fn(&str, &str) -> bool) -> Vec<Entry> {
        let rules: Vec<_> = (0..self.shelves.len())
            .map(|index| {
                self.catalog.rules_in(
                    &self.shelves[index].tree,
                    &self.ruled_folders(index).collect::<Vec<_>>(),
                )
            })
            .collect();
        let mut spoken_of = self.catalog.names_in_rules(&rules.concat());
        let marked: HashSet<_> = (0..self.shelves.len())
            .flat_map(|index| self.ruled_folders(index))
            .map(first_part)
            .collect();
        marked.iter().for_each(|name| spoken_of.add(name));

        let mut all = Vec::new();
        for (index, shelf) in self.shelves.iter().enumerate() {
            let entry = |full: Cow<'static, str>, slot, elsewhere| {
                let is_ruled = spoken_of.contains(&full);
                let hidden = full.starts_with('.') || full.contains("/.");
                Entry {
                    name_len: name_len(self.catalog, shelf, &full),
                    full,
                    hidden,
                    is_ruled,
                    shelf: index,
                    slot,
                    elsewhere,
                }
            };
            let files = shelf
                .slots()
                .filter(|(_, file)| is_module(file) && wanted(&file.full, &file.packages));
            let mut entries: Vec<_> = files
                .map(|(slot, file)| entry(file.full.clone(), Some(slot), None))
                .collect();
            let made_up = self
                .catalog
                .virtual_modules(&rules[index])
                .into_iter()
                .filter(|file| wanted(file.id.full(), ""));
            entries.extend(made_up.map(|file| {
                entry(
                    file.id.to_string().into(),
                    None,
                    Some(file.path.clone().into()),
                )
            }));
            self.catalog.with_tree_first(&shelf.tree, || {
                entries.retain_mut(|entry| {
                    let hiding = entry
                        .is_ruled
                        .then(|| self.catalog.hiding(&self.modulefile(entry)))
                        .flatten();
                    entry.hidden |= hiding.is_some();
                    hiding != Some(Hiding::Hard) && (hidden == Hidden::Include || !entry.hidden)
                });
            });
            entries.sort_by(Entry::compare_names);
            // Within one folder the index has them in order already.
            let is_mixed = |versions: &[Entry]| {
                versions.iter().any(|entry| {
                    entry.slot.map(|slot| slot.0) != versions[0].slot.map(|slot| slot.0)
                        || entry.slot.is_none()
                })
            };
            for versions in entries
                .chunk_by_mut(|a, b| a.name() == b.name())
                .filter(|versions| is_mixed(versions))
            {
                self.sort_versions(versions);
            }
            all.append(&mut entries);
        }
        all
    }

    pub fn sort_versions(&self, versions: &mut [Entry]) {
        versions.sort_by_cached_key(|entry| {
            entry
                .version()
                .map(|version| self.catalog.settings().dialect.order.key(version))
        });
    }

    pub(super) fn entry_at(&self, index: usize, slot: Slot) -> Entry {
        let full = self.shelves[index].file(slot).full.clone();
        let name_len = name_len(self.catalog, &self.shelves[index], &full);
        Entry {
            full,
            name_len,
            hidden: false,
            is_ruled: true,
            shelf: index,
            slot: Some(slot),
            elsewhere: None,
        }
    }

    pub fn tree(&self, entry: &Entry) -> &Path {
        &self.shelves[entry.shelf].tree.root
    }

    pub fn path(&self, entry: &Entry) -> PathBuf {
        match (entry.slot, &entry.elsewhere) {
            (Some(slot), _) => self.tree(entry).join(super::under_root(
                &entry.full,
                self.shelves[entry.shelf].file(slot).extension,
            )),
            (_, path) => path.as_deref().map(Path::to_owned).unwrap_or_default(),
        }
    }

    pub fn modulefile(&self, entry: &Entry) -> ModuleFile {
        ModuleFile::new(entry.id(), self.path(entry))
    }

    /// The names of all packages, in lower case.
    pub fn packages(&self) -> HashSet<&str> {
        self.shelves
            .iter()
            .flat_map(Shelf::slots)
            .flat_map(|(_, file)| file.packages.split('\n').skip(1))
            .collect()
    }

    pub fn has_failed(&self, entry: &Entry) -> bool {
        entry
            .slot
            .is_some_and(|slot| self.shelves[entry.shelf].file(slot).has_failed)
    }

    pub fn details(&self, entry: &Entry) -> Details {
        let stored = entry
            .slot
            .and_then(|slot| self.shelves[entry.shelf].details(slot));
        stored.unwrap_or_else(|| examine::describe(self.catalog, &self.modulefile(entry)).0)
    }
}

fn first_part(path: &str) -> &str {
    path.split('/').next().unwrap_or(path)
}
