//! Code for tcsh, to be sourced: `eval` of a command's output would turn newlines into spaces.

use bstr::ByteSlice;

use super::{Difference, ShellCode, Syntax};
use crate::env::{Change, Kind};

pub struct Tcsh;

impl Syntax for Tcsh {
    /// Backslashes outside quotes mean the same whatever `backslash_quote` and `histchars` are set to.
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        if value.is_empty() {
            out.put(&["''"]);
        }
        for &byte in value {
            match byte {
                b'\n' => out.put(&["'\\\n'"]),
                b'/' | b'.' | b'_' | b'-' | b':' | 0x80.. => out.0.push(byte),
                _ if byte.is_ascii_alphanumeric() => out.0.push(byte),
                _ => out.0.extend([b'\\', byte]),
            }
        }
    }

    /// Modules' code stands as it is: tcsh's `eval` cannot run an `if` or a `foreach` of several lines.
    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        out.append(difference.before.as_bytes());
        out.put(&["\n"]);
        for Change { key, value } in &difference.changes {
            let verb = match (key.kind(), value) {
                (Kind::Variable, Some(_)) => "setenv ",
                (Kind::Variable, None) => "unsetenv ",
                (Kind::Alias | Kind::CshFunction, Some(_)) => "alias ",
                (Kind::Alias | Kind::CshFunction, None) => "unalias ",
                (Kind::TcshCompletion, Some(_)) => "complete ",
                (Kind::TcshCompletion, None) => "uncomplete ",
                (
                    Kind::Function
                    | Kind::FunctionExport
                    | Kind::BashCompletion
                    | Kind::FishCompletion,
                    _,
                ) => continue,
            };
            out.put(&[verb, key.name(), " "]);
            match (key.kind(), value) {
                (Kind::TcshCompletion, Some(words)) => out.append(words),
                // Modulefiles write a function's arguments as Lmod has them, even for csh.
                (Kind::CshFunction, Some(body)) => {
                    self.quote(out, &body.replace("\\!", "!").replace("$*", "!*"))
                }
                _ => value.iter().for_each(|value| self.quote(out, value)),
            }
            out.put(&[";\n"]);
        }
        out.append(difference.after.as_bytes());
        out.put(&["\nset status = 0;\n"]);
    }

    /// tcsh has no `false` of its own, and a module may have broken PATH.
    fn failure(&self, status: u8) -> String {
        format!("(exit {status})\n")
    }
}
