//! Where a site and its users keep Lmod's files.

use std::path::{Path, PathBuf};

use super::build::BUILT_IN_PACKAGE;
use crate::config::{OlderSettings, Settings, directories};
use crate::env::Environment;

const DEFAULT_CONFIG_DIRECTORY: &str = "/etc/lmod";

/// The files that Lua's `require` tries for the site's package, in each directory.
const PACKAGE_FILES: [&str; 2] = ["SitePackage.lua", "SitePackage/init.lua"];

/// The user's files of rules, in the home directory, the strongest first.
const USER_RULE_FILES: [&str; 2] = [".modulerc.lua", ".modulerc"];

/// The settings that can list the site's files of rules. Only one of them counts.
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

/// Finds the site's code that runs before SitePackage.lua.
pub fn find_preludes(settings: &mut Settings) {
    let older = &settings.older;
    let mut files = older.paths("LMOD_SITEPACKAGE_PREPEND").unwrap_or_default();
    let directory = config_directory(older);
    if directory.is_dir() {
        files.push(config_file(older));
        settings.package_path.push(directory.to_owned());
    }
    files.retain(|file| file.exists());
    settings.site_code.preludes = files;
}

/// Finds SitePackage.lua. The last directory that has one wins, and Lmod's own comes after all.
pub fn find_site_package(settings: &mut Settings) {
    let built_in = settings.older.path(BUILT_IN_PACKAGE).map(Path::to_owned);
    let directories = settings.package_path.iter().rev();
    let on_path = directories.flat_map(|directory| PACKAGE_FILES.map(|name| directory.join(name)));
    settings.site_code.package = on_path.chain(built_in).find(|file| file.exists());
}

/// The files of rules for all trees, the strongest first. They need not exist.
pub fn rule_files(env: &Environment, older: &OlderSettings) -> Vec<PathBuf> {
    let mut files = Vec::new();
    if let Some(home) = directories::home(env) {
        files.extend(USER_RULE_FILES.map(|name| home.join(name)));
    }
    files.extend(site_rule_files(older));
    files
}

/// The site's files of rules for all trees, the strongest first. They need not exist.
pub fn site_rule_files(older: &OlderSettings) -> Vec<PathBuf> {
    let setting = older.strongest(&SITE_RULE_SETTINGS);
    let named = setting.and_then(|name| older.paths(name));
    named.unwrap_or_else(|| default_rule_file(older).into_iter().collect())
}

/// The site's admin.list. It need not exist.
pub fn admin_list(older: &OlderSettings) -> Option<PathBuf> {
    let named = older.path("LMOD_ADMIN_FILE").map(PathBuf::from);
    named.or_else(|| Some(etc_directory(older)?.join("admin.list")))
}

/// The site's lmod_config.lua. It need not exist.
pub fn config_file(older: &OlderSettings) -> PathBuf {
    config_directory(older).join("lmod_config.lua")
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
