//! What a site adds to Lmod, SitePackage.lua and its hooks, and the tables that Lmod leaves behind.

use std::cell::{Cell, OnceCell};

use mlua::chunk::ChunkMode;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, ObjectLike, Table};

use super::{Interpreter, verbs};
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::lang::{Languages, Script};
use crate::modulefile::{Directive, Host, ModuleFile};
use crate::name::ModuleId;

pub const CALLED_HOOKS: [&str; 5] = ["load", "unload", "isVisibleHook", "SiteName", "msgHook"];

#[derive(Default)]
pub struct Status {
    started: Cell<bool>,
    outcome: OnceCell<Result<()>>,
}

pub struct SitePackage<'a> {
    pub(in crate::lang) languages: &'a Languages,
}

/// A module in Lmod's own record.
pub struct LmodEntry {
    pub id: ModuleId,
    pub asked: String,
    pub active: bool,
    pub automatic: bool,
}

impl Interpreter {
    pub(super) fn load_site_package(&self, script: &mut Script) -> Result<()> {
        if !self.site.started.replace(true) {
            let candidates = script
                .languages
                .settings
                .package_path
                .iter()
                .map(|folder| folder.join("SitePackage.lua"));
            let load = |path| {
                let file = ModuleFile::new(script.file.id.clone(), path);
                let mut site = Script::new(script.languages, &file, script.host);
                site.share_private_variables();
                self.hosted(&mut site, verbs::call, || {
                    self.runtime
                        .raw_get::<Function>("need_library")?
                        .call::<()>(())?;
                    self.lua.register_module("SitePackage", true)?;
                    let chunk = self
                        .lua
                        .load(file.source()?)
                        .set_name(format!("@{}", file.path.display()));
                    Ok(chunk.set_mode(ChunkMode::Text).exec()?)
                })
            };
            let outcome = candidates
                .into_iter()
                .find(|path| path.exists())
                .map_or(Ok(()), load);
            script.inherit_private_variables();
            self.site.outcome.get_or_init(|| outcome);
        }
        self.site.outcome.get().cloned().unwrap_or(Ok(()))
    }

    fn hooks(&self) -> Option<Table> {
        self.runtime.raw_get("hooks").ok()
    }

    pub fn lmod_table(&self, source: &[u8]) -> Result<(Vec<LmodEntry>, Vec<String>)> {
        let read = || -> mlua::Result<_> {
            let globals = self.lua.create_table()?;
            self.lua
                .load(source)
                .set_name("=table")
                .set_mode(ChunkMode::Text)
                .set_environment(globals.clone())
                .exec()?;
            let whole: Table = globals.get("_ModuleTable_")?;
            let mut entries = Vec::new();
            for pair in whole.get::<Table>("mT")?.pairs::<String, Table>() {
                let (name, entry) = pair?;
                let full: String = entry.get("fullName")?;
                let module = LmodEntry {
                    id: ModuleId::split_at(&full, name.len()),
                    asked: entry.get::<Option<String>>("userName")?.unwrap_or(full),
                    active: entry.get::<String>("status")? == "active",
                    automatic: entry.get::<Option<u32>>("stackDepth")?.unwrap_or(0) > 0
                        || entry.get::<Option<i64>>("ref_count")?.is_some(),
                };
                entries.push((
                    entry.get::<Option<i64>>("loadOrder")?.unwrap_or(0).abs(),
                    module,
                ));
            }
            entries.sort_by_key(|(order, _)| *order);
            Ok((
                entries.into_iter().map(|(_, entry)| entry).collect(),
                whole.get::<Option<_>>("mpathA")?.unwrap_or_default(),
            ))
        };
        self.budget.replace(Default::default());
        read().map_err(|error| {
            Diagnostic::fault(format!(
                "this is not a table of Lmod's: {}",
                error.to_string().lines().next().unwrap_or_default()
            ))
        })
    }
}

