//! Code for tcsh, to be sourced: `eval` of a command's output would turn newlines into spaces.

use super::{ShellCode, Syntax};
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

    fn changes(&self, out: &mut ShellCode, changes: &[Change]) {
        for Change { key, value } in changes {
            let verb = match (key.kind(), value) {
                (Kind::Variable, Some(_)) => "setenv ",
                (Kind::Variable, None) => "unsetenv ",
                (Kind::Alias, Some(_)) => "alias ",
                (Kind::Alias, None) => "unalias ",
            };
            out.put(&[verb, key.name(), " "]);
            value.iter().for_each(|value| self.quote(out, value));
            out.put(&[";\n"]);
        }
        out.put(&["set status = 0;\n"]);
    }

    /// tcsh has no `false` of its own, and a module may have broken PATH.
    fn failure(&self, status: u8) -> String {
        format!("(exit {status})\n")
    }
}
