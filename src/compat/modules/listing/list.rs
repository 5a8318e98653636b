//! `list`: the loaded modules, in the order in which they were loaded.

use super::elements::Elements;
use super::item::{Item, Kind, sort_words, split, tags_of_loaded};
use super::pattern::{self, Extent, Pattern};
use super::request::{Form, ListingRequest};
use super::sheet::Sheet;
use super::symbols::OtherNames;
use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::index::Hidden;
use crate::modulefile::Ban;
use crate::name::{Variant, directories_above};
use crate::ops::context::Context;
use crate::state::Loaded;

/// Lists the loaded modules that match.
pub fn list(cx: &Context, request: &ListingRequest) -> Result<String> {
    let settings = cx.settings();
    let elements = Elements::of("list", request, &settings.older)?;
    let patterns = pattern::parse(request.words, Extent::of_search(settings), cx.catalog())?;
    let mut loaded = cx.state()?.active;
    if request.hidden == Hidden::Omit && !elements.has("hidden") {
        loaded.retain(|module| !is_hidden(cx, module));
    }
    let has_patterns = !request.words.is_empty();
    // The terse form has only names, so it reads no file.
    let reads_rules = has_patterns
        || ["sym", "indesym", "alias"]
            .iter()
            .any(|it| elements.has(it));

    let mut items = Vec::new();
    for module in &loaded {
        let mut own = item(cx, module, &elements, request.form);
        let mut others = Vec::new();
        if reads_rules {
            others = other_names(cx.catalog(), module, &mut own);
        }
        let is_shown = |other: &Item| match other.kind {
            Kind::Symbol => elements.has("indesym"),
            _ => elements.has("alias"),
        };
        let (shown, unshown): (Vec<_>, Vec<_>) = others.into_iter().partition(is_shown);
        let is_asked = |item: &Item| patterns.iter().any(|it| matches(it, &item.name, module));
        items.extend(shown.into_iter().filter(is_asked));
        if is_asked(&own) || unshown.iter().any(is_asked) {
            items.push(own);
        }
    }

    let has_heading = elements.has("header") && request.form != Form::Json;
    let matching = if has_patterns { "Matching " } else { "" };
    if items.is_empty() && has_heading {
        let matching = if loaded.is_empty() { "" } else { matching };
        return Ok(format!("No {matching}Modulefiles Currently Loaded.\n"));
    }
    let heading = format!("Currently Loaded {matching}Modulefiles");
    let mut sheet = Sheet::new(request, &elements, settings, "Package");
    sheet.list(has_heading.then_some(&heading), &items);
    Ok(sheet.finish())
}

fn is_hidden(cx: &Context, module: &Loaded) -> bool {
    let hides_automatic = cx.settings().older.is_on("MODULES_HIDE_AUTO_LOADED");
    let is_tagged = module.ties.tags.iter().any(|tag| tag == "hidden-loaded");
    module.standing.is_hidden_when_loaded || is_tagged || (module.automatic && hides_automatic)
}

fn matches(pattern: &Pattern, name: &str, module: &Loaded) -> bool {
    let has = |wanted: &Variant| {
        let own = module.variants.get(&wanted.name);
        own.is_some_and(|own| wanted.value.split(',').any(|value| value == own.value))
    };
    pattern.matches_all_of(name) && pattern.variants.iter().all(has)
}

fn item(cx: &Context, module: &Loaded, elements: &Elements, form: Form) -> Item {
    let mut item = Item::new(module.listed_name(), Kind::File(module.file.clone()));
    item.variants = Some(module.variants.clone());
    if let Some(syntax) = &cx.settings().dialect.variants
        && elements.has("variant")
    {
        item.label = syntax.label(&module.variants);
    }
    if elements.has("tag") && form != Form::Long {
        item.tags = tags_of_loaded(module);
        item.tags.extend(cx.catalog().tags(&module.modulefile()));
        if is_hidden(cx, module) {
            item.tags.push("hidden-loaded".into());
        }
        if module.standing.ban == Some(Ban::Coming) {
            item.tags.push("nearly-forbidden".into());
        }
        sort_words(&mut item.tags);
    }
    item
}

/// Gives the module's entry its symbolic versions, and returns an entry for each of its other names.
fn other_names(catalog: &Catalog, module: &Loaded, own: &mut Item) -> Vec<Item> {
    let full = module.id.full();
    let mut names = OtherNames::outside_trees(catalog);
    if let Some(root) = catalog.tree_holding(&module.file) {
        let directories: Vec<&str> = directories_above(full).chain([""]).collect();
        let places = catalog.rules_in(&catalog.tree(&root), &directories);
        names.extend(&OtherNames::in_tree(catalog, &places));
    }
    own.symbols = (names.symbols_by_target(catalog, Hidden::Omit).remove(full)).unwrap_or_default();

    let (directory, _) = split(full);
    let symbol = |word: &String| Item::new(&format!("{directory}/{word}"), Kind::Symbol);
    let mut others: Vec<Item> = own.symbols.iter().map(symbol).collect();
    for (alias, target) in &names.aliases {
        if names.behind_symbols(target) == full {
            others.push(Item::new(alias, Kind::Alias(full.to_owned())));
        }
    }
    for name in &module.ties.provides {
        others.push(Item::new(name, Kind::Alias(full.to_owned())));
    }
    others
}
