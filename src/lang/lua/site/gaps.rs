//! What the audit asks about the site's code: which files it has, and what of Lmod's rmod lacks.

use std::path::PathBuf;

use mlua::ObjectLike;

use super::SitePackage;
use crate::diagnostic::Result;
use crate::lang::lua::startup::PACKAGE;
use crate::lang::lua::verbs;
use crate::modulefile::{Access, Host};

impl SitePackage<'_> {
    /// The files that ran as the site's code started, with those that it required.
    pub fn files_that_ran(&self) -> Vec<PathBuf> {
        let shared = self.languages.shared_code.borrow();
        let uses = shared.get(PACKAGE).into_iter().flat_map(|all| all.paths());
        let included = uses.filter(|used| used.access == Access::Include);
        included.map(|used| used.path.clone()).collect()
    }

    /// The site's file that `require` would run for a package. The site's code must have run.
    pub fn file_of_package(&self, name: &str) -> Option<PathBuf> {
        let runtime = &self.languages.lua.first().ok()?.runtime;
        runtime.call_function::<()>("need", "gaps").ok()?;
        runtime.call_function("file_of_package", name).ok()?
    }

    /// What rmod lacks on the way from a global or a package, through some members, to a function.
    pub fn gap(
        &self,
        global: Option<&str>,
        package: Option<&str>,
        members: &[String],
        host: &mut dyn Host,
    ) -> Result<Option<String>> {
        self.with_interpreter(&self.no_module(), host, |interpreter, script| {
            let runtime = &interpreter.runtime;
            let mut gap = None;
            interpreter.serve(script, &mut verbs::call, &mut || {
                runtime.call_function::<()>("need", "gaps")?;
                gap = runtime.call_function("gap", (global, package, members))?;
                Ok(())
            })?;
            Ok(gap)
        })
    }
}
