//! The listings as a site that ran Lmod knows them.
//!
//! [`terse`] has the forms that scripts parse, which are Lmod's to the byte. [`people`] and
//! [`search`] have rmod's own layout, with the site's properties, settings and hooks applied.

pub mod category;
mod error;
pub mod hooks;
mod loaded;
mod look;
pub mod people;
pub mod search;
pub mod terse;

use crate::config::Manners;
use crate::diagnostic::Result;
use crate::index::Hidden;
use crate::ops::avail::{AvailRequest, Company, Versions};
use crate::ops::context::Context;
use crate::ops::search::patterns::{Patterns, Syntax};

/// What the user has asked a listing for.
pub struct Query {
    pub words: Vec<String>,
    pub syntax: Syntax,
    pub hidden: Hidden,
    pub company: Company,
}

/// A group of listings, for each of which LMOD_SHOW_HIDDEN has a word.
#[derive(Clone, Copy)]
enum Kind {
    Avail,
    List,
    Spider,
}

impl Query {
    /// The request for `avail` or `overview`, as rmod's own terse and JSON forms take it.
    pub fn plain_request(&self, versions: Versions) -> Result<AvailRequest> {
        Ok(AvailRequest {
            patterns: Patterns::new(&self.words, self.syntax)?,
            hidden: self.hidden,
            versions,
            company: self.company,
            whole_trees: Vec::new(),
        })
    }

    /// The same, as Lmod's settings change it. `headings` has one for each MODULEPATH entry.
    fn request(
        &self,
        cx: &Context,
        patterns: Patterns,
        versions: Versions,
        headings: &[String],
    ) -> AvailRequest {
        let mut whole_trees = Vec::new();
        if follows_lmod(cx) && cx.settings().older.is_on("LMOD_MPATH_AVAIL") {
            let numbers = 0..headings.len();
            whole_trees.extend(numbers.filter(|&number| patterns.matches(&headings[number])));
        }
        AvailRequest {
            patterns,
            hidden: self.hidden(cx, Kind::Avail),
            versions,
            company: self.company,
            whole_trees,
        }
    }

    /// Some of the words as patterns. To Lmod, a regular expression is a Lua pattern.
    fn patterns(&self, cx: &Context, words: &[String]) -> Result<Patterns> {
        match (self.syntax, cx.manners()) {
            (Syntax::Regex, Manners::Lmod) => Patterns::new(words, Syntax::Lua),
            (syntax, _) => Patterns::new(words, syntax),
        }
    }

    /// Whether hidden modules are wanted, by an option or by LMOD_SHOW_HIDDEN.
    fn hidden(&self, cx: &Context, kind: Kind) -> Hidden {
        let setting = cx.settings().older.text("LMOD_SHOW_HIDDEN").unwrap_or("no");
        let shows = |word: &str| match word.to_lowercase().as_str() {
            "" | "no" => false,
            "avail" => matches!(kind, Kind::Avail),
            "list" => matches!(kind, Kind::List),
            "spider" => matches!(kind, Kind::Spider),
            _ => true,
        };
        if follows_lmod(cx) && setting.split(':').any(shows) {
            return Hidden::Include;
        }
        self.hidden
    }
}

/// Whether Lmod's settings and properties apply. They do under the name `rmod` too, at an Lmod site.
fn follows_lmod(cx: &Context) -> bool {
    [cx.manners(), cx.settings().dialect.manners].contains(&Manners::Lmod)
}

/// The path of each MODULEPATH entry.
fn tree_paths(cx: &Context) -> Vec<String> {
    let trees = cx.catalog().trees();
    let paths = trees.iter().map(|tree| tree.root.display().to_string());
    paths.collect()
}
