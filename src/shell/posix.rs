//! Code that is valid in bash, zsh, ksh and dash at once.

use bstr::ByteSlice;

use super::{Difference, ShellCode, Syntax};
use crate::env::{Change, Key, Kind};

pub struct Posix;

impl Syntax for Posix {
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        // Never `''` within quotes, which zsh's RC_QUOTES option reads as a quote.
        for (index, piece) in value.split_str("'").enumerate() {
            if index > 0 {
                out.put(&["\\'"]);
            }
            if !piece.is_empty() || value.is_empty() {
                [b"'", piece, b"'"]
                    .iter()
                    .for_each(|part| out.0.extend_from_slice(part));
            }
        }
    }

    /// The braces make output that was cut short a syntax error, so that none of it runs.
    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        out.put(&["{\n"]);
        self.evaluate(out, difference.before.as_bytes());
        // bash goes down a list of commands by recursion, and crashes on one of 40,000.
        let is_long = difference.changes.len() > LIST_LIMIT;
        for group in difference.changes.chunks(LIST_LIMIT) {
            out.put(&[if is_long { "{\n" } else { "" }]);
            group.iter().for_each(|change| self.change(out, change));
            out.put(&[if is_long { ":; };\n" } else { "" }]);
        }
        self.evaluate(out, difference.after.as_bytes());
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

const LIST_LIMIT: usize = 2000;
const QUIETLY: &str = " 2>/dev/null || :;\n";
const IN_BASH: &str = "[ -z \"${BASH_VERSION-}\" ] || ";

impl Posix {
    fn change(&self, out: &mut ShellCode, Change { key, value }: &Change) {
        let name = key.name();
        // In dash and ksh a function name such as `a-b` would end the script.
        if key.kind() == Kind::Function && Key::new(Kind::Variable, name).is_err() {
            out.put(&["[ -z \"${BASH_VERSION-}${ZSH_VERSION-}\" ] || "]);
        }
        match (key.kind(), value) {
            (kind @ (Kind::Variable | Kind::Alias), Some(value)) => {
                out.put(&[
                    if kind == Kind::Alias {
                        "alias "
                    } else {
                        "export "
                    },
                    name,
                    "=",
                ]);
                self.quote(out, value);
                out.put(&[";\n"]);
            }
            (Kind::Variable, None) => out.put(&["unset -v ", name, ";\n"]),
            (Kind::Alias, None) => out.put(&["unalias ", name, QUIETLY]),
            (Kind::Function, Some(body)) => {
                // With `function` in front, an alias of the same name is not expanded.
                out.put(&["eval \"${BASH_VERSION:+function }${ZSH_VERSION:+function }\""]);
                let body: &[u8] = if body.trim_ascii().is_empty() {
                    b":"
                } else {
                    body
                };
                self.quote(out, &[name.as_bytes(), b" () { ", body, b"\n}"].concat());
                out.put(&[" || :;\n"]);
            }
            (Kind::Function, None) => out.put(&["unset -f ", name, QUIETLY]),
            (Kind::FunctionExport, value) => out.put(&[
                IN_BASH,
                if value.is_some() {
                    "export -f "
                } else {
                    "export -fn "
                },
                name,
                QUIETLY,
            ]),
            (Kind::BashCompletion, Some(words)) => {
                out.put(&[IN_BASH]);
                self.evaluate(
                    out,
                    &[b"complete ", &**words, b" ", name.as_bytes(), b" || :"].concat(),
                );
            }
            (Kind::BashCompletion, None) => out.put(&[IN_BASH, "complete -r ", name, QUIETLY]),
            (Kind::CshFunction | Kind::TcshCompletion | Kind::FishCompletion, _) => {}
        }
    }
}
