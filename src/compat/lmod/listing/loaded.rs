//! The loaded modules that `list` starts from, once `--brief` and the site's hook have had their say.

use super::hooks::{call, returned_or_left};
use crate::config::Manners;
use crate::diagnostic::Result;
use crate::lang::Data;
use crate::modulefile::{Ban, Hiding};
use crate::ops::context::Context;
use crate::ops::list::{ListReport, LoadedModule, list};
use crate::ops::search::patterns::{Patterns, Syntax};

/// All the loaded and inactive modules, before any pattern is applied.
pub fn loaded_modules(cx: &Context) -> Result<ListReport> {
    let mut report = list(cx, &Patterns::new(&[], Syntax::Substring)?)?;
    if cx.settings().typed.is_set("brief") {
        report.loaded.retain(|module| !module.automatic);
    }
    if cx.manners() == Manners::Lmod {
        report.find_aliases(cx);
    }
    if let Some(chosen) = chosen_by_hook(cx, &report.loaded) {
        report.loaded = chosen;
    }
    Ok(report)
}

/// `listHook` may drop modules, put them in another order, and change the names that are shown.
fn chosen_by_hook(cx: &Context, loaded: &[LoadedModule]) -> Option<Vec<LoadedModule>> {
    cx.catalog().languages().site_package()?;
    let records = loaded.iter().zip(1..);
    let records = Data::list(records.map(|(module, place)| record(module, place)));
    let answer = call(cx, "listHook", &[records])?;

    let mut chosen = Vec::new();
    for record in returned_or_left(&answer, 0).items() {
        let name = record.field("sn").text();
        let is_named = |module: &&LoadedModule| Some(&module.name) == name.as_ref();
        if let Some(mut module) = loaded.iter().find(is_named).cloned() {
            module.module = record.field("fullName").text().unwrap_or(module.module);
            chosen.push(module);
        }
    }
    Some(chosen)
}

/// A module as Lmod describes it to the hook.
fn record(module: &LoadedModule, place: i64) -> Data {
    let full_name = || Data::from(module.module.as_str());
    let alias = module.alias.as_deref();
    let kind = module.standing.hiding.map(|hiding| match hiding {
        Hiding::Soft => "soft",
        Hiding::Plain | Hiding::Hard => "hidden",
    });
    let is_hidden_when_loaded = module.standing.is_hidden_when_loaded.then_some(true);
    let hiding = [
        ("kind", kind.into()),
        ("hidden_loaded", is_hidden_when_loaded.into()),
    ];
    let ban = module.standing.ban.map(|ban| match ban {
        Ban::Coming => "nearly",
        Ban::InForce => "forbid",
    });
    Data::table([
        ("sn", module.name.as_str().into()),
        ("fullName", full_name()),
        ("name", full_name()),
        ("displayName", full_name()),
        ("userName", module.asked.text().into()),
        ("origUserName", alias.map_or(Data::Truth(false), Data::from)),
        ("fn", module.file.as_str().into()),
        ("loadOrder", place.into()),
        ("stackDepth", i64::from(module.automatic).into()),
        ("moduleKindT", Data::table(hiding)),
        ("forbiddenT", Data::table([("forbiddenState", ban.into())])),
    ])
}
