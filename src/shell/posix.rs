//! Code that is valid in bash, zsh, ksh and dash at once.

use bstr::ByteSlice;

use super::{Difference, ShellCode, Syntax};
use crate::env::{Change, Kind, is_variable_name};

/// The most commands in one list. bash goes down a list by recursion, and crashes on 40,000.
const LIST_LIMIT: usize = 2000;

/// Ends a command whose failure does not matter, even under `set -e`.
const IGNORING_FAILURE: &str = " 2>/dev/null || :;\n";

/// These start a command that the other shells skip.
const ONLY_IN_BASH: &str = "[ -z \"${BASH_VERSION-}\" ] || ";
const ONLY_IN_BASH_AND_ZSH: &str = "[ -z \"${BASH_VERSION-}${ZSH_VERSION-}\" ] || ";

/// The variables that bash or zsh keeps for itself. Setting some of zsh's would change the identity
/// of the process, or the shell's own tables.
#[rustfmt::skip]
const READ_ONLY: &[&str] = &[
    // bash
    "BASHOPTS", "BASH_VERSINFO", "EUID", "PPID", "SHELLOPTS", "UID",
    // zsh
    "ARGC", "EGID", "GID", "HISTCMD", "LINENO", "TTYIDLE", "ZSH_EVAL_CONTEXT", "ZSH_SUBSHELL",
    "argv", "cdpath", "fpath", "manpath", "path", "status",
];

/// The syntax that the Bourne shells share.
pub struct Posix;

impl Syntax for Posix {
    /// Never writes `''` within a word, because zsh's RC_QUOTES option reads that as a quote.
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        if value.is_empty() {
            out.put(&["''"]);
        }
        for (index, piece) in value.split_str("'").enumerate() {
            if index > 0 {
                out.put(&["\\'"]);
            }
            if !piece.is_empty() {
                out.put(&["'"]);
                out.append(piece);
                out.put(&["'"]);
            }
        }
    }

    /// The outer braces make output that was cut short a syntax error, so that none of it runs.
    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        out.put(&["{\n"]);
        self.evaluate(out, difference.before.as_bytes());
        if difference.changes.len() <= LIST_LIMIT {
            render_changes(out, &difference.changes);
        } else {
            for group in difference.changes.chunks(LIST_LIMIT) {
                out.put(&["{\n"]);
                render_changes(out, group);
                out.put(&[":; };\n"]);
            }
        }
        self.evaluate(out, difference.after.as_bytes());
        out.put(&[":; }\n"]);
    }

    fn read_only(&self) -> &'static [&'static str] {
        READ_ONLY
    }
}

fn render_changes(out: &mut ShellCode, changes: &[Change]) {
    for change in changes {
        render_change(out, change);
    }
}

fn render_change(out: &mut ShellCode, Change { key, value }: &Change) {
    let name = key.name();
    // In dash and ksh, a function name such as `a-b` would end the script.
    if key.kind() == Kind::Function && !is_variable_name(name) {
        out.put(&[ONLY_IN_BASH_AND_ZSH]);
    }
    match (key.kind(), value) {
        (Kind::Variable, Some(value)) => assign(out, "export ", name, value),
        (Kind::Variable, None) => out.put(&["unset -v ", name, ";\n"]),
        (Kind::Alias, Some(text)) => assign(out, "alias ", name, text),
        (Kind::Alias, None) => out.put(&["unalias ", name, IGNORING_FAILURE]),
        (Kind::Function, Some(body)) => define_function(out, name, body),
        (Kind::Function, None) => out.put(&["unset -f ", name, IGNORING_FAILURE]),
        (Kind::FunctionExport, Some(_)) => in_bash(out, "export -f ", name),
        (Kind::FunctionExport, None) => in_bash(out, "export -fn ", name),
        (Kind::BashCompletion, Some(options)) => define_completion(out, name, options),
        (Kind::BashCompletion, None) => in_bash(out, "complete -r ", name),
        (Kind::CshFunction | Kind::TcshCompletion | Kind::FishCompletion, _) => {}
    }
}

fn assign(out: &mut ShellCode, command: &str, name: &str, value: &[u8]) {
    out.put(&[command, name, "="]);
    Posix.quote(out, value);
    out.put(&[";\n"]);
}

fn in_bash(out: &mut ShellCode, command: &str, name: &str) {
    out.put(&[ONLY_IN_BASH, command, name, IGNORING_FAILURE]);
}

fn define_function(out: &mut ShellCode, name: &str, body: &[u8]) {
    // An empty body is a syntax error.
    let body = if body.trim_ascii().is_empty() {
        b":"
    } else {
        body
    };
    let definition = [name.as_bytes(), b" () { ", body, b"\n}"].concat();
    // With `function` in front, bash and zsh do not expand an alias of the same name.
    out.put(&["eval \"${BASH_VERSION:+function }${ZSH_VERSION:+function }\""]);
    Posix.quote(out, &definition);
    out.put(&[" || :;\n"]);
}

fn define_completion(out: &mut ShellCode, name: &str, options: &[u8]) {
    let command = [b"complete ", options, b" ", name.as_bytes(), b" || :"].concat();
    out.put(&[ONLY_IN_BASH]);
    Posix.evaluate(out, &command);
}
