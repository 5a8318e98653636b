//! The listing of the loaded modules.

use super::page::{Cell, HEADING, PLAIN, Page, Render, STRONG};
use crate::ops::list::{ListReport, LoadedModule};

impl Render for ListReport {
    fn render(&self, page: &mut Page) {
        if let Some(remark) = remark_if_empty(self) {
            page.line(PLAIN, remark);
        }
        numbered(page, "Currently Loaded Modules:", &self.loaded);
        numbered(page, "Inactive Modules:", &self.inactive);
        if self.loaded.iter().any(|module| module.sticky) {
            page.legend("S: sticky, so only --force unloads it");
        }
    }

    fn render_terse(&self, page: &mut Page) {
        for module in &self.loaded {
            page.line(PLAIN, &module.module);
        }
    }
}

/// What to say in place of the loaded modules, if there are none to list.
pub fn remark_if_empty(report: &ListReport) -> Option<&'static str> {
    if !report.loaded.is_empty() {
        None
    } else if report.is_any_loaded {
        Some("No loaded module matches")
    } else {
        Some("No modules loaded")
    }
}

fn numbered(page: &mut Page, title: &str, modules: &[LoadedModule]) {
    if modules.is_empty() {
        return;
    }
    let digits = modules.len().to_string().len();
    let mut cells = Vec::new();
    for (module, number) in modules.iter().zip(1..) {
        let style = if module.automatic { PLAIN } else { STRONG };
        let mark = if module.sticky { " (S)" } else { "" };
        cells.push(Cell::new(
            style,
            format!("{number:>digits$}) {}{mark}", module.module),
        ));
    }
    page.section(HEADING, title);
    page.columns(&cells);
}
