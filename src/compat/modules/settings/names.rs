//! The options of Environment Modules that change what a name means.

use std::path::PathBuf;

use crate::config::{IgnoreCase, OlderSettings, Settings};

/// Changes the settings for which the site or the user has an option.
pub fn apply(older: &OlderSettings, settings: &mut Settings) {
    order_rule_files(older, &mut settings.rule_files);

    let dialect = &mut settings.dialect;
    dialect.implicit_defaults &= !older.is_off("MODULES_IMPLICIT_DEFAULT");
    dialect.leading_parts &= !older.is_off("MODULES_EXTENDED_DEFAULT");
    let days = older.text("MODULES_NEARLY_FORBIDDEN_DAYS");
    if let Some(days) = days.and_then(|days| days.parse().ok()) {
        dialect.nearly_forbidden_days = days;
    }

    let naming = &mut dialect.naming;
    naming.version_specs &= !older.is_off("MODULES_ADVANCED_VERSION_SPEC");
    match older.text("MODULES_ICASE") {
        Some("never") => naming.ignore_case = IgnoreCase::Never,
        Some("always") => naming.ignore_case = IgnoreCase::Always,
        _ => {}
    }

    let layout = &mut dialect.layout;
    layout.needs_magic_line &= older.text("MODULES_MCOOKIE_CHECK") != Some("eval");
    layout.checks_magic_version &= !older.is_off("MODULES_MCOOKIE_VERSION_CHECK");
    if let Some(made) = older.get("MODULES_IGNORED_DIRS") {
        layout.ignored_directories = made.value.to_string().into();
    }
}

/// The files in MODULERCFILE run first, then the site's `rc`, and then the user's. `files` has the
/// last to run at its front.
fn order_rule_files(older: &OlderSettings, files: &mut Vec<PathBuf>) {
    let named = older.paths("MODULERCFILE").unwrap_or_default();
    files.retain(|file| !named.contains(file));
    if older.is_on("MODULES_IGNORE_USER_RC") {
        files.retain(|file| !file.ends_with(".modulerc") && !file.ends_with(".modulerc.lua"));
    }
    files.extend(named.into_iter().rev());
}
