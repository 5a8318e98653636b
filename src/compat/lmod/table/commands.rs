//! A module's changes as lines of a Lua modulefile, which Lmod can run backwards.

use super::text::quoted;
use crate::compat::steps::steps_of;
use crate::env::{End, Key, Kind, Op};
use crate::state::{Loaded, State};

/// The line that makes a change, or `None` if Lmod could not take that change back anyway.
pub fn line_for(key: &Key, op: &Op) -> Option<String> {
    let name = key.name().as_bytes();
    match (key.kind(), op) {
        (Kind::Variable, Op::Set(value)) => Some(call("setenv", &[name, value])),
        (Kind::Variable, Op::Add { entries, end, .. }) => {
            let function = match end {
                End::Front => "prepend_path",
                End::Back => "append_path",
            };
            if *entries.separator == *b":" {
                return Some(call(function, &[name, &entries.joined]));
            }
            Some(call(function, &[name, &entries.joined, &entries.separator]))
        }
        (Kind::Variable, Op::Remove(entries)) if key.is_variable("MODULEPATH") => {
            Some(call("remove_path", &[name, &entries.joined]))
        }
        (Kind::Alias, Op::Set(value)) => Some(call("set_alias", &[name, value])),
        (Kind::Function, Op::Set(body)) => Some(call("set_shell_function", &[name, body, b""])),
        (Kind::BashCompletion, Op::Set(rule)) => Some(call("complete", &[b"bash", name, rule])),
        _ => None,
    }
}

/// The text of a modulefile that stands in for a YAML file, when Lmod unloads its module.
pub fn stand_in(state: &State, module: &Loaded) -> String {
    let mut lines = vec!["-- rmod wrote this, so that Lmod can unload a YAML module.".to_owned()];
    let needed = module.edges.iter().filter_map(|edge| edge.target.as_ref());
    lines.extend(needed.map(|id| call("depends_on", &[id.name().as_bytes()])));
    let families = module.families.iter();
    lines.extend(families.map(|family| call("family", &[family.as_bytes()])));

    for (key, op) in steps_of(state, module) {
        let name = key.name().as_bytes();
        // Unlike `setenv`, `pushenv` brings the earlier value back, as rmod would.
        lines.extend(match (key.kind(), op) {
            (Kind::Variable, Op::Set(value)) => Some(call("pushenv", &[name, value])),
            (Kind::Variable, Op::Unset) => Some(format!("pushenv({},false)", quoted(name))),
            (_, Op::Remove(_)) => None,
            _ => line_for(key, op),
        });
    }
    lines.join("\n") + "\n"
}

fn call(function: &str, arguments: &[&[u8]]) -> String {
    let arguments: Vec<_> = arguments.iter().map(|bytes| quoted(bytes)).collect();
    format!("{function}({})", arguments.join(","))
}
