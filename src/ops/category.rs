//! `category`: the kinds of software that modules say they are, and the names of each kind.

use std::collections::BTreeMap;

use serde::Serialize;

use super::context::Context;
use super::search::fresh::{Shown, find_fresh, with_index};
use crate::index::{Depth, Hidden};

/// For each name, how many of its modules are in a category.
pub type NameCounts = BTreeMap<String, usize>;

/// The categories of all modules, also of those that lie behind others.
#[derive(Default, Serialize)]
pub struct CategoryReport {
    pub categories: BTreeMap<String, NameCounts>,
}

/// Gathers the categories from the `whatis` lines that are titled "Category".
pub fn categories(cx: &Context, hidden: Hidden) -> CategoryReport {
    with_index(cx, Depth::Everything, |index| {
        let mut report = CategoryReport::default();
        for entry in find_fresh(cx, index, Shown::All, |index| {
            index.find(hidden, |_, _| true)
        }) {
            let details = index.details(&entry);
            let listed = details.category().split(',').map(str::trim);
            for category in listed.filter(|category| !category.is_empty()) {
                let names = report.categories.entry(category.to_owned()).or_default();
                *names.entry(entry.name().to_owned()).or_default() += 1;
            }
        }
        report
    })
}
