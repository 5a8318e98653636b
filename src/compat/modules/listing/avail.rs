//! `avail` and `spider`. They differ only in that `spider` adds the trees that modules open.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use super::contents::{Contents, all_entries, gather};
use super::elements::Elements;
use super::item::{Item, Kind};
use super::pattern::{self, Extent, Pattern};
use super::request::ListingRequest;
use super::scan::Scan;
use super::select::{Selection, Selector};
use super::sheet::Sheet;
use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::index::{Depth, Hidden, Index};
use crate::name::VersionOrder;
use crate::ops::context::Context;
use crate::ops::search::fresh::with_index;
use crate::state::Loaded;

/// Lists the modules on MODULEPATH. If none matches, the text is empty.
pub fn avail(cx: &Context, request: &ListingRequest) -> Result<String> {
    listing(cx, request, "avail", Depth::Names)
}

/// Lists the modules on MODULEPATH, and those in the trees that any module opens.
pub fn spider(cx: &Context, request: &ListingRequest) -> Result<String> {
    listing(cx, request, "spider", Depth::Everything)
}

fn listing(cx: &Context, request: &ListingRequest, command: &str, depth: Depth) -> Result<String> {
    let settings = cx.settings();
    let elements = Elements::of(command, request, &settings.older)?;
    let patterns = pattern::parse(request.words, Extent::of_search(settings), cx.catalog())?;
    let in_depth = format!("MODULES_{}_INDEPTH", command.to_uppercase());
    let selector = Selector {
        hidden: if elements.has("hidden") {
            Hidden::Include
        } else {
            request.hidden
        },
        versions: request.versions,
        is_in_depth: !settings.older.is_off(&in_depth),
        lists_symbols: elements.has("indesym"),
        has_implicit_defaults: settings.dialect.implicit_defaults,
    };
    let loaded = cx.state().map(|state| state.active).unwrap_or_default();

    with_index(cx, depth, |index| {
        let find = |index: &Index| -> Result<_> {
            let lister = Lister {
                catalog: cx.catalog(),
                index,
                loaded: &loaded,
                elements: &elements,
                patterns: &patterns,
                selector,
            };
            let sections = gather(cx, index, all_entries(index), selector.hidden)?.into_iter();
            Ok(sections.map(|it| (lister.items(&it), it)).collect())
        };
        let mut sections: Vec<(Vec<Item>, Contents)> = find(index)?;
        // Before the answer is "nothing", every file is checked.
        if sections.iter().all(|(items, _)| items.is_empty()) {
            index.refresh_all();
            sections = find(index)?;
        }
        Ok(lay_out(cx, request, &elements, sections))
    })
}

fn lay_out(
    cx: &Context,
    request: &ListingRequest,
    elements: &Elements,
    sections: Vec<(Vec<Item>, Contents)>,
) -> String {
    let mut sheet = Sheet::new(request, elements, cx.settings(), "Package/Alias");
    if elements.has("modulepath") {
        for (items, contents) in &sections {
            sheet.tree(&contents.heading, &contents.via, items);
        }
    } else {
        let mut items: Vec<Item> = sections.into_iter().flat_map(|(items, _)| items).collect();
        let mut names = HashSet::new();
        items.retain(|item| names.insert(item.name.clone()));
        sort(&mut items);
        sheet.list(None, &items);
    }
    sheet.finish()
}

fn sort(items: &mut [Item]) {
    items.sort_by(|one, other| VersionOrder::Dictionary.compare(&one.name, &other.name));
}

/// Turns a section into the entries of a listing.
struct Lister<'a> {
    catalog: &'a Catalog,
    index: &'a Index<'a>,
    loaded: &'a [Rc<Loaded>],
    elements: &'a Elements,
    patterns: &'a [Pattern],
    selector: Selector,
}

impl Lister<'_> {
    fn items(&self, contents: &Contents) -> Vec<Item> {
        let item = |at: usize| contents.members[at].item(self.catalog, self.index, self.loaded);
        let mut scans = Scans::default();
        let mut selection = Selection::default();
        for pattern in self.patterns {
            let mut is_wanted = |at| {
                let meets = |scan: &Scan| scan.meets(pattern, &item(at).tags);
                !pattern.looks_inside() || scans.of(self, contents, at).is_some_and(meets)
            };
            self.selector
                .pick(contents, pattern, &mut is_wanted, &mut selection);
        }

        let asks_for_variants = self.patterns.iter().any(|it| !it.variants.is_empty());
        let shows_variants = self.elements.has("variant")
            || (self.elements.has("variantifspec") && asks_for_variants);
        let mut items = Vec::with_capacity(selection.members.len());
        for &at in &selection.members {
            let mut item = item(at);
            if shows_variants && let Some(scan) = scans.of(self, contents, at) {
                item.label = scan.label(self.catalog);
            }
            items.push(item);
        }
        let member_count = items.len();
        if self.elements.has("provided-alias") {
            items.extend(self.provided_aliases(contents, &mut scans));
        }
        if !self.selector.is_in_depth
            || (self.elements.has("dirwsym") && !self.selector.lists_symbols)
        {
            let directories = selection.directories.iter();
            items.extend(directories.map(|name| Item::new(name, Kind::Directory)));
        }
        let symbols = selection.symbols.iter();
        items.extend(symbols.map(|name| Item::new(name, Kind::Symbol)));
        if items.len() > member_count {
            sort(&mut items);
        }

        if !self.elements.has("alias") && !self.elements.has("provided-alias") {
            items.retain(|item| !matches!(item.kind, Kind::Alias(_)));
        }
        for item in &mut items {
            item.symbols = contents
                .symbols
                .get(&item.name)
                .cloned()
                .unwrap_or_default();
        }
        items
    }

    /// The matching names that modules give themselves with `provide` and `family`.
    fn provided_aliases(&self, contents: &Contents, scans: &mut Scans) -> Vec<Item> {
        let mut targets = BTreeMap::new();
        for (at, member) in contents.members.iter().enumerate() {
            let scan = scans.of(self, contents, at);
            for name in scan.map(Scan::provided_names).unwrap_or_default() {
                let is_asked = self.patterns.iter().any(|pattern| pattern.matches(name));
                if is_asked && member.standing.hiding.is_none() {
                    targets.insert(name.to_owned(), member.name.clone());
                }
            }
        }
        let alias = |(name, target): (String, String)| Item::new(&name, Kind::Alias(target));
        targets.into_iter().map(alias).collect()
    }
}

/// The files of one section that have been evaluated, by their members' positions.
#[derive(Default)]
struct Scans(BTreeMap<usize, Option<Scan>>);

impl Scans {
    fn of(&mut self, lister: &Lister, contents: &Contents, at: usize) -> Option<&Scan> {
        let scan = || {
            Some(Scan::of(
                lister.catalog,
                &contents.members[at].file(lister.index)?,
            ))
        };
        self.0.entry(at).or_insert_with(scan).as_ref()
    }
}
