//! The listing of the loaded modules.

use super::marks::{Legend, Look, Mark, Marked};
use super::page::{Cell, FAINT, HEADING, Medium, PLAIN, Page, Render, STRONG, paint};
use crate::ops::list::{ListReport, LoadedModule};

impl Render for Marked<ListReport> {
    fn render(&self, page: &mut Page) {
        let Marked { report, look } = self;
        if let Some(remark) = remark_if_empty(report) {
            page.line(PLAIN, remark);
        }
        let mut legend = Legend::default();
        let titled_lists = [
            ("Currently Loaded Modules:", &report.loaded),
            ("Inactive Modules:", &report.inactive),
        ];
        for (title, modules) in titled_lists {
            if !modules.is_empty() {
                page.section(HEADING, title);
                page.columns(&numbered(modules, look, page.medium(), &mut legend));
            }
        }
        legend.render(page);
        if report.has_left_out_hidden {
            let remark = "Some loaded modules are hidden. `module --show-hidden list` has them.";
            page.section(FAINT, remark);
        }
    }
}

/// The terse form.
impl Render for ListReport {
    fn render(&self, page: &mut Page) {
        for module in &self.loaded {
            page.line(PLAIN, &module.module);
        }
    }
}

/// What tools look for in a list of no modules.
pub const NOTHING_LOADED: &str = "No modules loaded";

/// What to say in place of the loaded modules, if there are none to list.
pub fn remark_if_empty(report: &ListReport) -> Option<&'static str> {
    if !report.loaded.is_empty() {
        None
    } else if report.is_any_loaded {
        Some("No loaded module matches")
    } else {
        Some(NOTHING_LOADED)
    }
}

fn numbered(
    modules: &[LoadedModule],
    look: &Look,
    medium: Medium,
    legend: &mut Legend,
) -> Vec<Cell> {
    let digits = modules.len().to_string().len();
    let mut cells = Vec::new();
    for (module, number) in modules.iter().zip(1..) {
        let style = if module.automatic { PLAIN } else { STRONG };
        let mut marks = look.standing_marks(module.standing);
        marks.extend(look.property_marks(&module.properties));
        // Scripts read this listing from a pipe, so there it stays as they know it.
        if module.automatic && medium.is_screen {
            marks.push(Mark::new("dep", "came with another module", FAINT));
        }
        legend.add(&marks);

        let mut start = format!("{number:>digits$}) ");
        if let Some(alias) = &module.alias {
            start.push_str(&format!("{alias} -> "));
        }
        let name = format!("{}{}", module.module, module.variants_label);
        let name = look.painted(&name, style, &marks);
        cells.push(Cell::painted(paint(style, &start) + &name));
    }
    cells
}
