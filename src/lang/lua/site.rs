//! Calls the hooks that a site's SitePackage.lua has registered.

use mlua::{Function, Lua, LuaString, MultiValue, ObjectLike, Table, Value};

use super::data::Data;
use super::interpreter::Interpreter;
use super::verbs;
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::lang::Languages;
use crate::lang::error::Error;
use crate::lang::script::Script;
use crate::modulefile::{Directive, Evaluation, Host, ModuleFile};
use crate::name::ModuleId;

/// The hooks that rmod calls. A site may register others, which do nothing.
pub const CALLED_HOOKS: [&str; 5] = ["load", "unload", "isVisibleHook", "SiteName", "msgHook"];

impl Interpreter {
    /// The lists of functions that have been registered, by the hook's name.
    fn hooks(&self) -> Option<Table> {
        self.runtime.raw_get("hooks").ok()
    }
}

/// What a hook gave back.
#[derive(Debug)]
pub struct HookAnswer {
    /// What the last of the hook's functions returned.
    pub results: Vec<Data>,
    /// The arguments, as the hook left them.
    pub arguments: Vec<Data>,
}

impl HookAnswer {
    /// The first value that the hook returned, or nil.
    pub fn result(&self) -> &Data {
        self.results.first().unwrap_or(&Data::Nil)
    }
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

    /// Whether the site has registered a hook.
    pub fn has_hook(&self, name: &str, host: &mut dyn Host) -> Result<bool> {
        Ok(self.hooks(host)?.iter().any(|hook| hook == name))
    }

    /// Calls any hook. Gives `None` if the site has not registered it.
    pub fn call_hook(
        &self,
        name: &str,
        arguments: &[Data],
        host: &mut dyn Host,
    ) -> Result<Option<HookAnswer>> {
        let mut answer = None;
        let evaluation = self.with_hook(name, &no_module(), host, &mut |lua, apply| {
            let values = arguments.iter().map(|argument| argument.to_lua(lua));
            let values: Vec<Value> = values.collect::<mlua::Result<_>>()?;
            let results: MultiValue = apply.call((name, MultiValue::from_vec(values.clone())))?;
            answer = Some(HookAnswer {
                results: results.iter().map(Data::from_lua).collect(),
                arguments: values.iter().map(Data::from_lua).collect(),
            });
            Ok(())
        });
        evaluation.outcome?;
        Ok(answer)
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
    ModuleFile::new(ModuleId::from_full(""), "SitePackage.lua".into())
}
