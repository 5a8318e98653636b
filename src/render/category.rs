//! The listings of `category`.

use super::page::{Cell, HEADING, PLAIN, Page, Render};
use crate::ops::category::CategoryReport;

/// Only the names of some categories.
pub struct CategoryNames(pub Vec<String>);

impl Render for CategoryNames {
    fn render(&self, page: &mut Page) {
        if self.0.is_empty() {
            return page.line(PLAIN, "No module has a category.");
        }
        let cells: Vec<Cell> = self.0.iter().map(|name| Cell::new(PLAIN, name)).collect();
        page.section(HEADING, "Categories:");
        page.columns(&cells);
        page.legend("`module category WORD` lists the modules in one");
    }

    fn render_terse(&self, page: &mut Page) {
        self.0.render(page);
    }
}

impl Render for CategoryReport {
    fn render(&self, page: &mut Page) {
        if self.categories.is_empty() {
            page.line(PLAIN, "No matching category found.");
        }
        for (category, names) in &self.categories {
            let cells: Vec<Cell> = names
                .iter()
                .map(|(name, count)| Cell::new(PLAIN, format!("{name} ({count})")))
                .collect();
            page.section(HEADING, &format!("{category}:"));
            page.columns(&cells);
        }
    }

    fn render_terse(&self, page: &mut Page) {
        for (category, names) in &self.categories {
            page.line(PLAIN, &format!("{category}:"));
            for name in names.keys() {
                page.line(PLAIN, name);
            }
        }
    }
}
