//! Code for fish.

use bstr::ByteSlice;

use super::{Difference, ShellCode, Syntax};
use crate::env::{Change, Kind};

/// The variables that fish keeps for itself.
#[rustfmt::skip]
const READ_ONLY: &[&str] = &[
    "FISH_VERSION", "PWD", "SHLVL", "_", "fish_kill_signal", "fish_killring", "fish_pid",
    "history", "hostname", "pipestatus", "status", "status_generation", "umask", "version",
];

/// The syntax of fish.
pub struct Fish;

impl Syntax for Fish {
    /// Writes bytes beyond ASCII as escapes, so that fish's locale cannot matter.
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        out.put(&["'"]);
        for &byte in value {
            match byte {
                b'\'' | b'\\' => out.append(&[b'\\', byte]),
                0x80.. => out.put(&[&format!("'\\X{byte:02x}'")]),
                _ => out.append(&[byte]),
            }
        }
        out.put(&["'"]);
    }

    /// The block makes output that was cut short a syntax error, so that none of it runs.
    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        out.put(&["begin;\n"]);
        self.evaluate(out, difference.before.as_bytes());
        for change in &difference.changes {
            render_change(out, change);
        }
        self.evaluate(out, difference.after.as_bytes());
        out.put(&["true; end\n"]);
    }

    fn read_only(&self) -> &'static [&'static str] {
        READ_ONLY
    }
}

fn render_change(out: &mut ShellCode, Change { key, value }: &Change) {
    let name = key.name();
    match (key.kind(), value) {
        (Kind::Variable, Some(value)) => assign(out, "set -gx ", name, value),
        (Kind::Variable, None) => out.put(&["set -eg ", name, ";\n"]),
        (Kind::Alias, Some(text)) => assign(out, "alias ", name, text),
        (Kind::Function, Some(body)) => define_function(out, name, body),
        (Kind::Alias | Kind::Function, None) => out.put(&["functions -e ", name, ";\n"]),
        (Kind::FishCompletion, Some(options)) => define_completion(out, name, options),
        (Kind::FishCompletion, None) => out.put(&["complete -e -c ", name, ";\n"]),
        (Kind::CshFunction | Kind::FunctionExport, _) => {}
        (Kind::BashCompletion | Kind::TcshCompletion, _) => {}
    }
}

fn assign(out: &mut ShellCode, command: &str, name: &str, value: &[u8]) {
    out.put(&[command, name, " "]);
    Fish.quote(out, value);
    out.put(&[";\n"]);
}

/// The body is written for a Bourne shell. Most such functions only pass their arguments on to a
/// command, so translating the ways of naming all the arguments is enough.
fn define_function(out: &mut ShellCode, name: &str, body: &[u8]) {
    let mut body = body.to_vec();
    for all_arguments in ["\"$@\"", "$@", "$*"] {
        body = body.replace(all_arguments, "$argv");
    }
    let definition = [b"function ", name.as_bytes(), b"\n", &body, b"\nend"].concat();
    Fish.evaluate(out, &definition);
}

fn define_completion(out: &mut ShellCode, name: &str, options: &[u8]) {
    let command = [b"complete -c ", name.as_bytes(), b" ", options].concat();
    Fish.evaluate(out, &command);
}
