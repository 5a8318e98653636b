//! Lmod's settings that change what a load does.

use crate::config::{Dialect, OlderSettings, Second};
use crate::diagnostic::Result;
use crate::env::IfPresent;

/// Changes the fields of the `lmod` dialect for which the site has a setting.
pub fn adjust_dialect(older: &OlderSettings, dialect: &mut Dialect) -> Result<()> {
    if older.is_on("LMOD_DISABLE_SAME_NAME_AUTOSWAP") {
        dialect.second_version = Second::IsRefused;
        dialect.second_in_family = Second::IsRefused;
    }
    if older.is_on("LMOD_TMOD_FIND_FIRST") {
        dialect.first_tree_wins = true;
    }
    if older.is_on("LMOD_EXACT_MATCH") {
        dialect.implicit_defaults = false;
        dialect.marked_defaults = false;
    }
    if older.is_off("LMOD_EXTENDED_DEFAULT") {
        dialect.leading_parts = false;
    }
    if older.is_off("LMOD_AUTO_SWAP") {
        dialect.second_in_family = Second::IsRefused;
    }
    if older.is_on("LMOD_DOWNSTREAM_CONFLICTS") {
        dialect.conflicts_last = true;
    }
    // Lmod has taken this variable over from Environment Modules.
    if older.is_on("MODULES_AUTO_HANDLING") {
        dialect.prereq_loads = true;
    }
    if older.is_on("LMOD_DUPLICATE_PATHS") {
        dialect.if_present = IfPresent::Repeat;
    }
    // Where both are on, this wins over LMOD_DUPLICATE_PATHS.
    if older.is_on("LMOD_TMOD_PATH_RULE") {
        dialect.if_present = IfPresent::Leave;
    }
    Ok(())
}
