//! Cuts a listing down to the names that were asked for, so that R is not lost among its namesakes.

use std::collections::HashSet;

use super::report::{AvailReport, LeftOut};
use crate::ops::search::patterns::{Patterns, Syntax};

/// With more other names than this, a word without a slash is taken for a whole name too.
const OTHER_NAMES_ON_A_SCREEN: usize = 20;

impl AvailReport {
    /// Leaves out what holds a pattern only as a part of its name, if some module has it whole.
    pub fn narrow(&mut self, patterns: &Patterns) {
        if patterns.syntax() != Syntax::Substring {
            return;
        }
        let words = patterns.typed().iter();
        let wishes: Vec<Wish> = words.map(|word| self.wish(word.to_lowercase())).collect();
        if !wishes.iter().any(|wish| wish.is_whole) {
            return;
        }

        let mut other_names = HashSet::new();
        let mut keeps = |full_name: &str, name: &str| {
            let is_kept = wishes.iter().any(|wish| wish.matches(full_name));
            if !is_kept {
                other_names.insert(name.to_owned());
            }
            is_kept
        };
        self.modules
            .retain(|module| keeps(module.entry.full(), module.entry.name()));
        self.aliases
            .retain(|alias| keeps(&alias.alias, &alias.alias));
        // A package is listed without the version that may have matched.
        self.packages
            .retain(|name| wishes.iter().any(|wish| wish.names_package(name)) || keeps(name, name));
        self.left_out = (!other_names.is_empty()).then(|| LeftOut {
            names: other_names.len(),
            patterns: patterns.typed().to_vec(),
        });
    }

    fn wish(&self, word: String) -> Wish {
        let mut has_whole_match = false;
        let mut other_names = HashSet::new();
        for entry in self.modules.iter().map(|module| &module.entry) {
            let full_name = entry.full().to_lowercase();
            if is_named(&full_name, &word) {
                has_whole_match = true;
            } else if full_name.contains(&word) {
                other_names.insert(entry.name());
            }
        }
        let is_meant_whole = word.contains('/') || other_names.len() > OTHER_NAMES_ON_A_SCREEN;
        let is_whole = has_whole_match && is_meant_whole;
        Wish { word, is_whole }
    }
}

/// One pattern, in lower case, and whether it is taken for a whole name.
struct Wish {
    word: String,
    is_whole: bool,
}

impl Wish {
    fn matches(&self, full_name: &str) -> bool {
        let full_name = full_name.to_lowercase();
        if self.is_whole {
            is_named(&full_name, &self.word)
        } else {
            full_name.contains(&self.word)
        }
    }

    fn names_package(&self, name: &str) -> bool {
        self.word.split('/').next() == Some(&name.to_lowercase())
    }
}

/// `r`, `r/` and `r/4` all name `r/4.3` and `lang/r/4.3`, and not `hmmer/4`.
fn is_named(full_name: &str, word: &str) -> bool {
    let end = if word.contains('/') { "" } else { "/" };
    format!("/{full_name}/").contains(&format!("/{word}{end}"))
}
