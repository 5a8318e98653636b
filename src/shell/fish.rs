//! Code for fish.

use bstr::ByteSlice;

use super::{Difference, ShellCode, Syntax};
use crate::env::{Change, Kind};

pub struct Fish;

impl Syntax for Fish {
    /// Bytes beyond ASCII are written as escapes, so that fish's locale cannot matter.
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        out.put(&["'"]);
        for &byte in value {
            match byte {
                b'\'' | b'\\' => out.0.extend([b'\\', byte]),
                0x80.. => out.put(&[&format!("'\\X{byte:02x}'")]),
                _ => out.0.push(byte),
            }
        }
        out.put(&["'"]);
    }

    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        out.put(&["begin;\n"]);
        self.evaluate(out, difference.before.as_bytes());
        for Change { key, value } in &difference.changes {
            let name = key.name();
            match (key.kind(), value) {
                (kind @ (Kind::Variable | Kind::Alias), Some(value)) => {
                    out.put(&[
                        if kind == Kind::Alias {
                            "alias "
                        } else {
                            "set -gx "
                        },
                        name,
                        " ",
                    ]);
                    self.quote(out, value);
                    out.put(&[";\n"]);
                }
                (Kind::Variable, None) => out.put(&["set -eg ", name, ";\n"]),
                (Kind::Alias | Kind::Function, None) => out.put(&["functions -e ", name, ";\n"]),
                // Most such functions only pass their arguments on to a command.
                (Kind::Function, Some(body)) => {
                    let body = ["\"$@\"", "$@", "$*"]
                        .iter()
                        .fold(body.to_vec(), |body, all| body.replace(all, "$argv"));
                    self.evaluate(
                        out,
                        &[b"function ", name.as_bytes(), b"\n", &body, b"\nend"].concat(),
                    );
                }
                (Kind::FishCompletion, Some(words)) => self.evaluate(
                    out,
                    &[b"complete -c ", name.as_bytes(), b" ", words].concat(),
                ),
                (Kind::FishCompletion, None) => out.put(&["complete -e -c ", name, ";\n"]),
                (
                    Kind::CshFunction
                    | Kind::FunctionExport
                    | Kind::BashCompletion
                    | Kind::TcshCompletion,
                    _,
                ) => {}
            }
        }
        self.evaluate(out, difference.after.as_bytes());
        out.put(&["true; end\n"]);
    }

    #[rustfmt::skip]
    fn read_only(&self) -> &'static [&'static str] {
        &[
            "FISH_VERSION", "PWD", "SHLVL", "_", "fish_kill_signal", "fish_killring", "fish_pid", "history",
            "hostname", "pipestatus", "status", "status_generation", "umask", "version",
        ]
    }
}
