//! `avail`, `overview` and `is-avail`: the modules that can be loaded now. No file is evaluated for these.

use std::collections::HashMap;

use serde_json::json;

use super::Context;
use super::args::requests;
use super::layout::{FAINT, HEADING, LOADED, PLAIN, Page, STRONG};
use super::search::{Patterns, identify, list_tersely, with_survey};
use crate::diagnostic::Result;
use crate::index::{Effort, Entry, Survey};
use crate::name::Request;

struct Row<'a> {
    entry: &'a Entry,
    /// The name alone loads this file.
    default: bool,
    /// Its name has other versions.
    has_rivals: bool,
    loaded: bool,
}

type Mark = (&'static str, &'static str, fn(&Row) -> bool);

const MARKS: [Mark; 3] = [
    ("L", "loaded", |row| row.loaded),
    ("D", "default", |row| row.default && row.has_rivals),
    ("H", "hidden", |row| row.entry.hidden),
];

pub fn run(cx: &Context, typed: &[String]) -> Result<bool> {
    let patterns = Patterns::new(cx, typed)?;
    with_survey(cx, Effort::Names, |survey| {
        let mut found = find(cx, survey, &patterns);
        if cx.options.default {
            found = rows(cx, survey, &found)?
                .into_iter()
                .filter(|row| row.default)
                .map(|row| row.entry.clone())
                .collect();
        }
        let mut aliases: Vec<_> = (0..cx.catalog.trees().len())
            .map(|index| survey.aliases(index))
            .collect();
        aliases.iter_mut().for_each(|aliases| {
            aliases.retain(|(name, _)| !cx.options.default && patterns.matches_module(name))
        });
        if cx.options.json {
            return cx
                .console
                .json(&as_json(cx, survey, &rows(cx, survey, &found)?, &aliases));
        }

        let mut page = cx.console.page();
        let rows = if cx.options.terse {
            Vec::new()
        } else {
            rows(cx, survey, &found)?
        };
        for (index, (tree, aliases)) in cx.catalog.trees().iter().zip(&aliases).enumerate() {
            let range = found.partition_point(|entry| entry.tree_index() < index)
                ..found.partition_point(|entry| entry.tree_index() <= index);
            let heading = format!("{}:", tree.root.display());
            match range.len() + aliases.len() {
                0 => {}
                // As Lmod prints it: the tree, then each name before its versions.
                _ if cx.options.terse => {
                    list_tersely(page.line(PLAIN, &heading), &found[range], true);
                    aliases.iter().for_each(|(name, target)| {
                        _ = page.line(PLAIN, &format!("{name}(@{target})"))
                    });
                }
                _ => {
                    let label = cx
                        .catalog
                        .settings()
                        .labels
                        .get(&tree.root)
                        .map(|label| format!("{label}:"));
                    table(
                        page.gap().line(HEADING, &label.unwrap_or(heading)),
                        &rows[range],
                        aliases,
                    )
                }
            }
        }
        let used = MARKS.iter().filter(|(_, _, has)| rows.iter().any(has));
        let legend: Vec<_> = used
            .map(|(mark, what, _)| format!("{mark}: {what}"))
            .collect();
        if page.is_empty() && !cx.options.terse {
            note_nothing(cx, &patterns);
        } else if page.has_width() && !legend.is_empty() {
            page.gap().line(FAINT, &legend.join("   "));
        }
        cx.show_listing("avail", page)
    })
}

fn find(cx: &Context, survey: &mut Survey, patterns: &Patterns) -> Vec<Entry> {
    let find = |survey: &Survey| {
        survey.entries(cx.options.show_hidden, |full, _| {
            patterns.matches_module(full)
        })
    };
    Some(find(survey))
        .filter(|found| !found.is_empty())
        .unwrap_or_else(|| {
            survey.check_all();
            find(survey)
        })
}

fn note_nothing(cx: &Context, patterns: &Patterns) {
    cx.console.note(&match &patterns.typed[..] {
        [] => "no modules on MODULEPATH".to_owned(),
        typed => format!(
            "no module matches; `module spider {}` also looks behind other modules",
            typed.join(" ")
        ),
    });
}

