//! Code for fish.

use super::{ShellCode, Syntax};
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

    fn changes(&self, out: &mut ShellCode, changes: &[Change]) {
        out.put(&["begin;\n"]);
        for Change { key, value } in changes {
            match (key.kind(), value) {
                (Kind::Variable, Some(_)) => out.put(&["set -gx ", key.name(), " "]),
                (Kind::Variable, None) => out.put(&["set -eg ", key.name()]),
                (Kind::Alias, Some(_)) => out.put(&["alias ", key.name(), " "]),
                (Kind::Alias, None) => out.put(&["functions -e ", key.name()]),
            }
            value.iter().for_each(|value| self.quote(out, value));
            out.put(&[";\n"]);
        }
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
