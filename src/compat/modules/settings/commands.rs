//! The options of Environment Modules that change collections and the other commands.

use crate::config::{OlderSettings, Settings};

/// Changes the settings for which the site or the user has an option.
pub fn apply(_older: &OlderSettings, _settings: &mut Settings) {}