fn rows<'a>(cx: &Context, survey: &Survey, found: &'a [Entry]) -> Result<Vec<Row<'a>>> {
    let loaded = cx.state()?.0.active;
    let all = survey.entries(false, |_, _| true);
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    all.iter()
        .for_each(|entry| by_name.entry(entry.name()).or_default().push(entry));
    let mut defaults = HashMap::new();
    let row = |entry: &'a Entry| {
        let versions = by_name.get(entry.name()).map_or(&[][..], Vec::as_slice);
        let is_plain = !entry.is_ruled
            && versions
                .iter()
                .all(|other| other.tree_index() == entry.tree_index());
        let default = match versions {
            [] => false,
            [.., highest] if is_plain || entry.version().is_none() => {
                highest.full() == entry.full()
            }
            _ => {
                let file = defaults
                    .entry(entry.name())
                    .or_insert_with(|| cx.catalog.default_file(entry.name()));
                file.as_ref()
                    .is_some_and(|file| file.path == survey.path(entry))
            }
        };
        let loaded = loaded
            .iter()
            .any(|module| module.id.full() == entry.full() && module.file == survey.path(entry));
        Row {
            entry,
            default,
            has_rivals: versions.len() > 1,
            loaded,
        }
    };
    Ok(found.iter().map(row).collect())
}

fn table(page: &mut Page, rows: &[Row], aliases: &[(String, Request)]) {
    let cell = |row: &Row| {
        let marks: Vec<_> = MARKS
            .iter()
            .filter(|(_, _, has)| has(row))
            .map(|(mark, ..)| *mark)
            .collect();
        let style = if row.loaded {
            LOADED
        } else if row.entry.hidden {
            FAINT
        } else {
            STRONG
        };
        if marks.is_empty() {
            (PLAIN, row.entry.full().to_owned())
        } else {
            (style, format!("{} ({})", row.entry.full(), marks.join(",")))
        }
    };
    let aliases: Vec<_> = aliases
        .iter()
        .map(|(name, target)| (FAINT, format!("{name} -> {target}")))
        .collect();
    page.columns(&rows.iter().map(cell).collect::<Vec<_>>())
        .columns(&aliases);
}

fn as_json(
    cx: &Context,
    survey: &Survey,
    rows: &[Row],
    aliases: &[Vec<(String, Request)>],
) -> serde_json::Value {
    let module = |row: &Row| {
        let mut module = identify(survey, row.entry);
        (module["default"], module["loaded"]) = (row.default.into(), row.loaded.into());
        module
    };
    let trees = cx.catalog.trees();
    let aliases = trees.iter().zip(aliases).flat_map(|(tree, aliases)| {
        aliases.iter().map(
            |(name, target)| json!({ "alias": name, "target": target.text(), "tree": tree.root.to_string_lossy() }),
        )
    });
    json!({ "modules": rows.iter().map(module).collect::<Vec<_>>(), "aliases": aliases.collect::<Vec<_>>() })
}

/// Each name once, with the number of its versions.
pub fn overview(cx: &Context, typed: &[String]) -> Result<bool> {
    let patterns = Patterns::new(cx, typed)?;
    with_survey(cx, Effort::Names, |survey| {
        let found = find(cx, survey, &patterns);
        let (mut page, mut names) = (cx.console.page(), Vec::new());
        for in_tree in found.chunk_by(|a, b| a.tree_index() == b.tree_index()) {
            let tree = survey.tree(&in_tree[0]).to_string_lossy();
            let counts = in_tree
                .chunk_by(|a, b| a.name() == b.name())
                .map(|versions| (versions[0].name(), versions.len()));
            if cx.options.json {
                names.extend(
                    counts.map(
                        |(name, count)| json!({ "name": name, "versions": count, "tree": tree }),
                    ),
                );
            } else if cx.options.terse {
                counts.for_each(|(name, _)| _ = page.line(PLAIN, name));
            } else {
                let cells: Vec<_> = counts
                    .map(|(name, count)| (PLAIN, format!("{name} ({count})")))
                    .collect();
                page.gap()
                    .line(HEADING, &format!("{tree}:"))
                    .columns(&cells);
            }
        }
        if found.is_empty() && !cx.options.json && !cx.options.terse {
            note_nothing(cx, &patterns);
        }
        if cx.options.json {
            cx.console.json(&json!({ "names": names }))
        } else {
            cx.show_listing("overview", page)
        }
    })
}

pub fn is_avail(cx: &Context, modules: &[String]) -> Result<bool> {
    let is_there = |request: &Request| {
        Ok(cx
            .catalog
            .meaning_anywhere(request)?
            .best()
            .is_some_and(|file| cx.catalog.forbidden(file).is_none()))
    };
    let answers: Vec<_> = requests(modules)?
        .iter()
        .map(is_there)
        .collect::<Result<_>>()?;
    Ok(!answers.is_empty() && cx.verdict(&answers))
}
