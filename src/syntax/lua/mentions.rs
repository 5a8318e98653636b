//! What one Lua call says about MODULEPATH, other files and rules.

use super::tree::Node;
use crate::syntax::Mentions;

/// Adds what a call of the global `function` refers to.
pub fn note(mentions: &mut Mentions, function: &str, call: Node) {
    let first_argument = || call.arguments().first().copied();
    match function {
        "prepend_path" | "append_path" | "setenv" | "pushenv" => {
            let names = first_argument().map_or_else(Vec::new, Node::literals);
            mentions.modulepath |= names.iter().any(|name| name.text == "MODULEPATH");
        }
        "hide_modulefile" => mentions.hiding_by_path = true,
        "dofile" | "loadfile" => mentions.note_files(&call.literals()),
        "pcall" => {
            if let Some(called) = first_argument().and_then(Node::identifier)
                && called != "pcall"
            {
                note(mentions, called, call);
            }
        }
        "module_virtual" => {
            let path = call.arguments().pop();
            mentions.note_files(&path.map_or_else(Vec::new, Node::literals));
            mentions.rule_arguments.extend(call.literals());
        }
        "module_version" => mentions.rule_arguments.extend(call.literals()),
        _ => {}
    }
}
