//! The options of Environment Modules that change collections and the other commands.

use crate::config::{OlderSettings, ResetTarget, Settings};

/// Changes the settings for which the site or the user has an option.
pub fn apply(older: &OlderSettings, settings: &mut Settings) {
    settings.system_name = older.text("MODULES_COLLECTION_TARGET").map(String::from);
    if let Some(pins) = older.switch("MODULES_COLLECTION_PIN_VERSION") {
        settings.pin_versions = pins;
    }
    settings.pin_tags = older.is_on("MODULES_COLLECTION_PIN_TAG");
    settings.editor = older.text("MODULES_EDITOR").map(String::from);
    settings.reset_target = match older.text("MODULES_RESET_TARGET_STATE") {
        None | Some("__init__") => ResetTarget::Login,
        Some("__purge__") => ResetTarget::Purged,
        Some(name) => ResetTarget::Collection(name.to_owned()),
    };
}
