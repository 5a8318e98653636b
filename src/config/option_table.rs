//! The options that `module config` and siteconfig.tcl know by name.

use std::ffi::OsString;

use super::OlderSettings;
use crate::diagnostic::Result;
use crate::env::Change;

/// The options of an older tool. `compat` supplies them.
pub trait OptionTable {
    /// The name and the value of each option that has a value.
    fn values(&self, older: &OlderSettings) -> Vec<(&'static str, String)>;

    /// The name under which an option is kept among the older settings.
    fn variable_of(&self, option: &str) -> Result<&'static str>;

    /// The change to the shell for the words after `module config`: `NAME VALUE` or `--reset NAME`.
    fn change(&self, older: &OlderSettings, words: [OsString; 2]) -> Result<Change>;
}
