//! Where a site and its users keep Lmod's files.

use std::path::{Path, PathBuf};

use crate::config::OlderSettings;
use crate::env::Environment;

const DEFAULT_CONFIG_DIRECTORY: &str = "/etc/lmod";

/// The user's files of rules, in the home directory, the strongest first.
const USER_RULE_FILES: [&str; 2] = [".modulerc.lua", ".modulerc"];

/// The settings that can list the site's files of rules. Only the first that is made counts.
const SITE_RULE_SETTINGS: [&str; 3] = ["LMOD_MODULERC", "LMOD_MODULERCFILE", "MODULERCFILE"];

/// The directory of lmod_config.lua. It may also hold SitePackage.lua and lmodrc.lua.
pub fn config_directory(older: &OlderSettings) -> &Path {
    let configured = older.path("LMOD_CONFIG_DIR");
    configured.unwrap_or(Path::new(DEFAULT_CONFIG_DIRECTORY))
}

/// The `etc` directory beside Lmod's versions, which may hold rc.lua, admin.list and lmodrc.lua.
pub fn etc_directory(older: &OlderSettings) -> Option<PathBuf> {
    Some(older.path("LMOD_ROOT")?.join("etc"))
}

/// The files of rules for all trees, the strongest first. They need not exist.
pub fn rule_files(env: &Environment, older: &OlderSettings) -> Vec<PathBuf> {
    let mut files = Vec::new();
    if let Some(home) = env.path("HOME") {
        files.extend(USER_RULE_FILES.map(|name| home.join(name)));
    }
    let named = SITE_RULE_SETTINGS.iter().find_map(|name| older.paths(name));
    match named {
        Some(site_files) => files.extend(site_files),
        None => files.extend(default_rule_file(older)),
    }
    files
}

fn default_rule_file(older: &OlderSettings) -> Option<PathBuf> {
    let etc = etc_directory(older)?;
    let in_lua = etc.join("rc.lua");
    Some(if in_lua.exists() {
        in_lua
    } else {
        etc.join("rc")
    })
}
