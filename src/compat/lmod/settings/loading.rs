//! Lmod's settings that change what a load does.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::error::Error;
use crate::catalog::normal;
use crate::config::{Dialect, OlderSettings, Second, Settings};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::IfPresent;

const IGNORE_PATTERNS: &str = "LMOD_FILE_IGNORE_PATTERNS";
const MAXDEPTH: &str = "LMOD_MAXDEPTH";
const NEARLY_FORBIDDEN_DAYS: &str = "LMOD_NEARLY_FORBIDDEN_DAYS";
const TCLSH: &str = "LMOD_TCLSH";

/// The setting's name, and then its older name.
const NO_AUTOSWAP: [&str; 2] = [
    "LMOD_DISABLE_NAME_AUTOSWAP",
    "LMOD_DISABLE_SAME_NAME_AUTOSWAP",
];

/// Each setting, with the variable that it gives to `tclsh`.
const TCLSH_VARIABLES: [(&str, &str); 2] = [
    ("LMOD_LD_LIBRARY_PATH", "LD_LIBRARY_PATH"),
    ("LMOD_LD_PRELOAD", "LD_PRELOAD"),
];

/// Changes the fields of the `lmod` dialect for which the site has a setting.
pub fn adjust_dialect(older: &OlderSettings, dialect: &mut Dialect) -> Result<()> {
    adjust_replacing(older, dialect);
    adjust_variables(older, dialect);
    adjust_finding(older, dialect)
}

/// Takes the site's Tcl interpreter. Lmod's default, the bare word, leaves the search to rmod.
pub fn apply_tclsh(settings: &mut Settings) {
    let Some(tclsh) = settings.older.path(TCLSH) else {
        return;
    };
    if tclsh != Path::new("tclsh") && settings.yields_to("tclsh", TCLSH) {
        settings.tclsh = Some(tclsh.to_owned());
        settings.note_origin("tclsh", TCLSH);
    }
}

fn adjust_replacing(older: &OlderSettings, dialect: &mut Dialect) {
    let no_autoswap = older.strongest(&NO_AUTOSWAP);
    if no_autoswap.is_some_and(|name| older.is_on(name)) {
        dialect.second_version = Second::IsRefused;
    }
    if older.is_off("LMOD_AUTO_SWAP") {
        dialect.second_in_family = Second::IsRefused;
    }
    if older.text("LMOD_EXPERT").is_some() {
        dialect.second_in_family = Second::StaysBeside;
    }
    if older.is_on("LMOD_DOWNSTREAM_CONFLICTS") {
        dialect.conflicts_last = true;
    }
    // Lmod has taken this variable over from Environment Modules.
    if older.is_on("MODULES_AUTO_HANDLING") {
        dialect.prereq_loads = true;
    }
}

fn adjust_variables(older: &OlderSettings, dialect: &mut Dialect) {
    if older.is_on("LMOD_DUPLICATE_PATHS") {
        dialect.if_present = IfPresent::Repeat;
    }
    // Where both are on, this wins over LMOD_DUPLICATE_PATHS.
    if older.is_on("LMOD_TMOD_PATH_RULE") {
        dialect.if_present = IfPresent::Leave;
    }
    if let Some(order) = older.text("LMOD_PREPEND_BLOCK") {
        dialect.prepends_in_reverse = matches!(&*order.to_lowercase(), "reverse" | "no");
    }
    if let Some(names) = older.text("LMOD_QUARANTINE_VARS") {
        dialect.quarantined = names.split(':').map(String::from).collect();
    }
    for (setting, variable) in TCLSH_VARIABLES {
        if let Some(value) = older.path(setting) {
            let value = value.as_os_str().as_bytes().into();
            dialect.tclsh_variables.push((variable, value));
        }
    }
}

fn adjust_finding(older: &OlderSettings, dialect: &mut Dialect) -> Result<()> {
    if older.is_on("LMOD_TMOD_FIND_FIRST") {
        dialect.first_tree_wins = true;
        dialect.marked_copy_wins = false;
    }
    if older.is_on("LMOD_EXACT_MATCH") {
        dialect.implicit_defaults = false;
        dialect.marked_defaults = false;
    }
    if older.is_off("LMOD_EXTENDED_DEFAULT") {
        dialect.leading_parts = false;
        dialect.leading_letters = false;
    }
    dialect.undotted_versions = older.is_on("LMOD_DOT_HIDDEN_LOAD_ALIAS");
    dialect.layout.has_tcl = !older.is_off("LMOD_ALLOW_TCL_MFILES");

    if let Some(patterns) = older.list(IGNORE_PATTERNS) {
        dialect.layout.ignored = patterns.to_vec();
    }
    let form = r#"a Lua list of patterns, such as {"%.bak$"}"#;
    if let Some(patterns) = parsed(older, IGNORE_PATTERNS, form, lua_list)? {
        dialect.layout.ignored = patterns;
    }
    if let Some(depths) = parsed(older, MAXDEPTH, "TREE:DEPTH;TREE:DEPTH", name_depths)? {
        dialect.layout.name_depths = depths;
    }
    let number = |text: &str| text.trim().parse().ok();
    if let Some(days) = parsed(older, NEARLY_FORBIDDEN_DAYS, "a number of days", number)? {
        dialect.nearly_forbidden_days = days;
    }
    Ok(())
}

/// What `parse` makes of a setting, if that is given as text.
fn parsed<T>(
    older: &OlderSettings,
    name: &'static str,
    form: &'static str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>> {
    let Some(text) = older.text(name) else {
        return Ok(None);
    };
    if let Some(value) = parse(text) {
        return Ok(Some(value));
    }
    let value = text.to_owned();
    let fault = Diagnostic::from(Error::BadValue { name, value, form });
    Err(older.blame(name, fault))
}

/// Reads a list of strings as Lua writes it. The text has no library that it could call.
fn lua_list(text: &str) -> Option<Vec<String>> {
    let lua = mlua::Lua::new_with(mlua::StdLib::NONE, mlua::LuaOptions::default()).ok()?;
    let chunk = lua.load(format!("return {text}"));
    chunk.set_environment(lua.create_table().ok()?).eval().ok()
}

fn name_depths(text: &str) -> Option<Vec<(PathBuf, usize)>> {
    let mut words = text.split([':', ';']).filter(|word| !word.is_empty());
    let mut depths = Vec::new();
    while let Some(tree) = words.next() {
        let depth = words.next()?.parse().ok()?;
        depths.push((normal(Path::new(tree)), depth));
    }
    Some(depths)
}
