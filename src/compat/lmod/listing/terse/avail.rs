//! `module --terse avail`: the aliases, and then each tree with its modules.

use foldhash::HashSet;

use super::aliases::Aliases;
use super::decorations::Decorations;
use crate::compat::lmod::listing::look::chosen_order;
use crate::compat::lmod::listing::{Query, tree_paths};
use crate::diagnostic::Result;
use crate::index::{Depth, Entry, Index};
use crate::ops::avail::{Versions, find, keep_versions};
use crate::ops::context::Context;
use crate::ops::search::fresh::with_index;
use crate::ops::search::order::NameOrder;
use crate::ops::search::patterns::Syntax;

/// The key of `--terse_show_extensions` among the options.
const SHOWS_EXTENSIONS: &str = "terseShowExtensions";

/// Whether the user has asked for the terse form with extensions, which needs no `--terse`.
pub fn shows_extensions(cx: &Context) -> bool {
    cx.settings().typed.is_set(SHOWS_EXTENSIONS)
}

/// The lines of the listing. No modulefile is evaluated, unless extensions are asked for.
pub fn avail(cx: &Context, query: &Query, versions: Versions) -> Result<Vec<String>> {
    let depth = if shows_extensions(cx) {
        Depth::Labels
    } else {
        Depth::Names
    };
    with_index(cx, depth, |index| {
        if !index.has_a_tree() {
            return Ok(Vec::new());
        }
        let aliases = Aliases::gather(cx, index);
        let words = with_targets_for_aliases(query, &aliases);
        let mut lines = alias_lines(cx, query, &words, &aliases)?;

        let paths = tree_paths(cx);
        let request = query.request(cx, query.patterns(cx, &words)?, versions, &paths);
        let found = find(cx, index, &request)?;
        let mut found = keep_versions(cx, index, found, versions)?;
        index.name_as_lmod_does(&mut found);
        if depth == Depth::Labels {
            index.refresh(&found);
        }

        let writer = Writer {
            index,
            aliases: &aliases,
            decorations: Decorations::of(cx),
            has_name_lines: query.words.is_empty() && versions == Versions::All,
            has_extensions: depth == Depth::Labels,
        };
        let order = chosen_order(cx).unwrap_or(NameOrder::CapitalsFirst);
        for entries in found.chunk_by_mut(|one, next| one.tree_index() == next.tree_index()) {
            order.sort(entries, |entry| entry);
            entries.sort_by_key(Entry::is_virtual);
            lines.push(format!("{}:", paths[entries[0].tree_index()]));
            writer.add_tree(entries, &mut lines);
        }
        Ok(lines)
    })
}

/// A word that is an alias searches for its target. An empty word matches every module.
pub(super) fn with_targets_for_aliases(query: &Query, aliases: &Aliases) -> Vec<String> {
    if query.words.iter().any(String::is_empty) {
        return Vec::new();
    }
    if query.syntax != Syntax::Substring {
        return query.words.clone();
    }
    let targets = query.words.iter().map(|word| aliases.resolve(word));
    targets.map(String::from).collect()
}

/// An alias is listed once for each word that matches it or its target.
fn alias_lines(
    cx: &Context,
    query: &Query,
    words: &[String],
    aliases: &Aliases,
) -> Result<Vec<String>> {
    if words.is_empty() {
        return Ok(aliases.names().map(|name| aliases.line(name)).collect());
    }
    let patterns = words.chunks(1).map(|word| query.patterns(cx, word));
    let patterns = patterns.collect::<Result<Vec<_>>>()?;
    let mut lines = Vec::new();
    for name in aliases.names() {
        for pattern in &patterns {
            if pattern.matches(name) || pattern.matches(aliases.resolve(name)) {
                lines.push(aliases.line(name));
            }
        }
    }
    Ok(lines)
}

struct Writer<'a> {
    index: &'a Index<'a>,
    aliases: &'a Aliases,
    decorations: Decorations,
    /// `NAME/` stands before the first version of each name.
    has_name_lines: bool,
    has_extensions: bool,
}

impl Writer<'_> {
    fn add_tree(&self, entries: &[Entry], lines: &mut Vec<String>) {
        let version_words = self.aliases.version_words(entries[0].tree_index());
        let mut named = HashSet::default();
        for entry in entries {
            if self.has_name_lines && entry.version().is_some() && named.insert(entry.name()) {
                lines.push(format!("{}/", entry.name()));
            }
            for word in version_words.get(entry.full()).into_iter().flatten() {
                lines.push(self.aliases.line(word));
            }
            lines.push(self.decorations.line(entry.full(), entry.standing()));
            if self.has_extensions {
                let packages = self.index.provides(entry);
                lines.extend(packages.iter().map(|package| format!("#    {package}")));
            }
        }
    }
}
