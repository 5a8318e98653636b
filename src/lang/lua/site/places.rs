//! Tells where in the site's code a hook's function is written.

use std::path::Path;

use mlua::{Function, Table};

use super::SitePackage;
use crate::diagnostic::Place;

impl SitePackage<'_> {
    /// The place of the last function that is registered for a hook. The site's code must have run.
    pub fn place_of_hook(&self, name: &str) -> Option<Place> {
        let interpreter = self.languages.lua.first().ok()?;
        let hooks: Table = interpreter.runtime.raw_get("hooks").ok()?;
        let functions: Vec<Function> = hooks.raw_get(name).ok()?;
        functions.iter().rev().find_map(|function| {
            let info = function.info();
            let file = info.source.as_deref()?.strip_prefix('@')?;
            let line = info.line_defined.and_then(|line| u32::try_from(line).ok());
            Some(Place::new(Path::new(file), line))
        })
    }
}
