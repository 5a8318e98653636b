//! The options of Environment Modules that change how dependencies are handled.

use crate::config::{Dependent, Handling, OlderSettings, Settings, StickyPurge};

/// Changes the settings for which the site or the user has an option.
pub fn apply(older: &OlderSettings, settings: &mut Settings) {
    if older.is_off("MODULES_AUTO_HANDLING") {
        settings.dialect.prereq_loads = false;
        settings.dialect.dependent = Dependent::Objects;
    }
    let aborting = older.text("MODULES_ABORT_ON_ERROR").unwrap_or_default();
    let aborts = |command| aborting.split(':').any(|listed| listed == command);
    settings.dialect.handling = Some(Handling {
        unloads_conflicts: older.is_on("MODULES_CONFLICT_UNLOAD"),
        requires_opener: older.is_on("MODULES_REQUIRE_VIA"),
        has_unique_names: older.is_on("MODULES_UNIQUE_NAME_LOADED"),
        loads_are_requirements: !older.is_off("MODULES_IMPLICIT_REQUIREMENT"),
        provides_extensions: !older.is_on("MODULES_INFO_EXTENSION"),
        takes_first_match: older.text("MODULES_UNLOAD_MATCH_ORDER") == Some("returnfirst"),
        switch_needs_dependents: aborts("switch"),
        purge_needs_all: aborts("purge"),
        sticky_purge: match older.text("MODULES_STICKY_PURGE") {
            Some("warning") => StickyPurge::Warning,
            Some("silent") => StickyPurge::Silent,
            _ => StickyPurge::Error,
        },
    });
}
