//! The listings of what is on MODULEPATH: `avail`, `overview` and `index status`.

use super::page::{Cell, FAINT, HEADING, LOADED, PLAIN, Page, Render, STRONG};
use crate::index::Entry;
use crate::ops::avail::{Alias, AvailReport, AvailableModule};
use crate::ops::index::StatusReport;
use crate::ops::overview::OverviewReport;
use crate::ops::search::fresh::by_name;
use crate::ops::search::patterns::Patterns;

/// A letter after a module's name, and what it means.
struct Mark {
    letter: &'static str,
    meaning: &'static str,
    applies_to: fn(&AvailableModule) -> bool,
}

const MARKS: [Mark; 3] = [
    Mark {
        letter: "L",
        meaning: "loaded",
        applies_to: |module| module.loaded,
    },
    Mark {
        letter: "D",
        meaning: "default",
        applies_to: |module| module.default && module.has_other_versions,
    },
    Mark {
        letter: "H",
        meaning: "hidden",
        applies_to: |module| module.entry.is_hidden(),
    },
];

impl Render for AvailReport {
    fn render(&self, page: &mut Page) {
        for (tree_index, tree) in self.trees.iter().enumerate() {
            let modules = in_tree(&self.modules, tree_index, |module| {
                module.entry.tree_index()
            });
            let aliases = in_tree(&self.aliases, tree_index, |alias| alias.tree_index);
            if modules.is_empty() && aliases.is_empty() {
                continue;
            }
            match &tree.label {
                Some(label) => page.section(HEADING, &format!("{label}:")),
                None => page.section(HEADING, &format!("{}:", tree.root.display())),
            }
            page.columns(&modules.iter().map(module_cell).collect::<Vec<_>>());
            page.columns(&aliases.iter().map(alias_cell).collect::<Vec<_>>());
        }

        let mut legend = Vec::new();
        for mark in &MARKS {
            if self.modules.iter().any(mark.applies_to) {
                legend.push(format!("{}: {}", mark.letter, mark.meaning));
            }
        }
        if !legend.is_empty() {
            page.legend(&legend.join("   "));
        }
    }
}

/// The terse form, as Lmod prints it: each tree, and in it each name before its versions.
impl Render for AvailReport<Entry> {
    fn render(&self, page: &mut Page) {
        for (tree_index, tree) in self.trees.iter().enumerate() {
            let entries = in_tree(&self.modules, tree_index, Entry::tree_index);
            let aliases = in_tree(&self.aliases, tree_index, |alias| alias.tree_index);
            if entries.is_empty() && aliases.is_empty() {
                continue;
            }
            page.line(PLAIN, &format!("{}:", tree.root.display()));
            for versions in by_name(entries) {
                name_line(page, versions);
                version_lines(page, versions);
            }
            for alias in aliases {
                page.line(PLAIN, &format!("{}(@{})", alias.alias, alias.target));
            }
        }
    }
}

/// In a terse listing, `NAME/` stands before the versions of a name that has any.
pub fn name_line<'a>(page: &mut Page, versions: impl IntoIterator<Item = &'a Entry>) {
    if let Some(entry) = versions.into_iter().find(|entry| entry.version().is_some()) {
        page.put(PLAIN, entry.name());
        page.line(PLAIN, "/");
    }
}

/// One line for each module. A module that is in several trees is listed once.
pub fn version_lines<'a>(page: &mut Page, entries: impl IntoIterator<Item = &'a Entry>) {
    let mut previous = None;
    for entry in entries {
        if previous.replace(entry.full()) != Some(entry.full()) {
            page.line(PLAIN, entry.full());
        }
    }
}

/// The note for a listing of MODULEPATH that has come out empty.
pub fn nothing_available(patterns: &Patterns) -> String {
    if patterns.is_empty() {
        return "no modules on MODULEPATH".to_owned();
    }
    let words = patterns.typed().join(" ");
    format!("no module matches; `module spider {words}` also looks behind other modules")
}

/// The items of one tree, out of items that are sorted by their trees.
fn in_tree<T>(items: &[T], tree_index: usize, tree_of: impl Fn(&T) -> usize) -> &[T] {
    let start = items.partition_point(|item| tree_of(item) < tree_index);
    let end = items.partition_point(|item| tree_of(item) <= tree_index);
    &items[start..end]
}

fn module_cell(module: &AvailableModule) -> Cell {
    let marks = MARKS.iter().filter(|mark| (mark.applies_to)(module));
    let letters: Vec<&str> = marks.map(|mark| mark.letter).collect();
    if letters.is_empty() {
        return Cell::new(PLAIN, module.entry.full());
    }
    let style = if module.loaded {
        LOADED
    } else if module.entry.is_hidden() {
        FAINT
    } else {
        STRONG
    };
    Cell::new(
        style,
        format!("{} ({})", module.entry.full(), letters.join(",")),
    )
}

fn alias_cell(alias: &Alias) -> Cell {
    Cell::new(FAINT, format!("{} -> {}", alias.alias, alias.target))
}

impl Render for OverviewReport {
    fn render(&self, page: &mut Page) {
        for names in self.names.chunk_by(|one, next| one.tree == next.tree) {
            let cells: Vec<Cell> = names
                .iter()
                .map(|count| Cell::new(PLAIN, format!("{} ({})", count.name, count.versions)))
                .collect();
            page.section(HEADING, &format!("{}:", names[0].tree));
            page.columns(&cells);
        }
    }

    fn render_terse(&self, page: &mut Page) {
        for count in &self.names {
            page.line(PLAIN, &count.name);
        }
    }
}

impl Render for StatusReport {
    fn render(&self, page: &mut Page) {
        for tree in &self.trees {
            let index = tree.index.as_deref().unwrap_or("none yet");
            let counts = format!(
                "modules: {}; still to be read: {}; failing: {}",
                tree.modules, tree.unread, tree.failed
            );
            page.section(HEADING, &format!("{}:", tree.tree));
            page.line(PLAIN, &format!("  index: {index}"));
            page.line(PLAIN, &format!("  {counts}"));
        }
    }
}
