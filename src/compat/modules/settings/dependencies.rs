//! The options of Environment Modules that change how dependencies are handled.

use crate::config::{Dependent, OlderSettings, Settings};

/// Changes the settings for which the site or the user has an option.
pub fn apply(older: &OlderSettings, settings: &mut Settings) {
    if older.is_off("MODULES_AUTO_HANDLING") {
        settings.dialect.prereq_loads = false;
        settings.dialect.dependent = Dependent::Objects;
    }
}
