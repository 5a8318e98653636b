//! Recognises the calls that other tools make to Lmod's programs, such as `lmod` and `spider`.

use std::ffi::OsString;
use std::path::Path;

use clap::ValueEnum;

use crate::config::LMOD_VERSION;
use crate::config::installation::LINK_NAMES;
use crate::shell::Shell;

/// The hidden command that stands in for Lmod's `spider` program.
pub const SPIDER_COMMAND: &str = "__spider";

/// The hidden command that the functions `clearMT` and `clearLmod` call.
const CLEAR_COMMAND: &str = "__clearLMOD_cmd";

/// One of Lmod's programs, as which rmod has been called.
pub enum Program {
    /// `$LMOD_CMD SHELL …`, or `$LMOD_CMD --OPTION` with no shell.
    Lmod(Option<Shell>),
    /// Any other program in `$LMOD_DIR`, for which there is a hidden command.
    Companion,
}

/// Which of Lmod's programs is meant, if any. `words` is rewritten as arguments for rmod.
pub fn recognise(program: &Path, words: &mut Vec<OsString>) -> Option<Program> {
    let mut companions = LINK_NAMES.iter().filter(|name| **name != "lmod");
    if let Some(name) = companions.find(|name| program.ends_with(name)) {
        words.insert(0, format!("__{name}").into());
        return Some(Program::Companion);
    }
    let first = words.first()?.to_str()?;
    if first == CLEAR_COMMAND {
        return Some(Program::Companion);
    }
    if let Some(shell) = shell_named(first) {
        words.remove(0);
        return Some(Program::Lmod(Some(shell)));
    }
    let has_no_shell = program.ends_with("lmod") && first.starts_with('-');
    has_no_shell.then_some(Program::Lmod(None))
}

/// Lets `module spider -o spider-json` reach the `spider` program too.
pub fn redirect_spider_json(words: &mut [OsString]) {
    if words == ["spider", "-o", "spider-json"] {
        words[0] = SPIDER_COMMAND.into();
    }
}

fn shell_named(word: &str) -> Option<Shell> {
    // Lmod's `shell` stands for whichever shell is calling.
    let name = if word == "shell" { "sh" } else { word };
    Shell::from_str(name, false).ok()
}

/// What `--version` prints for a caller that takes rmod for Lmod.
///
/// EasyBuild wants a line that starts as the second one does. ReFrame takes what follows the last
/// "Version" on it.
pub fn version_text() -> String {
    let own_version = env!("CARGO_PKG_VERSION");
    format!(
        "rmod {own_version}\n\
         Modules based on Lua: Version {LMOD_VERSION} is the interface that rmod offers. \
         This is not Lmod.\n"
    )
}
