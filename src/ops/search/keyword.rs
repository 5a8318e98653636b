//! `keyword`: finds modules by what they say of themselves.

use serde::Serialize;

use super::found::{FoundModule, SearchRequest, describe};
use super::fresh::{Shown, find_fresh, with_index};
use super::patterns::Patterns;
use crate::diagnostic::Result;
use crate::index::{Depth, Entry, Index};
use crate::ops::context::Context;
use crate::ops::error::Error;

/// The modules that mention a pattern.
#[derive(Serialize)]
pub struct KeywordReport {
    pub modules: Vec<FoundModule>,
}

/// Searches the names, descriptions, help, packages and properties of all modules.
pub fn keyword(cx: &Context, request: &SearchRequest) -> Result<KeywordReport> {
    with_index(cx, Depth::Everything, |index| {
        let found = find_fresh(cx, index, Shown::All, |index| {
            let mut entries = index.find(request.hidden, |_, _| true);
            entries.retain(|entry| mentions(index, entry, &request.patterns));
            entries
        });
        request.patterns.check()?;
        if found.is_empty() {
            let patterns = request.patterns.typed().to_vec();
            return Err(Error::NoModuleMentions { patterns }.into());
        }
        let modules = describe(index, &found, request.detail);
        Ok(KeywordReport { modules })
    })
}

fn mentions(index: &Index, entry: &Entry, patterns: &Patterns) -> bool {
    if patterns.matches_module(entry.full()) {
        return true;
    }
    let details = index.details(entry);
    let mut texts = details
        .whatis
        .iter()
        .chain([&details.help])
        .chain(&details.provides);
    let mut properties = details.properties.iter();
    texts.any(|text| patterns.matches(text)) || properties.any(|(_, value)| patterns.matches(value))
}
