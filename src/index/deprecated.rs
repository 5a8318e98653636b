//! Former names of the index's items. Delete this file once nothing uses them.

use super::{Depth, Entry, Hidden, Index, Refreshed, Route};
use crate::name::{ModuleId, Request};

#[deprecated = "use `Index`"]
pub type Survey<'a> = Index<'a>;

#[deprecated = "use `Depth`"]
pub type Effort = Depth;

impl Index<'_> {
    #[deprecated = "use `find`"]
    pub fn entries(&self, with_hidden: bool, wanted: impl Fn(&str, &str) -> bool) -> Vec<Entry> {
        if with_hidden {
            self.find(Hidden::Include, wanted)
        } else {
            self.find(Hidden::Omit, wanted)
        }
    }

    #[deprecated = "use `refresh`"]
    pub fn check<'e>(&mut self, entries: impl IntoIterator<Item = &'e Entry>) -> bool {
        self.refresh(entries) == Refreshed::Changed
    }

    #[deprecated = "use `refresh_all`"]
    pub fn check_all(&mut self) {
        self.refresh_all();
    }

    #[deprecated = "use `routes_to`"]
    pub fn ways_to(&self, request: &Request, loaded: &[ModuleId]) -> Vec<Route> {
        self.routes_to(request, loaded)
    }

    #[deprecated = "use `is_on_modulepath`"]
    pub fn is_within_reach(&self, entry: &Entry) -> bool {
        self.is_on_modulepath(entry)
    }
}