impl SitePackage<'_> {
    /// `None` if the site has no such hook.
    fn apply<A: IntoLuaMulti, R: FromLuaMulti, T>(
        &self,
        name: &str,
        (file, host): (&ModuleFile, &mut dyn Host),
        arguments: impl FnOnce(&Lua) -> mlua::Result<A>,
        read: impl FnOnce(R) -> mlua::Result<T>,
    ) -> Result<Option<T>> {
        let interpreter = self.languages.lua()?;
        let script = &mut Script::new(self.languages, file, host);
        interpreter.load_site_package(script)?;
        if !interpreter
            .hooks()
            .is_some_and(|hooks| hooks.contains_key(name).unwrap_or(false))
        {
            return Ok(None);
        }
        interpreter.hosted(script, verbs::call, || {
            let apply: Function = interpreter
                .lua
                .globals()
                .get::<Table>("hook")?
                .get("apply")?;
            Ok(Some(read(
                apply.call((name, arguments(&interpreter.lua)?))?,
            )?))
        })
    }

    /// The `load` or the `unload` hook. It may refuse a module, but a fault in it must not stop every load.
    pub fn announce(&self, hook: &str, file: &ModuleFile, host: &mut dyn Host) -> Result<()> {
        let describe = |lua: &Lua| {
            let table = lua.create_table_from([
                ("modFullName", file.id.full()),
                ("fn", &file.path.to_string_lossy()),
            ])?;
            table.set(
                "mname",
                lua.globals()
                    .get::<Table>("MName")?
                    .call_method::<Table>("new", ("mt", file.id.full()))?,
            )?;
            Ok(table)
        };
        match self.apply(hook, (file, host), describe, |()| Ok(())) {
            Err(mut fault) if fault.category == Category::Fault => {
                (fault.message, fault.hint) =
                    (format!("the site's {hook} hook: {}", fault.message), None);
                fault.place.take_if(|place| place.file == file.path);
                host.perform(Directive::Warn(fault))
            }
            other => other.map(drop),
        }
    }

    pub fn is_visible(&self, file: &ModuleFile, host: &mut dyn Host) -> Result<bool> {
        let asked = OnceCell::new();
        let describe = |lua: &Lua| {
            let table = lua.create_table_from([
                ("fullName", file.id.full()),
                ("sn", file.id.name()),
                ("fn", &file.path.to_string_lossy()),
            ])?;
            table.set("isVisible", true)?;
            Ok(asked.get_or_init(|| table).clone())
        };
        let answer = |()| asked.get().map_or(Ok(true), |table| table.get("isVisible"));
        Ok(self
            .apply("isVisibleHook", (file, host), describe, answer)?
            .unwrap_or(true))
    }

    pub fn site_name(&self, host: &mut dyn Host) -> Result<Option<String>> {
        Ok(self
            .apply("SiteName", (&no_module(), host), |_| Ok(()), Ok)?
            .flatten())
    }

    /// What the site prints before and after a listing.
    pub fn around_listing(&self, kind: &str, host: &mut dyn Host) -> Result<(String, String)> {
        const LISTING: &str = "\0listing\0";
        let read = |lines: Option<Vec<mlua::LuaString>>| {
            Ok(lines
                .iter()
                .flatten()
                .map(mlua::LuaString::to_string_lossy)
                .collect::<String>())
        };
        let text = self
            .apply(
                "msgHook",
                (&no_module(), host),
                |_| Ok((kind, vec![LISTING])),
                read,
            )?
            .unwrap_or_default();
        let (before, after) = text.split_once(LISTING).unwrap_or(("", &text));
        Ok((before.into(), after.into()))
    }

    /// The names of all the hooks that the site has registered.
    pub fn hooks(&self, host: &mut dyn Host) -> Result<Vec<String>> {
        let interpreter = self.languages.lua()?;
        interpreter.load_site_package(&mut Script::new(self.languages, &no_module(), host))?;
        let hooks = interpreter.hooks();
        let mut names: Vec<_> = hooks
            .iter()
            .flat_map(|hooks| hooks.pairs::<String, Table>().flatten())
            .map(|(name, _)| name)
            .collect();
        names.sort();
        Ok(names)
    }
}

fn no_module() -> ModuleFile {
    ModuleFile::new(ModuleId::from_full(""), "SitePackage.lua".into())
}
