//! `config`: the settings in force, where each came from, and what rmod makes of the site's hooks.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::Context;
use super::layout::{FAINT, PLAIN, STRONG};
use crate::catalog::Recorder;
use crate::config::Settings;
use crate::container::Store;
use crate::diagnostic::Result;
use crate::lang::CALLED_HOOKS;

/// A wrong setting is reported, and the others are shown all the same.
pub fn run(cx: &Context) -> Result<bool> {
    let (settings, mut faults) = (
        cx.catalog.settings(),
        Settings::read_all(cx.catalog.env()).1,
    );
    let site = cx.catalog.languages().site_package();
    let hooks = site.and_then(|site| {
        site.hooks(&mut Recorder::without_lookups(cx.catalog))
            .map_err(|fault| faults.push(fault))
            .ok()
    });
    let (called, not_called): (Vec<_>, Vec<_>) = hooks
        .into_iter()
        .flatten()
        .partition(|hook| CALLED_HOOKS.contains(&hook.as_str()));
    let paths = |paths: &[PathBuf]| {
        json!(
            paths
                .iter()
                .map(|path| path.to_string_lossy())
                .collect::<Vec<_>>()
        )
    };
    let path = |path: &Option<PathBuf>| json!(path.as_ref().map(|path| path.to_string_lossy()));
    let trees: Vec<_> = cx
        .catalog
        .trees()
        .iter()
        .map(|tree| tree.root.clone())
        .collect();
    let rule_files: Vec<_> = settings
        .rule_files
        .iter()
        .filter(|path| path.exists())
        .cloned()
        .collect();
    let rows = [
        ("dialect", json!(settings.dialect.name)),
        ("modulepath", paths(&trees)),
        (
            "default_modules",
            json!(
                settings
                    .default_modules
                    .iter()
                    .map(ToString::to_string)
                    .collect::<Vec<_>>()
            ),
        ),
        ("strict", json!(settings.strict)),
        ("quiet", json!(settings.quiet)),
        ("read_ahead", json!(settings.read_ahead)),
        ("tclsh", path(&settings.tclsh)),
        ("cache_dir", path(&settings.cache_dir)),
        ("shared_index", path(&settings.shared_index)),
        ("container_runtime", path(&settings.container_runtime)),
        (
            "container_runtime_module",
            json!(
                settings
                    .container_runtime_module
                    .as_ref()
                    .map(ToString::to_string)
            ),
        ),
        (
            "image_store",
            path(
                &Store::new(cx.catalog.env(), settings)
                    .ok()
                    .map(|store| store.own),
            ),
        ),
        ("shared_images", path(&settings.shared_images)),
        (
            "labels",
            json!(
                settings
                    .labels
                    .iter()
                    .map(|(tree, label)| format!("{}={label}", tree.display()))
                    .collect::<Vec<_>>()
            ),
        ),
        ("usage_log", path(&settings.usage_log)),
        ("rule_files", paths(&rule_files)),
        ("package_path", paths(&settings.package_path)),
        ("hooks_called", json!(called)),
        ("hooks_not_called", json!(not_called)),
    ];
    let mut origins = settings.origins.clone();
    let others = [
        ("modulepath", "MODULEPATH"),
        ("package_path", "LMOD_PACKAGE_PATH"),
    ];
    origins.extend(
        others
            .into_iter()
            .filter(|(_, name)| cx.catalog.env().get(name).is_some())
            .map(|(key, name)| (key, name.to_owned())),
    );
    origins.extend(cx.options.quiet.then(|| ("quiet", "--quiet".to_owned())));
    faults.iter().for_each(|fault| cx.console.error(fault));
    if cx.options.json {
        let rows = rows
            .into_iter()
            .chain([("origins", json!(origins))])
            .map(|(key, value)| (key.to_owned(), value));
        return cx
            .console
            .json(&rows.collect::<serde_json::Map<_, _>>())
            .map(|_| faults.is_empty());
    }
    let mut page = cx.console.page();
    for (key, value) in rows {
        let plain = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), String::from)
        };
        let text = value.as_array().map_or_else(
            || plain(&value),
            |items| items.iter().map(plain).collect::<Vec<_>>().join(" "),
        );
        page.put(STRONG, &format!("{key:17} ")).line(
            PLAIN,
            if text.is_empty() || value.is_null() {
                "-"
            } else {
                &text
            },
        );
        origins
            .get(key)
            .inspect(|origin| _ = page.line(FAINT, &format!("  from {origin}")));
    }
    cx.console.show(page).map(|_| faults.is_empty())
}
