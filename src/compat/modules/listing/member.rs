//! A module or an alias in one section of a listing, and the tags that it has.

use std::path::PathBuf;
use std::rc::Rc;

use super::item::{Item, Kind, sort_words, tags_of_loaded};
use crate::catalog::Catalog;
use crate::index::{Entry, Index};
use crate::modulefile::{Ban, Hiding, ModuleFile, Standing};
use crate::name::ModuleId;
use crate::state::Loaded;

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
