//! The option of Environment Modules that says how much a command tells.

use crate::config::{OlderSettings, Settings};

/// Changes the settings for which the site or the user has an option.
pub fn apply(older: &OlderSettings, settings: &mut Settings) {
    match older.text("MODULES_VERBOSITY") {
        Some("silent") => settings.quiet = true,
        None | Some("concise" | "normal") => {}
        Some(_) => settings.tracing = true,
    }
}
