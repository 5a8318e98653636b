//! The listings of collections: `savelist`, `stashlist` and `describe`.

use super::page::{Cell, HEADING, PLAIN, Page, Render, STRONG};
use crate::ops::collections::{DescribeReport, SavelistReport};
use crate::ops::stash::StashlistReport;

impl Render for SavelistReport {
    fn render(&self, page: &mut Page) {
        if self.collections.is_empty() {
            page.line(PLAIN, "No collections");
            return;
        }
        let cells: Vec<Cell> = self
            .collections
            .iter()
            .map(|name| Cell::new(PLAIN, name))
            .collect();
        page.line(HEADING, "Collections:");
        page.columns(&cells);
    }

    fn render_terse(&self, page: &mut Page) {
        for name in &self.collections {
            page.line(PLAIN, name);
        }
    }
}

impl Render for StashlistReport {
    fn render(&self, page: &mut Page) {
        if self.stashes.is_empty() {
            page.line(PLAIN, "No stashes");
            return;
        }
        page.line(HEADING, "Stashes:");
        for (number, name) in self.stashes.iter().enumerate() {
            page.line(PLAIN, &format!("{number:3}) {name}"));
        }
    }

    fn render_terse(&self, page: &mut Page) {
        self.stashes.render(page);
    }
}

impl Render for DescribeReport {
    fn render(&self, page: &mut Page) {
        let mut cells = Vec::new();
        for member in &self.modules {
            let style = if member.automatic { PLAIN } else { STRONG };
            cells.push(Cell::new(style, &member.module));
        }
        page.line(HEADING, &format!("{}:", self.name));
        page.columns(&cells);
    }

    fn render_terse(&self, page: &mut Page) {
        for member in &self.modules {
            page.line(PLAIN, &member.module);
        }
    }
}
