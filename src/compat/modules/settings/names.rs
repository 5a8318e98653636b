//! The options of Environment Modules that change what a name means.

use crate::config::{OlderSettings, Settings};

/// Changes the settings for which the site or the user has an option.
pub fn apply(older: &OlderSettings, settings: &mut Settings) {
    if older.is_off("MODULES_IMPLICIT_DEFAULT") {
        settings.dialect.implicit_defaults = false;
    }
    if older.is_off("MODULES_EXTENDED_DEFAULT") {
        settings.dialect.leading_parts = false;
    }
}
