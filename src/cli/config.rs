//! `config`: the settings in force, and what rmod makes of the site's hooks.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::Context;
use super::layout::{PLAIN, STRONG};
use crate::catalog::Recorder;
use crate::container::Store;
use crate::diagnostic::Result;
use crate::lang::CALLED_HOOKS;

pub fn run(cx: &Context) -> Result<bool> {
    let settings = &cx.catalog.settings;
    let site = cx.catalog.languages.site_package();
    let hooks =
        site.map(|site| site.hooks(&mut Recorder::without_lookups(cx.catalog))).transpose()?.unwrap_or_default();
    let (called, not_called): (Vec<_>, Vec<_>) =
        hooks.into_iter().partition(|hook| CALLED_HOOKS.contains(&hook.as_str()));
    let paths = |paths: &[PathBuf]| json!(paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>());
    let path = |path: &Option<PathBuf>| json!(path.as_ref().map(|path| path.to_string_lossy()));
    let trees: Vec<_> = cx.catalog.trees().iter().map(|tree| tree.root.clone()).collect();
    let rule_files: Vec<_> = settings.rule_files.iter().filter(|path| path.exists()).cloned().collect();
    let rows = [
        ("dialect", json!(settings.dialect.name)),
        ("modulepath", paths(&trees)),
        ("default_modules", json!(settings.default_modules.iter().map(ToString::to_string).collect::<Vec<_>>())),
        ("strict", json!(settings.strict)),
        ("quiet", json!(settings.quiet)),
        ("tclsh", path(&settings.tclsh)),
        ("cache_dir", path(&settings.cache_dir)),
        ("shared_index", path(&settings.shared_index)),
        ("container_runtime", path(&settings.container_runtime)),
        ("container_runtime_module", json!(settings.container_runtime_module.as_ref().map(ToString::to_string))),
        ("image_store", path(&Store::new(&cx.catalog.env, settings).ok().map(|store| store.own))),
        ("shared_images", path(&settings.shared_images)),
        ("rule_files", paths(&rule_files)),
        ("package_path", paths(&settings.package_path)),
        ("hooks_called", json!(called)),
        ("hooks_not_called", json!(not_called)),
    ];
    if cx.options.json {
        return cx
            .console
            .json(&rows.into_iter().map(|(key, value)| (key.to_owned(), value)).collect::<serde_json::Map<_, _>>());
    }
    let mut page = cx.console.page();
    for (key, value) in rows {
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let text = value
            .as_array()
            .map_or_else(|| plain(&value), |items| items.iter().map(plain).collect::<Vec<_>>().join(" "));
        page.put(STRONG, &format!("{key:17} "))
            .line(PLAIN, if text.is_empty() || value.is_null() { "-" } else { &text });
    }
    cx.console.show(page)
}
