//! `save`, `restore`, `savelist`, `describe` and `disable`.

use serde_json::json;

use super::Context;
use super::layout::{HEADING, PLAIN, STRONG};
use crate::collection::{self, Collection, Member};
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::engine::{Session, Wanted};
use crate::env::Value;

const DEFAULT: &str = "default";
/// In Lmod, restoring this is `reset`.
const SYSTEM: &str = "system";

pub fn save(cx: &Context, name: Option<&str>) -> Result<bool> {
    let name = name.unwrap_or(DEFAULT);
    if name == SYSTEM {
        return Err(Diagnostic::refused(
            "`system` stands for the site's default modules, and cannot be saved",
        ));
    }
    let collection = Collection::of(&cx.state()?.0, cx.catalog.env())?;
    let has_modules = |saved: Collection| !saved.modules.is_empty();
    if collection.modules.is_empty() && !cx.options.force && read(cx, name).is_ok_and(has_modules) {
        let hint = format!("module --force save {name}");
        return Err(Diagnostic::refused(format!(
            "no modules are loaded, so this would empty the collection {name}"
        ))
        .hint(hint));
    }
    let is_known = collection::names(cx.catalog.env())
        .iter()
        .any(|known| known == name);
    collection.save(cx.catalog.env(), name)?;
    cx.note(&format!(
        "the loaded modules are saved as {name}{}",
        if is_known {
            ", in place of the earlier ones"
        } else {
            ""
        }
    ));
    Ok(true)
}

/// With no name and no default collection, the site's default modules are loaded.
pub fn restore(cx: &Context, session: &mut Session, name: Option<&str>) -> Result<()> {
    let collection = match read(cx, name.unwrap_or(DEFAULT)) {
        _ if name == Some(SYSTEM) => return session.reset(),
        Err(error) if error.category == Category::Missing && name.is_none() => {
            return session.reset();
        }
        Err(error) if name.is_some_and(|name| name.ends_with(".lock")) => {
            return Err(error.hint(format!(
                "for a lock: module restore --lock {}",
                name.unwrap_or_default()
            )));
        }
        collection => collection?,
    };
    let wanted = |member: &Member| {
        let module = if cx.catalog.settings().pin_versions {
            &member.module
        } else {
            &member.asked
        };
        Ok(Wanted {
            module: module.parse()?,
            asked: member.asked.parse()?,
            automatic: member.automatic,
        })
    };
    let list: Vec<_> = collection
        .modules
        .iter()
        .map(wanted)
        .collect::<Result<_, String>>()
        .map_err(Diagnostic::fault)?;
    let modulepath = collection
        .modulepath
        .map(|trees| Value::from(trees.join(":")));
    let restored = session.restore(modulepath.as_ref(), &list);
    restored
        .map_err(|error| error.chain([format!("in the collection {}", name.unwrap_or(DEFAULT))]))
}

fn read(cx: &Context, name: &str) -> Result<Collection> {
    Collection::read(cx.catalog.env(), name, cx.catalog.languages())
}

pub fn list(cx: &Context) -> Result<bool> {
    let (names, mut page) = (collection::names(cx.catalog.env()), cx.console.page());
    match (cx.options.json, cx.options.terse) {
        (true, _) => return cx.console.json(&json!({ "collections": names })),
        (_, true) => names.iter().for_each(|name| _ = page.line(PLAIN, name)),
        _ if names.is_empty() => _ = page.line(PLAIN, "No collections"),
        _ => {
            _ = page.line(HEADING, "Collections:").columns(
                &names
                    .into_iter()
                    .map(|name| (PLAIN, name))
                    .collect::<Vec<_>>(),
            )
        }
    }
    cx.console.show(page)
}

pub fn describe(cx: &Context, name: Option<&str>) -> Result<bool> {
    let name = name.unwrap_or(DEFAULT);
    let (collection, mut page) = (read(cx, name)?, cx.console.page());
    let cell = |member: &Member| {
        (
            if member.automatic { PLAIN } else { STRONG },
            member.module.clone(),
        )
    };
    match (cx.options.json, cx.options.terse) {
        (true, _) => {
            return cx.console.json(
                &json!({ "modulepath": collection.modulepath, "modules": collection.modules }),
            );
        }
        (_, true) => collection
            .modules
            .iter()
            .for_each(|member| _ = page.line(PLAIN, &member.module)),
        _ => {
            _ = page
                .line(HEADING, &format!("{name}:"))
                .columns(&collection.modules.iter().map(cell).collect::<Vec<_>>())
        }
    }
    cx.console.show(page)
}

pub fn disable(cx: &Context, name: &str) -> Result<bool> {
    for kept in collection::disable(cx.catalog.env(), name)? {
        cx.console.note(&format!(
            "{name} is disabled, and kept as {}",
            kept.display()
        ));
    }
    Ok(true)
}
