//! Code that is valid in bash, zsh, ksh and dash at once.

use bstr::ByteSlice;

use super::{ShellCode, Syntax};
use crate::env::{Change, Kind};

pub struct Posix;

impl Syntax for Posix {
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        // Never `''` within quotes, which zsh's RC_QUOTES option reads as a quote.
        for (index, piece) in value.split_str("'").enumerate() {
            if index > 0 {
                out.put(&["\\'"]);
            }
            if !piece.is_empty() || value.is_empty() {
                [b"'", piece, b"'"].iter().for_each(|part| out.0.extend_from_slice(part));
            }
        }
    }

    /// The braces make output that was cut short a syntax error, so that none of it runs.
    fn changes(&self, out: &mut ShellCode, changes: &[Change]) {
        out.put(&["{\n"]);
        for Change { key, value } in changes {
            match (key.kind(), value) {
                (Kind::Variable, Some(_)) => out.put(&["export ", key.name(), "="]),
                (Kind::Variable, None) => out.put(&["unset -v ", key.name()]),
                (Kind::Alias, Some(_)) => out.put(&["alias ", key.name(), "="]),
                (Kind::Alias, None) => out.put(&["unalias ", key.name(), " 2>/dev/null || :"]),
            }
            value.iter().for_each(|value| self.quote(out, value));
            out.put(&[";\n"]);
        }
        out.put(&[":; }\n"]);
    }

    #[rustfmt::skip]
    fn read_only(&self) -> &'static [&'static str] {
        &[
            "BASHOPTS", "BASH_VERSINFO", "EUID", "PPID", "SHELLOPTS", "UID",
            // zsh's, some of which would change the process's identity or the shell's own tables.
            "ARGC", "EGID", "GID", "HISTCMD", "LINENO", "TTYIDLE", "ZSH_EVAL_CONTEXT", "ZSH_SUBSHELL", "argv",
            "cdpath", "fpath", "manpath", "path", "status",
        ]
    }
}
