//! `avail` and `is-avail`.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::json;

use super::Context;
use super::args::requests;
use super::layout::{FAINT, HEADING, LOADED, PLAIN, Page, STRONG, matches};
use crate::catalog::{Listed, Tree};
use crate::diagnostic::Result;
use crate::modulefile::ModuleFile;
use crate::name::Request;

struct Section {
    tree: Rc<Tree>,
    modules: Vec<Row>,
    aliases: Vec<(String, Request)>,
}

struct Row {
    file: Rc<ModuleFile>,
    /// The name alone loads this file.
    default: bool,
    /// Its name has other versions.
    has_rivals: bool,
    loaded: bool,
    hidden: bool,
}

pub fn run(cx: &Context, patterns: &[String]) -> Result<bool> {
    let sections = sections(cx, patterns)?;
    if cx.options.json {
        return cx.console.json(&as_json(&sections));
    }
    let mut page = cx.console.page();
    for section in sections.iter().filter(|section| section.modules.len() + section.aliases.len() > 0) {
        if cx.options.terse { terse(&mut page, section) } else { table(&mut page, section) }
    }
    let rows = || sections.iter().flat_map(|section| &section.modules);
    let legend: Vec<_> =
        MARKS.iter().filter(|(_, _, has)| rows().any(has)).map(|(mark, what, _)| format!("{mark}: {what}")).collect();
    if page.is_empty() && !cx.options.terse {
        cx.console.note(&match patterns {
            [] => "no modules on MODULEPATH".to_owned(),
            _ => format!("no module matches; `module spider {}` also looks behind other modules", patterns.join(" ")),
        });
    } else if page.has_width() && !cx.options.terse && !legend.is_empty() {
        page.gap().line(FAINT, &legend.join("   "));
    }
    cx.show_listing("avail", page)
}

fn sections(cx: &Context, patterns: &[String]) -> Result<Vec<Section>> {
    let loaded = cx.state()?.0.active;
    let mut defaults = HashMap::new();
    let mut row = |Listed { file, hidden }| {
        let default =
            defaults.entry(file.id.name().to_owned()).or_insert_with_key(|name| cx.catalog.default_among_several(name));
        Row {
            default: default.as_ref().map_or(!hidden, |default| default.path == file.path),
            has_rivals: default.is_some(),
            loaded: loaded.iter().any(|module| module.id == file.id && module.file == file.path),
            hidden,
            file,
        }
    };
    let section = |tree: &Rc<Tree>| {
        let listed = cx.catalog.modules_in(tree, cx.options.show_hidden).into_iter();
        let rows = listed.filter(|listed| matches(patterns, listed.file.id.full())).map(&mut row);
        let aliases =
            cx.catalog.aliases_in(tree).into_iter().filter(|(name, _)| !cx.options.default && matches(patterns, name));
        Section {
            tree: tree.clone(),
            modules: rows.filter(|row| row.default || !cx.options.default).collect(),
            aliases: aliases.collect(),
        }
    };
    Ok(cx.catalog.trees().iter().map(section).collect())
}

type Mark = (&'static str, &'static str, fn(&Row) -> bool);

const MARKS: [Mark; 3] = [
    ("L", "loaded", |row| row.loaded),
    ("D", "default", |row| row.default && row.has_rivals),
    ("H", "hidden", |row| row.hidden),
];

fn table(page: &mut Page, section: &Section) {
    let cell = |row: &Row| {
        let marks: Vec<_> = MARKS.iter().filter(|(_, _, has)| has(row)).map(|(mark, ..)| *mark).collect();
        match marks[..] {
            [] => (PLAIN, row.file.id.to_string()),
            _ => (
                if row.loaded {
                    LOADED
                } else if row.hidden {
                    FAINT
                } else {
                    STRONG
                },
                format!("{} ({})", row.file.id, marks.join(",")),
            ),
        }
    };
    let aliases: Vec<_> = section.aliases.iter().map(|(name, target)| (FAINT, format!("{name} -> {target}"))).collect();
    page.gap().line(HEADING, &format!("{}:", section.tree.root.display()));
    page.columns(&section.modules.iter().map(cell).collect::<Vec<_>>()).columns(&aliases);
}

/// As Lmod prints it: the tree, then each name before its versions.
fn terse(page: &mut Page, section: &Section) {
    page.line(PLAIN, &format!("{}:", section.tree.root.display()));
    for rows in section.modules.chunk_by(|a, b| a.file.id.same_name(&b.file.id)) {
        if rows.iter().any(|row| row.file.id.version().is_some()) {
            page.put(PLAIN, rows[0].file.id.name()).line(PLAIN, "/");
        }
        rows.iter().for_each(|row| _ = page.line(PLAIN, row.file.id.full()));
    }
    section.aliases.iter().for_each(|(name, target)| _ = page.line(PLAIN, &format!("{name}(@{target})")));
}

fn as_json(sections: &[Section]) -> serde_json::Value {
    let (mut modules, mut aliases) = (Vec::new(), Vec::new());
    for section in sections {
        let tree = section.tree.root.to_string_lossy();
        modules.extend(section.modules.iter().map(|row| {
            json!({
                "module": row.file.id.full(),
                "name": row.file.id.name(),
                "version": row.file.id.version(),
                "file": row.file.path.to_string_lossy(),
                "tree": tree,
                "default": row.default,
                "loaded": row.loaded,
                "hidden": row.hidden,
            })
        }));
        aliases.extend(
            section.aliases.iter().map(|(name, to)| json!({ "alias": name, "target": to.text(), "tree": tree })),
        );
    }
    json!({ "modules": modules, "aliases": aliases })
}

pub fn is_avail(cx: &Context, modules: &[String]) -> Result<bool> {
    let is_there = |request: &Request| {
        Ok(cx.catalog.meaning_anywhere(request)?.best().is_some_and(|file| cx.catalog.forbidden(file).is_none()))
    };
    let answers: Vec<_> = requests(modules)?.iter().map(is_there).collect::<Result<_>>()?;
    Ok(!answers.is_empty() && cx.verdict(&answers))
}
