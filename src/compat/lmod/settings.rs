//! The variables and files with which sites and users have set Lmod up.

use std::path::PathBuf;

use crate::config::{Dialect, Second, Settings, Source, module_list, switch};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Environment, IfPresent};

/// The user's files of rules, in the home directory, the strongest first.
const USER_RULE_FILES: [&str; 2] = [".modulerc.lua", ".modulerc"];

/// The variables that can list the site's files of rules. Only the first that is set counts.
const SITE_RULE_VARIABLES: [&str; 3] = ["LMOD_MODULERC", "LMOD_MODULERCFILE", "MODULERCFILE"];

const DEFAULT_MODULES: &str = "LMOD_SYSTEM_DEFAULT_MODULES";

/// What a site puts in that variable to have no default modules.
const NO_DEFAULT_MODULES: &str = "__NO_SYSTEM_DEFAULT_MODULES__";

/// Lmod's settings.
#[derive(Debug)]
pub struct LmodSettings;

impl Source for LmodSettings {
    fn dialect_name(&self) -> &'static str {
        Dialect::LMOD.name
    }

    fn adjust_dialect(&self, env: &Environment, dialect: &mut Dialect) -> Result<()> {
        let is_on = |variable| switch(env, variable).map(|value| value == Some(true));
        let is_off = |variable| switch(env, variable).map(|value| value == Some(false));

        if is_on("LMOD_DISABLE_SAME_NAME_AUTOSWAP")? {
            dialect.second_version = Second::IsRefused;
            dialect.second_in_family = Second::IsRefused;
        }
        if is_on("LMOD_TMOD_FIND_FIRST")? {
            dialect.first_tree_wins = true;
        }
        if is_on("LMOD_EXACT_MATCH")? {
            dialect.implicit_defaults = false;
            dialect.marked_defaults = false;
        }
        if is_off("LMOD_EXTENDED_DEFAULT")? {
            dialect.leading_parts = false;
        }
        if is_off("LMOD_AUTO_SWAP")? {
            dialect.second_in_family = Second::IsRefused;
        }
        if is_on("LMOD_DOWNSTREAM_CONFLICTS")? {
            dialect.conflicts_last = true;
        }
        // Lmod has taken this variable over from Environment Modules.
        if is_on("MODULES_AUTO_HANDLING")? {
            dialect.prereq_loads = true;
        }
        if is_on("LMOD_DUPLICATE_PATHS")? {
            dialect.if_present = IfPresent::Repeat;
        }
        // Where both are on, this wins over LMOD_DUPLICATE_PATHS.
        if is_on("LMOD_TMOD_PATH_RULE")? {
            dialect.if_present = IfPresent::Leave;
        }
        Ok(())
    }

    fn apply(&self, env: &Environment, settings: &mut Settings, faults: &mut Vec<Diagnostic>) {
        faults.extend(apply_default_modules(env, settings).err());
        apply_quiet(env, settings);
        match switch(env, "LMOD_PIN_VERSIONS") {
            Ok(Some(pins)) => settings.pin_versions = pins,
            Ok(None) => {}
            Err(fault) => faults.push(fault),
        }
        settings.package_path = path_list(env, "LMOD_PACKAGE_PATH").unwrap_or_default();
        settings.site_name = env.text("LMOD_SITE_NAME").map(String::from);
        settings.rule_files.extend(rule_files(env));
    }
}

fn apply_default_modules(env: &Environment, settings: &mut Settings) -> Result<()> {
    let Some(text) = env.text(DEFAULT_MODULES) else {
        return Ok(());
    };
    // A site may have set rmod's own variable because this one holds something that rmod refuses.
    if env.text("RMOD_DEFAULT_MODULES").is_some() {
        return Ok(());
    }
    let mut modules = module_list(DEFAULT_MODULES, text)?;
    modules.retain(|module| module.text() != NO_DEFAULT_MODULES);
    settings.default_modules = modules;
    let origin = DEFAULT_MODULES.to_owned();
    settings.origins.insert("default_modules", origin);
    Ok(())
}

/// To Lmod, any value at all of these variables means yes.
fn apply_quiet(env: &Environment, settings: &mut Settings) {
    let mut variables = ["LMOD_QUIET", "LMOD_EXPERT"].into_iter();
    if let Some(variable) = variables.find(|variable| env.text(variable).is_some()) {
        settings.quiet = true;
        settings.origins.insert("quiet", variable.to_owned());
    }
}

fn rule_files(env: &Environment) -> Vec<PathBuf> {
    let mut files = Vec::new();
    if let Some(home) = env.path("HOME") {
        files.extend(USER_RULE_FILES.map(|name| home.join(name)));
    }
    let mut variables = SITE_RULE_VARIABLES.into_iter();
    if let Some(site_files) = variables.find_map(|variable| path_list(env, variable)) {
        files.extend(site_files);
    }
    files
}

/// The entries of a colon-separated variable that are not empty, or `None` if it is unset.
fn path_list(env: &Environment, variable: &str) -> Option<Vec<PathBuf>> {
    let paths = std::env::split_paths(env.get(variable)?.as_path());
    Some(paths.filter(|path| !path.as_os_str().is_empty()).collect())
}
