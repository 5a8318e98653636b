//! What one Tcl command says about the script's own name, MODULEPATH, other files and rules.

use super::tree::{Command, literals};
use crate::syntax::Mentions;

/// Adds what the command, which is called `name`, refers to.
pub fn note(mentions: &mut Mentions, name: &str, command: &Command) {
    let arguments = command.arguments();
    let names_modulepath = || {
        arguments
            .iter()
            .any(|word| word.as_str() == Some("MODULEPATH"))
    };
    match (name, command.argument(0)) {
        ("module-info", Some("name")) => mentions.own_name = true,
        ("module", Some("use")) => mentions.modulepath = true,
        ("module" | "prepend-path" | "append-path" | "setenv" | "pushenv", _) => {
            mentions.modulepath |= names_modulepath();
        }
        ("hide-modulefile", _) => mentions.hiding_by_path = true,
        ("source", _) => mentions.note_files(&literals(arguments)),
        ("module-virtual", _) => {
            let path = arguments.get(1..).unwrap_or_default();
            mentions.note_files(&literals(path));
            mentions.rule_arguments.extend(literals(arguments));
        }
        ("module-version", _) | ("set", Some("ModulesVersion")) => {
            mentions.rule_arguments.extend(literals(arguments));
        }
        _ => {}
    }
}
