//! Finds the site's SitePackage.lua, and runs it once in each interpreter.

use std::cell::{Cell, OnceCell};
use std::path::Path;

use mlua::ObjectLike;

use super::arguments::Call;
use super::interpreter::Interpreter;
use super::{Answer, nothing, verbs};
use crate::diagnostic::Result;
use crate::lang::script::Script;
use crate::modulefile::{Access, ModuleFile};

/// The name by which `require` knows the file, and under which its effects are kept.
pub(super) const PACKAGE: &str = "SitePackage";
const FILE_NAME: &str = "SitePackage.lua";

/// How far one interpreter has got with SitePackage.lua.
#[derive(Default)]
pub struct Status {
    /// It is set first, because SitePackage.lua may itself load a module.
    has_started: Cell<bool>,
    outcome: OnceCell<Result<()>>,
}

impl Interpreter {
    /// Runs SitePackage.lua, the first time that it is called. If that fails, so does every call.
    pub(super) fn load_site_package(&self, script: &mut Script) -> Result<()> {
        if !self.site.has_started.replace(true) {
            let outcome = self.find_and_run_site_package(script);
            self.site.outcome.get_or_init(|| outcome);
        }
        let outcome = self.site.outcome.get().cloned().unwrap_or(Ok(()));
        if outcome.is_err() {
            script.use_shared_code(PACKAGE);
        }
        outcome
    }

    fn find_and_run_site_package(&self, script: &mut Script) -> Result<()> {
        let directories = script.languages.settings.package_path.iter();
        let mut candidates = directories.map(|directory| directory.join(FILE_NAME));
        let Some(path) = candidates.find(|path| path.exists()) else {
            return Ok(());
        };
        let file = ModuleFile::new(script.file.id.clone(), path);
        let source = file.source()?;
        let mut site = Script::new(script.languages, &file, script.host.unobserved());
        site.begin_shared_code();
        site.note_path(&file.path, Access::Include);
        let outcome = self.serve(&mut site, &mut verbs::call, &mut || {
            self.run_site_package(&file.path, source)
        });
        site.end_shared_code(PACKAGE);
        site.keep_private_variables();
        drop(site);
        script.keep_private_variables();
        outcome
    }

    fn run_site_package(&self, path: &Path, source: &[u8]) -> mlua::Result<()> {
        self.lua.register_module(PACKAGE, true)?;
        self.runtime.call_function::<()>("need", "lmod")?;
        let chunk = self.chunk(path, source).into_function()?;
        self.runtime.call_function("run_site_package", chunk)
    }
}

/// A file that uses one of the site's globals depends on all that SitePackage.lua did.
pub(super) fn use_global(script: &mut Script, _: &Call) -> Answer {
    script.use_shared_code(PACKAGE);
    nothing()
}
