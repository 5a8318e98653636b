//! What a site adds to Lmod: SitePackage.lua, and the hooks that it registers.

use std::cell::{Cell, OnceCell};
use std::path::Path;

use mlua::{Function, Lua, LuaString, ObjectLike, Table};

use super::arguments::Call;
use super::interpreter::Interpreter;
use super::{Answer, nothing, verbs};
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::lang::Languages;
use crate::lang::error::Error;
use crate::lang::script::Script;
use crate::modulefile::{Access, Directive, Evaluation, Host, ModuleFile};
use crate::name::ModuleId;

/// The hooks that rmod calls. A site may register others, which do nothing.
pub const CALLED_HOOKS: [&str; 5] = ["load", "unload", "isVisibleHook", "SiteName", "msgHook"];

/// The name by which `require` knows the file, and under which its effects are kept.
const PACKAGE: &str = "SitePackage";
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

    /// The lists of functions that have been registered, by the hook's name.
    fn hooks(&self) -> Option<Table> {
        self.runtime.raw_get("hooks").ok()
    }
}

/// A file that uses one of the site's globals depends on all that SitePackage.lua did.
pub(super) fn use_global(script: &mut Script, _: &Call) -> Answer {
    script.use_shared_code(PACKAGE);
    nothing()
}

/// Calls the site's hooks.
pub struct SitePackage<'a> {
    pub(in crate::lang) languages: &'a Languages,
}

impl SitePackage<'_> {
    /// If the site has the hook, lets `call` run it through Lmod's `hook.apply(name, …)`.
    fn with_hook(
        &self,
        name: &str,
        file: &ModuleFile,
        host: &mut dyn Host,
        call: &mut dyn FnMut(&Lua, Function) -> mlua::Result<()>,
    ) -> Evaluation {
        Script::new(self.languages, file, host).run(|script| {
            let interpreter = self.languages.lua.first()?;
            interpreter.load_site_package(script)?;
            let hooks = interpreter.hooks();
            if !hooks.is_some_and(|hooks| hooks.contains_key(name).unwrap_or(false)) {
                return Ok(());
            }
            let lua = &interpreter.lua;
            interpreter.serve(script, &mut verbs::call, &mut || {
                let hook: Table = lua.globals().get("hook")?;
                call(lua, hook.get("apply")?)
            })
        })
    }

    /// Calls the `load` or the `unload` hook. It may refuse a module, but a fault in it is only a
    /// warning, since it would otherwise stop every load.
    pub fn observe_hook(&self, hook: &str, file: &ModuleFile, host: &mut dyn Host) -> Evaluation {
        let mut evaluation = self.with_hook(hook, file, host, &mut |lua, apply| {
            let names: Table = lua.globals().get("MName")?;
            let name: Table = names.call_method("new", ("mt", file.id.full()))?;
            let module = lua.create_table()?;
            module.set("modFullName", file.id.full())?;
            module.set("fn", file.path.to_string_lossy())?;
            module.set("mname", name)?;
            apply.call((hook, module))
        });
        if let Err(fault) = &evaluation.outcome
            && fault.category == Category::Fault
        {
            evaluation.outcome = host.perform(Directive::Warn(as_warning(hook, file, fault)));
        }
        evaluation
    }

    /// Whether `isVisibleHook` lets a module be listed.
    pub fn is_visible(&self, file: &ModuleFile, host: &mut dyn Host) -> Result<bool> {
        const HOOK: &str = "isVisibleHook";
        let mut is_visible = true;
        let evaluation = self.with_hook(HOOK, file, host, &mut |lua, apply| {
            let module = lua.create_table()?;
            module.set("fullName", file.id.full())?;
            module.set("sn", file.id.name())?;
            module.set("fn", file.path.to_string_lossy())?;
            module.set("isVisible", true)?;
            apply.call::<()>((HOOK, &module))?;
            is_visible = module.get("isVisible")?;
            Ok(())
        });
        evaluation.outcome?;
        Ok(is_visible)
    }

    /// The name that the site gives itself, which prefixes its family variables.
    pub fn site_name(&self, host: &mut dyn Host) -> Result<Option<String>> {
        const HOOK: &str = "SiteName";
        let mut name = None;
        let evaluation = self.with_hook(HOOK, &no_module(), host, &mut |_, apply| {
            name = apply.call(HOOK)?;
            Ok(())
        });
        evaluation.outcome?;
        Ok(name)
    }

    /// What the site prints before a listing of the given kind, and what it prints after it.
    pub fn around_listing(&self, kind: &str, host: &mut dyn Host) -> Result<(String, String)> {
        const HOOK: &str = "msgHook";
        // The hook is given the lines of the listing, and this stands in for them.
        const LISTING: &str = "\0listing\0";
        let mut text = String::new();
        let evaluation = self.with_hook(HOOK, &no_module(), host, &mut |_, apply| {
            let lines: Option<Vec<LuaString>> = apply.call((HOOK, kind, vec![LISTING]))?;
            text.extend(lines.iter().flatten().map(LuaString::to_string_lossy));
            Ok(())
        });
        evaluation.outcome?;
        let (before, after) = text.split_once(LISTING).unwrap_or(("", &text));
        Ok((before.into(), after.into()))
    }

    /// The names of all the hooks that the site has registered, in order.
    pub fn hooks(&self, host: &mut dyn Host) -> Result<Vec<String>> {
        let interpreter = self.languages.lua.first()?;
        interpreter.load_site_package(&mut Script::new(self.languages, &no_module(), host))?;
        let Some(hooks) = interpreter.hooks() else {
            return Ok(Vec::new());
        };
        let pairs = hooks.pairs::<String, Table>().flatten();
        let mut names: Vec<_> = pairs.map(|(name, _)| name).collect();
        names.sort();
        Ok(names)
    }
}

/// The modulefile is not to blame for a fault in a hook, so the warning does not name it.
fn as_warning(hook: &str, file: &ModuleFile, fault: &Diagnostic) -> Diagnostic {
    let cause = Error::HookFailed {
        hook: hook.to_owned(),
        message: fault.message.clone(),
    };
    let warning = Diagnostic::from(cause).chain(fault.chain.clone());
    match &fault.place {
        Some(place) if place.file != file.path => warning.at(&place.file, place.line),
        _ => warning,
    }
}

/// Stands for the file in a hook that is about no module.
fn no_module() -> ModuleFile {
    ModuleFile::new(ModuleId::from_full(""), FILE_NAME.into())
}
