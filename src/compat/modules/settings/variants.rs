//! The options of Environment Modules that change variants, and what the commands of a modulefile do.

use crate::config::{OlderSettings, Settings};

/// Changes the settings for which the site or the user has an option.
pub fn apply(_older: &OlderSettings, _settings: &mut Settings) {}
