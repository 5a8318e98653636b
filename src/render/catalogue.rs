//! What `site catalogue` says when it is done.

use super::page::{PLAIN, Page, Render};
use crate::ops::catalogue::CatalogueReport;

impl Render for CatalogueReport {
    fn render(&self, page: &mut Page) {
        let noun = if self.modules == 1 {
            "module"
        } else {
            "modules"
        };
        page.line(
            PLAIN,
            &format!("Wrote {} {noun} to {}", self.modules, self.page),
        );
    }
}
