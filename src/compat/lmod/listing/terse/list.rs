//! `module --terse list`.

use super::decorations::Decorations;
use crate::compat::lmod::listing::Query;
use crate::compat::lmod::listing::loaded::loaded_modules;
use crate::diagnostic::Result;
use crate::ops::context::Context;
use crate::render::list::NOTHING_LOADED;

/// The lines of the listing. A module is listed once for each word that matches it, and an alias
/// that it was loaded by follows on a line of its own. No rule hides a module here.
pub fn list(cx: &Context, query: &Query) -> Result<Vec<String>> {
    let report = loaded_modules(cx)?;
    if !report.is_any_loaded && report.inactive.is_empty() {
        return Ok(vec![NOTHING_LOADED.to_owned()]);
    }
    let mut patterns = Vec::new();
    for word in query.words.chunks(1) {
        patterns.push(query.patterns(cx, word)?);
    }
    if patterns.is_empty() {
        patterns.push(query.patterns(cx, &[])?);
    }

    let decorations = Decorations::of(cx);
    let mut lines = Vec::new();
    for module in &report.loaded {
        let text = match &module.alias {
            Some(alias) => format!("{}\n{alias}", module.module),
            None => module.module.clone(),
        };
        for pattern in &patterns {
            if pattern.matches(&text) {
                lines.push(decorations.line(&text, module.standing));
            }
            pattern.check()?;
        }
    }
    Ok(lines)
}
