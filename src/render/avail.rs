//! The listings of what is on MODULEPATH: `avail`, `overview` and `index status`.

use super::extensions::extensions;
use super::marks::{Legend, Look, Mark, Marked};
use super::page::{Cell, FAINT, HEADING, PLAIN, Page, Render, STRONG};
use crate::index::Entry;
use crate::ops::avail::{Alias, AvailReport, AvailableModule, LeftOut};
use crate::ops::index::StatusReport;
use crate::ops::overview::OverviewReport;
use crate::ops::search::fresh::by_name;
use crate::ops::search::order::NameOrder;
use crate::ops::search::patterns::Patterns;
use crate::shell::ShellCode;

impl Render for Marked<AvailReport> {
    fn render(&self, page: &mut Page) {
        let Marked { report, look } = self;
        let mut legend = Legend::default();
        for (group, tree) in report.trees.iter().enumerate() {
            let (modules, aliases) = in_group(report, group, look);
            if modules.is_empty() && aliases.is_empty() {
                continue;
            }
            match &tree.label {
                Some(label) => page.section(HEADING, &format!("{label}:")),
                None => page.section(HEADING, &format!("{}:", tree.root.display())),
            }
            let cell = |module| module_cell(module, look, &mut legend);
            page.columns(&modules.into_iter().map(cell).collect::<Vec<_>>());
            page.columns(&aliases.into_iter().map(alias_cell).collect::<Vec<_>>());
        }
        extensions(page, &report.packages);
        legend.render(page);
        if let Some(left_out) = &report.left_out {
            page.section(FAINT, &remark_on(left_out));
        }
    }
}

/// Says how many names are not shown. A pipe gets them all.
fn remark_on(left_out: &LeftOut) -> String {
    let mut line = ShellCode::default();
    line.append(b"module --redirect avail");
    for pattern in &left_out.patterns {
        line.word(pattern.as_bytes());
    }
    let line = String::from_utf8_lossy(line.as_bytes());
    match left_out.names {
        1 => format!("1 other name matches: `{line} | cat` lists it"),
        names => format!("{names} other names match: `{line} | cat` lists them"),
    }
}

/// The modules and the aliases of the trees that are listed under one heading.
fn in_group<'a>(
    report: &'a AvailReport,
    group: usize,
    look: &Look,
) -> (Vec<&'a AvailableModule>, Vec<&'a Alias>) {
    let mut modules = Vec::new();
    let mut aliases = Vec::new();
    let mut order = look.order;
    for (number, tree) in report.trees.iter().enumerate() {
        if tree.group != group {
            continue;
        }
        if !modules.is_empty() {
            order.get_or_insert(NameOrder::IgnoringCase);
        }
        modules.extend(in_tree(&report.modules, number, |module| {
            module.entry.tree_index()
        }));
        aliases.extend(in_tree(&report.aliases, number, |alias| alias.tree_index));
    }
    if let Some(order) = order {
        order.sort(&mut modules, |module| &module.entry);
    }
    (modules, aliases)
}

/// rmod's own terse form: each tree, and in it each name before its versions.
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

fn module_cell(module: &AvailableModule, look: &Look, legend: &mut Legend) -> Cell {
    let mut marks = look.standing_marks(module.entry.standing());
    marks.extend(look.property_marks(&module.properties));
    if module.loaded {
        marks.push(look.loaded_mark());
    }
    let mut style = PLAIN;
    if module.default && module.has_other_versions {
        style = STRONG;
        marks.push(Mark::new("D", "default", STRONG));
    }
    look.cell(module.entry.full(), style, &marks, legend)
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
