//! Takes back the conversions that are right for a file alone, but wrong in its tree.

use std::path::PathBuf;

use bstr::BStr;
use foldhash::HashSet;

use super::{Fate, Item};
use crate::author::Reason;
use crate::catalog::Catalog;
use crate::modulefile::ModuleFile;
use crate::name::ModuleId;
use crate::syntax::Language;

/// Keeps the scripts that ask for their own names, where their paths may not give those: behind a
/// link to a directory, or deep in a directory that may hold several trees.
pub fn keep_uncertain_names(catalog: &Catalog, items: &mut [Item]) {
    let asks_name = |item: &Item| item.mentions.own_name && matches!(item.fate, Fate::Converted(_));
    let is_deep = |item: &Item| item.target.components().count() > 2;
    if !items.iter().any(asks_name) {
        return;
    }
    let is_directory_link = |item: &Item| item.source.is_symlink() && item.source.is_dir();
    let has_links = items.iter().any(is_directory_link);
    let has_inner_trees = items.iter().any(|item| asks_name(item) && is_deep(item))
        && items.iter().any(|item| opens_trees(catalog, item));
    for item in items {
        if asks_name(item) && (has_links || has_inner_trees && is_deep(item)) {
            item.fate = Fate::Kept(Reason::UncertainName);
        }
    }
}

fn opens_trees(catalog: &Catalog, item: &Item) -> bool {
    if Language::of(&item.source).is_some() {
        return item.mentions.modulepath;
    }
    let id = ModuleId::from_full(&item.target.to_string_lossy());
    let file = ModuleFile::new(id, item.source.clone());
    let manifest = catalog.languages().manifest(&file);
    manifest.is_some_and(|manifest| manifest.changes_modulepath)
}

/// Keeps the scripts that a copied file includes, stands for or links to, since their names must
/// not change. It also reports the files that hide others by their paths.
pub fn keep_what_others_name(items: &mut [Item]) {
    let is_copied = |item: &&Item| matches!(item.fate, Fate::Kept(_) | Fate::Copied);
    let mut names = HashSet::default();
    let mut link_targets = HashSet::default();
    for item in items.iter().filter(is_copied) {
        names.extend(item.mentions.file_names.iter().cloned());
        if item.source.is_symlink() {
            link_targets.extend(item.source.canonicalize());
        }
    }
    for item in items {
        let name = item.source.file_name().unwrap_or_default();
        let is_named = names.contains(BStr::new(name.as_encoded_bytes()));
        match item.fate {
            Fate::Converted(_) if is_named || is_among(item, &link_targets) => {
                item.fate = Fate::Kept(Reason::NamedByOther);
            }
            Fate::Copied if item.mentions.hiding_by_path => {
                item.fate = Fate::Kept(Reason::HidesByPath);
            }
            _ => {}
        }
    }
}

fn is_among(item: &Item, real_paths: &HashSet<PathBuf>) -> bool {
    let is_listed = |own: PathBuf| real_paths.contains(&own);
    !real_paths.is_empty() && item.source.canonicalize().is_ok_and(is_listed)
}
