//! Runs the site's code once in each interpreter: lmod_config.lua and its kin, then SitePackage.lua.

use std::cell::{Cell, OnceCell};
use std::path::Path;

use mlua::{ObjectLike, Table};

use super::arguments::Call;
use super::interpreter::Interpreter;
use super::site::answer;
use super::{Answer, nothing, runtime};
use crate::config::{OlderSettings, Settings};
use crate::diagnostic::Result;
use crate::lang::Languages;
use crate::lang::script::Script;
use crate::modulefile::{Access, Host, ModuleFile};
use crate::name::ModuleId;

/// The name by which `require` knows SitePackage.lua. The effects of all site code are kept under it.
pub(super) const PACKAGE: &str = "SitePackage";

/// How far one interpreter has got with the site's code.
#[derive(Default)]
pub struct Status {
    /// It is set first, because the site's code may itself load a module.
    has_started: Cell<bool>,
    outcome: OnceCell<Result<()>>,
}

impl Status {
    /// Whether the site's files are running now.
    pub fn is_running(&self) -> bool {
        self.has_started.get() && self.outcome.get().is_none()
    }

    /// Whether the site's files have all run to their ends.
    pub fn has_succeeded(&self) -> bool {
        self.outcome.get().is_some_and(Result::is_ok)
    }
}

impl Languages {
    /// Runs the site's code, unless a script has needed it already.
    pub fn start_site_code(&self, host: &mut dyn Host) -> Result<()> {
        let Some(first_file) = self.settings.site_code.files().next() else {
            return Ok(());
        };
        let file = ModuleFile::new(ModuleId::from_full(""), first_file.to_owned());
        let mut script = Script::new(self, &file, host);
        self.lua.first()?.load_site_package(&mut script)
    }

    /// The settings that the site's code has assigned so far.
    pub fn assigned_settings(&self) -> OlderSettings {
        self.assigned.borrow().clone()
    }
}

impl Interpreter {
    /// Runs the site's code, the first time that it is called. If that fails, so does every call.
    pub(super) fn load_site_package(&self, script: &mut Script) -> Result<()> {
        if !self.site.has_started.replace(true) {
            let outcome = self.run_site_code(script);
            self.site.outcome.get_or_init(|| outcome);
        }
        let outcome = self.site.outcome.get().cloned().unwrap_or(Ok(()));
        if outcome.is_err() {
            script.use_shared_code(PACKAGE);
        }
        outcome
    }

    fn run_site_code(&self, script: &mut Script) -> Result<()> {
        let languages = script.languages;
        let mut settings = &*languages.settings;
        for file in &settings.site_code.preludes {
            self.run_site_file(script, file, settings)?;
        }

        // Those files may have said where SitePackage.lua is.
        let assigned = languages.assigned_settings();
        let read_again;
        if !assigned.is_empty() {
            read_again =
                Settings::read_for(settings.typed, &assigned, &languages.env, settings.sources).0;
            settings = &read_again;
        }
        match &settings.site_code.package {
            Some(file) => self.run_site_file(script, file, settings),
            None => Ok(()),
        }
    }

    fn run_site_file(&self, script: &mut Script, path: &Path, settings: &Settings) -> Result<()> {
        let languages = script.languages;
        let file = ModuleFile::new(script.file.id.clone(), path.to_owned());
        let source = file.source()?;
        let mut site = Script::new(languages, &file, script.host.unobserved());
        site.begin_shared_code();
        site.note_path(path, Access::Include);
        let outcome = self.serve(&mut site, &mut answer, &mut || {
            if settings.site_code.package.as_deref() == Some(path) {
                self.prepare_for_package(languages, settings)?;
            }
            self.runtime.call_function::<()>("need", "lmod")?;
            let chunk = self.chunk(path, source).into_function()?;
            self.runtime.call_function("run_site_package", chunk)
        });
        site.end_shared_code(PACKAGE);
        site.keep_private_variables();
        drop(site);
        script.keep_private_variables();
        outcome
    }

    /// Lets `require` find the packages beside SitePackage.lua, and take that file as loaded.
    fn prepare_for_package(&self, languages: &Languages, settings: &Settings) -> mlua::Result<()> {
        if settings.package_path != languages.settings.package_path {
            let package: Table = self.lua.globals().get("package")?;
            let so_far: String = package.get("path")?;
            let added = runtime::search_path(settings);
            package.set("path", format!("{added};{so_far}"))?;
        }
        self.lua.register_module(PACKAGE, true)
    }
}

/// A file that uses one of the site's globals depends on all that the site's code did.
pub(super) fn use_global(script: &mut Script, _: &Call) -> Answer {
    script.use_shared_code(PACKAGE);
    nothing()
}
