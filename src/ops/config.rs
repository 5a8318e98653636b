//! `config`: the settings in force, where each came from, and what rmod makes of the site's hooks.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::context::{Context, Verbosity};
use super::names::path_text;
use crate::catalog::Recorder;
use crate::container::Store;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::CALLED_HOOKS;

/// The settings that an older tool's variable gives directly, each with that variable.
const SET_BY_VARIABLE: [(&str, &str); 2] = [
    ("modulepath", "MODULEPATH"),
    ("package_path", "LMOD_PACKAGE_PATH"),
];

/// The settings in force. The manual describes each.
#[derive(Serialize)]
pub struct ConfigReport {
    pub dialect: &'static str,
    pub modulepath: Vec<String>,
    pub default_modules: Vec<String>,
    pub strict: bool,
    pub fit: bool,
    pub quiet: bool,
    pub trial: bool,
    pub lmod_release: Option<String>,
    pub read_ahead: Option<bool>,
    pub tclsh: Option<String>,
    pub cache_dir: Option<String>,
    pub shared_index: Option<String>,
    pub container_runtime: Option<String>,
    pub container_runtime_module: Option<String>,
    pub container_keep_variables: Vec<String>,
    pub image_store: Option<String>,
    pub shared_images: Option<String>,
    /// Each as `TREE=LABEL`.
    pub labels: Vec<String>,
    pub usage_log: Option<String>,
    pub lmod_build: Option<String>,
    pub modules_etc: Option<String>,
    pub rule_files: Vec<String>,
    pub package_path: Vec<String>,
    pub site_code: Vec<String>,
    pub hooks_called: Vec<String>,
    pub hooks_not_called: Vec<String>,
    /// For each setting that is set, the file, variable or option that set it.
    pub origins: BTreeMap<&'static str, String>,
    /// The settings that are wrong, and are left out.
    #[serde(skip)]
    pub faults: Vec<Diagnostic>,
}

/// Reports the settings. A wrong one does not keep the others from being shown.
pub fn config(cx: &Context) -> ConfigReport {
    let settings = cx.settings();
    // Site code that fails is among the context's faults.
    let hooks = site_hooks(cx).unwrap_or_default();
    let (hooks_called, hooks_not_called) = hooks
        .into_iter()
        .partition(|hook| CALLED_HOOKS.contains(&hook.as_str()));

    let path = |path: &Option<PathBuf>| path.as_deref().map(path_text);
    let trees = cx.catalog().trees();
    let rule_files = settings.rule_files.iter().filter(|file| file.exists());
    let store = Store::new(cx.env(), settings).ok();
    let site_files = settings
        .site_code
        .files()
        .chain(settings.site_code.tcl_files());
    let labels = settings.labels.iter();
    ConfigReport {
        dialect: settings.dialect.name,
        modulepath: trees.iter().map(|tree| path_text(&tree.root)).collect(),
        default_modules: settings
            .default_modules
            .iter()
            .map(ToString::to_string)
            .collect(),
        strict: settings.strict,
        fit: settings.fit,
        quiet: settings.quiet,
        trial: settings.trial,
        lmod_release: settings.lmod_release.clone(),
        read_ahead: settings.read_ahead,
        tclsh: path(&settings.tclsh),
        cache_dir: path(&settings.cache_dir),
        shared_index: path(&settings.shared_index),
        container_runtime: path(&settings.container_runtime),
        container_runtime_module: settings
            .container_runtime_module
            .as_ref()
            .map(ToString::to_string),
        container_keep_variables: settings.container_keep_variables.clone(),
        image_store: store.map(|store| path_text(&store.own)),
        shared_images: path(&settings.shared_images),
        labels: labels
            .map(|(tree, label)| format!("{}={label}", tree.display()))
            .collect(),
        usage_log: path(&settings.usage_log),
        lmod_build: path(&settings.lmod_build),
        modules_etc: path(&settings.modules_etc),
        rule_files: rule_files.map(|file| path_text(file)).collect(),
        package_path: settings
            .package_path
            .iter()
            .map(|path| path_text(path))
            .collect(),
        site_code: site_files.map(path_text).collect(),
        hooks_called,
        hooks_not_called,
        origins: origins(cx),
        faults: cx.faults().to_vec(),
    }
}

/// The names of the hooks that the site's SitePackage.lua registers.
fn site_hooks(cx: &Context) -> Result<Vec<String>> {
    match cx.catalog().languages().site_package() {
        Some(site) => site.hooks(&mut Recorder::without_lookups(cx.catalog())),
        None => Ok(Vec::new()),
    }
}

fn origins(cx: &Context) -> BTreeMap<&'static str, String> {
    let mut origins = cx.settings().origins.clone();
    for (setting, variable) in SET_BY_VARIABLE {
        if cx.env().get(variable).is_some() {
            origins.insert(setting, variable.to_owned());
        }
    }
    if cx.setup().verbosity == Verbosity::Quiet {
        origins.insert("quiet", "--quiet".to_owned());
    }
    origins
}
