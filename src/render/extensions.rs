//! The part of a listing that names the packages inside modules.

use std::collections::BTreeSet;

use super::page::{Cell, FAINT, HEADING, PLAIN, Page, Render};

/// Some packages that modules provide, which Lmod calls extensions.
pub struct Extensions(pub BTreeSet<String>);

impl Render for Extensions {
    fn render(&self, page: &mut Page) {
        extensions(page, &self.0);
    }
}

/// Adds a part that lists packages, if there are any.
pub fn extensions(page: &mut Page, packages: &BTreeSet<String>) {
    if packages.is_empty() {
        return;
    }
    let mut sorted: Vec<&String> = packages.iter().collect();
    sorted.sort_by_cached_key(|package| package.to_lowercase());
    let cell = |package| Cell::new(PLAIN, format!("{package} (E)"));
    page.section(HEADING, "Extensions, which come inside other modules:");
    page.columns(&sorted.into_iter().map(cell).collect::<Vec<_>>());
    page.section(
        FAINT,
        "`module spider NAME` says which modules have an extension",
    );
}
