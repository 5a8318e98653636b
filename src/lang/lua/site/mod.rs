//! Calls the hooks that a site's SitePackage.lua has registered, and answers what site code asks.
//!
//! The packages and objects that such code uses are written in Lua, in `runtime/`.

mod calling;
mod decoration;
mod gaps;
mod json;
mod modules;
mod places;
mod system;
mod verbs;

use std::path::Path;

use mlua::{ObjectLike, Table};

use super::data::Data;
use super::interpreter::Interpreter;
use crate::diagnostic::Result;
use crate::lang::Languages;
use crate::lang::script::Script;
use crate::modulefile::{Host, ModuleFile};
use crate::name::ModuleId;
pub use calling::HookAnswer;
pub(super) use calling::answer;
pub(super) use decoration::{DECORATION_HOOK, decorated};
pub(super) use modules::loaded_modules;
pub(super) use verbs::VERBS;

/// The hooks that rmod calls. Lmod's others are about its cache, which rmod does not have.
pub const CALLED_HOOKS: &[&str] = &[
    "ExitHookA",
    "SiteName",
    "avail",
    "category",
    "colorize_fullName",
    "decorate_module",
    "errWarnMsgHook",
    "finalize",
    "isForbiddenHook",
    "isVisibleHook",
    "listHook",
    "load",
    "load_spider",
    "msgHook",
    "packagebasename",
    "restore",
    "reverseMapPathFilter",
    "spider_decoration",
    "startup",
    "unload",
    "writeCache",
];

/// Calls the site's hooks.
pub struct SitePackage<'a> {
    pub(in crate::lang) languages: &'a Languages,
}

impl SitePackage<'_> {
    /// Runs the site's code if it has not run yet, and then does some work with the interpreter.
    fn with_interpreter<T>(
        &self,
        file: &ModuleFile,
        host: &mut dyn Host,
        work: impl FnOnce(&Interpreter, &mut Script) -> Result<T>,
    ) -> Result<T> {
        let mut script = Script::new(self.languages, file, host);
        let interpreter = self.languages.lua.first()?;
        interpreter.load_site_package(&mut script)?;
        work(&interpreter, &mut script)
    }

    /// The names of all the hooks that the site has registered, in order.
    pub fn hooks(&self, host: &mut dyn Host) -> Result<Vec<String>> {
        self.with_interpreter(&self.no_module(), host, |interpreter, _| {
            let hooks = interpreter.hooks();
            let pairs = hooks.iter().flat_map(Table::pairs::<String, Table>);
            let mut names: Vec<_> = pairs.flatten().map(|(name, _)| name).collect();
            names.sort();
            Ok(names)
        })
    }

    /// Whether the site has registered a hook.
    pub fn has_hook(&self, name: &str, host: &mut dyn Host) -> Result<bool> {
        self.with_interpreter(&self.no_module(), host, |interpreter, _| {
            Ok(interpreter.has_hook(name))
        })
    }

    /// Calls a hook that is about no one module. Gives `None` if the site has not registered it.
    pub fn call_hook(
        &self,
        name: &str,
        arguments: &[Data],
        host: &mut dyn Host,
    ) -> Result<Option<HookAnswer>> {
        self.with_interpreter(&self.no_module(), host, |interpreter, script| {
            if !interpreter.has_hook(name) {
                return Ok(None);
            }
            interpreter.ask_hook(name, arguments, script).map(Some)
        })
    }

    /// Calls the `load` or the `unload` hook, for the module in the host's innermost frame.
    pub fn call_module_hook(
        &self,
        name: &str,
        file: &ModuleFile,
        host: &mut dyn Host,
    ) -> Result<()> {
        self.with_interpreter(file, host, |interpreter, script| {
            if !interpreter.has_hook(name) {
                return Ok(());
            }
            interpreter.run_hook(name, script, &mut || {
                let arguments = (name, file.id.full(), file.path.as_path());
                let runtime = &interpreter.runtime;
                runtime.call_function("call_module_hook", arguments)
            })
        })
    }

    /// The name that the site gives itself, which prefixes its family variables.
    pub fn site_name(&self, host: &mut dyn Host) -> Result<Option<String>> {
        let answer = self.call_hook("SiteName", &[], host)?;
        Ok(answer.and_then(|answer| answer.result().text()))
    }

    /// Stands for the file in a hook that is about no module, so that messages name the site's line.
    fn no_module(&self) -> ModuleFile {
        let last_file = self.languages.settings.site_code.files().last();
        let path = last_file.map(Path::to_owned).unwrap_or_default();
        ModuleFile::new(ModuleId::from_full(""), path)
    }
}
