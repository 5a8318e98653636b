//! `tree`: the dependencies of the loaded modules, or those that a load would bring.

use std::collections::{HashMap, HashSet};

use serde_json::json;

use super::Context;
use super::args::requests;
use super::layout::{FAINT, PLAIN, Page, STRONG};
use crate::diagnostic::Result;
use crate::engine::Session;
use crate::name::ModuleId;

type Graph<'a> = HashMap<&'a ModuleId, Vec<&'a ModuleId>>;

pub fn run(cx: &Context, modules: &[String], dot: bool) -> Result<bool> {
    let (state, strangers) = cx.state()?;
    // What is loaded guides the versions, but never stands in the way.
    let mut session = Session::open(cx.catalog, state, true);
    session.take_over(strangers);
    session.load(&requests(modules)?)?;
    let roots: Vec<_> = match modules {
        [] => session
            .active()
            .iter()
            .filter(|module| !module.automatic)
            .map(|module| &module.id)
            .collect(),
        _ => session.named().iter().collect(),
    };
    let graph: Graph = (session.active().iter())
        .map(|module| {
            (
                &module.id,
                module
                    .edges
                    .iter()
                    .filter_map(|edge| edge.target.as_ref())
                    .collect(),
            )
        })
        .collect();
    let rows = rows(&graph, &roots);
    let nodes = || {
        rows.iter()
            .filter(|row| !row.repeated)
            .map(|row| (row.id, graph.get(row.id).map_or(&[][..], |to| to)))
    };

    let mut page = cx.console.page();
    if cx.options.json {
        let names = |ids: &[&ModuleId]| ids.iter().map(ToString::to_string).collect::<Vec<_>>();
        let modules: Vec<_> = nodes()
            .map(|(id, to)| json!({ "module": id.full(), "depends": names(to) }))
            .collect();
        return cx
            .console
            .json(&json!({ "roots": names(&roots), "modules": modules }));
    } else if dot {
        let quoted = |id: &ModuleId| {
            format!(
                "\"{}\"",
                id.full().replace('\\', "\\\\").replace('"', "\\\"")
            )
        };
        page.line(PLAIN, "digraph modules {")
            .line(PLAIN, "  node [shape=box];");
        for (id, targets) in nodes() {
            page.line(PLAIN, &format!("  {};", quoted(id)));
            targets.iter().for_each(|to| {
                _ = page.line(PLAIN, &format!("  {} -> {};", quoted(id), quoted(to)))
            });
        }
        page.line(PLAIN, "}");
    } else if cx.options.terse {
        nodes().for_each(|(id, _)| _ = page.line(PLAIN, id.full()));
    } else {
        draw(&mut page, &graph, &rows);
    }
    cx.console.show(page)
}

struct Row<'a> {
    id: &'a ModuleId,
    depth: usize,
    is_last: bool,
    repeated: bool,
}

/// Depth first, going into each module only once.
fn rows<'a>(graph: &Graph<'a>, roots: &[&'a ModuleId]) -> Vec<Row<'a>> {
    let (mut rows, mut seen) = (Vec::new(), HashSet::new());
    let mut waiting: Vec<_> = roots.iter().rev().map(|id| (*id, 0, true)).collect();
    while let Some((id, depth, is_last)) = waiting.pop() {
        let repeated = !seen.insert(id);
        rows.push(Row {
            id,
            depth,
            is_last,
            repeated,
        });
        let below = graph.get(id).filter(|_| !repeated).into_iter().flatten();
        waiting.extend(
            below
                .rev()
                .enumerate()
                .map(|(index, next)| (*next, depth + 1, index == 0)),
        );
    }
    rows
}

fn draw(page: &mut Page, graph: &Graph, rows: &[Row]) {
    if rows.is_empty() {
        page.line(PLAIN, "No modules loaded");
    }
    let mut rails: Vec<&str> = Vec::new();
    for row in rows {
        rails.truncate(row.depth.saturating_sub(1));
        if row.depth > 0 {
            page.put(FAINT, &rails.concat()).put(
                FAINT,
                if row.is_last {
                    "└── "
                } else {
                    "├── "
                },
            );
            rails.push(if row.is_last { "    " } else { "│   " });
        }
        let is_cut = row.repeated && graph.get(row.id).is_some_and(|below| !below.is_empty());
        page.put(if row.depth == 0 { STRONG } else { PLAIN }, row.id.full());
        page.line(FAINT, if is_cut { " (see above)" } else { "" });
    }
}
