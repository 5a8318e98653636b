//! `module --terse overview`. Lmod has no form of this for scripts, so they parse its columns.

use super::aliases::Aliases;
use super::avail::with_targets_for_aliases;
use crate::compat::lmod::listing::look::chosen_order;
use crate::compat::lmod::listing::{Query, hooks, tree_paths};
use crate::diagnostic::Result;
use crate::index::{Depth, Entry};
use crate::ops::avail::{Versions, find};
use crate::ops::context::Context;
use crate::ops::overview::NameCount;
use crate::ops::search::fresh::{by_name, with_index};
use crate::ops::search::order::NameOrder;
use crate::render::page::{PLAIN, Page, Render};

/// The width for which Lmod lays out a page that goes to a pipe.
pub(super) const DEFAULT_WIDTH: usize = 80;

/// The blanks that a name takes, beside its count: one between the two, and three after them.
const BLANKS: usize = 4;
/// The fewest dashes on each side of a heading.
const FEWEST_DASHES: usize = 4;

/// The names on MODULEPATH, sorted within each heading.
pub struct Overview(Vec<NameCount>);

/// The listing. It is one empty line if nothing matches.
pub fn overview(cx: &Context, query: &Query) -> Result<Overview> {
    let headings = hooks::headings(cx, &tree_paths(cx));
    let mut found = with_index(cx, Depth::Names, |index| -> Result<_> {
        let words = with_targets_for_aliases(query, &Aliases::gather(cx, index));
        let request = query.request(cx, query.patterns(cx, &words)?, Versions::All, &headings);
        let mut found = find(cx, index, &request)?;
        index.name_as_lmod_does(&mut found);
        Ok(found)
    })?;

    let heading = |entry: &Entry| &headings[entry.tree_index()];
    let order = chosen_order(cx).unwrap_or(NameOrder::CapitalsFirst);
    order.sort(&mut found, |entry| entry);
    found.sort_by_cached_key(|entry| headings.iter().position(|other| other == heading(entry)));
    let groups = found.chunk_by(|one, next| heading(one) == heading(next));
    let counts = groups.flat_map(by_name).map(|versions| NameCount {
        name: versions[0].name().to_owned(),
        versions: versions.len(),
        tree: heading(&versions[0]).clone(),
        tree_index: versions[0].tree_index(),
    });
    Ok(Overview(counts.collect()))
}

impl Render for Overview {
    fn render(&self, page: &mut Page) {
        let width = page.medium().width.unwrap_or(DEFAULT_WIDTH);
        for names in self.0.chunk_by(|one, next| one.tree == next.tree) {
            page.line(PLAIN, "");
            page.line(PLAIN, &banner(&names[0].tree, width));
            for row in rows(names, width) {
                page.line(PLAIN, row.trim_end());
            }
        }
        page.line(PLAIN, "");
    }
}

/// The heading between dashes, one column short of the width.
fn banner(heading: &str, width: usize) -> String {
    let dashes = width.saturating_sub(heading.len() + 3);
    let left = FEWEST_DASHES.max(dashes / 2);
    let right = FEWEST_DASHES.max(dashes.saturating_sub(left));
    format!("{} {heading} {}", "-".repeat(left), "-".repeat(right))
}

/// The names in as many columns as fit, to be read downwards.
fn rows(names: &[NameCount], width: usize) -> Vec<String> {
    let fits = |height: &usize| {
        let columns = names.chunks(*height).map(Widths::of);
        let needed: usize = columns.map(|own| own.name + own.count + BLANKS).sum();
        needed < width
    };
    let most_columns = names.len().min(width / BLANKS);
    let mut heights = (1..=most_columns)
        .rev()
        .map(|count| names.len().div_ceil(count));
    let mut rows = vec![String::new(); heights.find(fits).unwrap_or(names.len())];
    for column in names.chunks(rows.len()) {
        let Widths { name, count } = Widths::of(column);
        for (row, entry) in rows.iter_mut().zip(column) {
            row.push_str(&format!(
                "{:name$} {:count$}   ",
                entry.name,
                count_text(entry)
            ));
        }
    }
    rows
}

/// The longest name and the longest count of one column.
struct Widths {
    name: usize,
    count: usize,
}

impl Widths {
    fn of(column: &[NameCount]) -> Self {
        let names = column.iter().map(|entry| entry.name.len());
        let counts = column.iter().map(|entry| count_text(entry).len());
        Widths {
            name: names.max().unwrap_or(0),
            count: counts.max().unwrap_or(0),
        }
    }
}

fn count_text(entry: &NameCount) -> String {
    format!("({})", entry.versions)
}
