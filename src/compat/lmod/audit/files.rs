//! The audit of the site's other files: notices, messages, properties and the first MODULEPATH.

use std::path::Path;

use crate::compat::lmod::lmodrc::{self, Lmodrc};
use crate::compat::lmod::messages::AROUND_NOTICES;
use crate::compat::lmod::messages::admin_list::AdminList;
use crate::compat::lmod::messages::keys::KEYS;
use crate::compat::lmod::messages::site_file::SiteFile;
use crate::diagnostic::Result;
use crate::lang::LuaPattern;
use crate::ops::audit::{Item, Kind};
use crate::ops::context::Context;

/// The list of trees that Lmod's profile reads, unless LMOD_MODULEPATH_INIT names another.
const USUAL_MODULESPATH: &str = "/etc/lmod/.modulespath";

/// The keys of all Lmod's own texts. Any other key is for the site's own messages.
const LMODS_KEYS: &str = include_str!("../messages/all-keys.txt");

/// An item for each file, and for each part of one that has no effect.
pub(super) fn examine(cx: &Context) -> Vec<Item> {
    let examinations = [admin_list(cx), site_messages(cx), properties(cx)];
    let or_its_fault = |found: Result<_>| found.unwrap_or_else(|fault| vec![Item::fault(&fault)]);
    let mut items: Vec<Item> = examinations.into_iter().flat_map(or_its_fault).collect();

    let named = cx.settings().older.path("LMOD_MODULEPATH_INIT");
    let modulespath = named.unwrap_or(Path::new(USUAL_MODULESPATH));
    if modulespath.exists() {
        items.push(Item::file("the trees of a login", modulespath));
    }
    items
}

fn admin_list(cx: &Context) -> Result<Vec<Item>> {
    let Some(list) = AdminList::read(&cx.settings().older)? else {
        return Ok(Vec::new());
    };
    let mut items = vec![Item::file("notices of modules", &list.path)];
    for entry in &list.entries {
        for pattern in entry
            .patterns
            .iter()
            .filter(|pattern| is_malformed(pattern))
        {
            let item = Item::new(Kind::Message, pattern).at(&list.path, Some(entry.line));
            items.push(item.not_honoured("this is no Lua pattern; put % before a [ or a ("));
        }
    }
    for &line in &list.stray_lines {
        let item = Item::new(Kind::Message, "a line outside any notice").at(&list.path, Some(line));
        items.push(item.unneeded("Lmod passes over it too; a blank line ends a notice"));
    }
    Ok(items)
}

/// Lua notices a fault only when a text leads it that far, as the pattern's own text tends to.
fn is_malformed(pattern: &str) -> bool {
    LuaPattern::new(pattern).is_ok_and(|compiled| {
        compiled.is_found_in(&pattern.replace('%', ""));
        compiled.fault().is_some()
    })
}

fn site_messages(cx: &Context) -> Result<Vec<Item>> {
    let Some(path) = SiteFile::path(cx).filter(|path| path.exists()) else {
        return Ok(Vec::new());
    };
    let mut items = vec![Item::file("site messages", path)];
    for key in SiteFile::read(cx)?.keys() {
        let item = Item::new(Kind::Message, key).at(path, None);
        let is_lmods = LMODS_KEYS.split_whitespace().any(|known| known == key);
        if is_lmods && !KEYS.contains(&key) && !AROUND_NOTICES.contains(&key) {
            items.push(item.not_honoured("rmod shows its own words there; take the key out"));
        } else {
            items.push(item);
        }
    }
    Ok(items)
}

fn properties(cx: &Context) -> Result<Vec<Item>> {
    let caches = Lmodrc::read(cx)?.caches;
    let files = lmodrc::existing_files(cx.catalog());
    let mut items: Vec<Item> = files
        .iter()
        .map(|file| Item::file("properties", &file.path))
        .collect();
    for cache in caches {
        let item = Item::file("Lmod's cache", &cache.directory);
        items.push(item.unneeded("rmod has its own index; `shared_index` gives all users one"));
    }
    Ok(items)
}
