//! A graph of dependencies, drawn as a tree or written for Graphviz.

use std::collections::{HashMap, HashSet};

use super::page::{FAINT, PLAIN, Page, Render, STRONG};
use crate::ops::tree::TreeReport;

/// One line of the drawing.
struct Row<'a> {
    module: &'a str,
    depth: usize,
    /// It is the last dependency of the module above it.
    is_last: bool,
}

impl Render for TreeReport {
    /// A module's dependencies are drawn only where it first appears.
    fn render(&self, page: &mut Page) {
        if self.roots.is_empty() {
            page.line(PLAIN, "No modules loaded");
        }
        let dependencies: HashMap<&str, &[String]> = self
            .modules
            .iter()
            .map(|node| (node.module.as_str(), node.depends.as_slice()))
            .collect();
        let mut drawn = HashSet::new();
        let mut margin = Vec::new();
        let mut waiting = rows_last_first(&self.roots, 0);
        while let Some(row) = waiting.pop() {
            let below = dependencies.get(row.module).copied().unwrap_or_default();
            draw_row(page, &row, &mut margin);
            if drawn.insert(row.module) || below.is_empty() {
                page.line(PLAIN, "");
                waiting.extend(rows_last_first(below, row.depth + 1));
            } else {
                page.line(FAINT, " (see above)");
            }
        }
    }

    fn render_terse(&self, page: &mut Page) {
        for node in &self.modules {
            page.line(PLAIN, &node.module);
        }
    }
}

fn rows_last_first(modules: &[String], depth: usize) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    for module in modules.iter().rev() {
        let is_last = rows.is_empty();
        rows.push(Row {
            module,
            depth,
            is_last,
        });
    }
    rows
}

/// `margin` holds the lines that run down the left side, one piece for each level.
fn draw_row(page: &mut Page, row: &Row, margin: &mut Vec<&str>) {
    margin.truncate(row.depth.saturating_sub(1));
    if row.depth == 0 {
        page.put(STRONG, row.module);
        return;
    }
    let (branch, below) = if row.is_last {
        ("└── ", "    ")
    } else {
        ("├── ", "│   ")
    };
    page.put(FAINT, &margin.concat());
    page.put(FAINT, branch);
    page.put(PLAIN, row.module);
    margin.push(below);
}

/// The graph in Graphviz's language.
pub struct Dot<'a>(pub &'a TreeReport);

impl Render for Dot<'_> {
    fn render(&self, page: &mut Page) {
        page.line(PLAIN, "digraph modules {");
        page.line(PLAIN, "  node [shape=box];");
        for node in &self.0.modules {
            let from = quote(&node.module);
            page.line(PLAIN, &format!("  {from};"));
            for dependency in &node.depends {
                page.line(PLAIN, &format!("  {from} -> {};", quote(dependency)));
            }
        }
        page.line(PLAIN, "}");
    }
}

fn quote(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
}
