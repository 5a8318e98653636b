//! Code for tcsh. It is meant to be sourced, because `eval` turns a value's newlines into spaces.

mod non_ascii;

use bstr::ByteSlice;

use super::{Difference, ShellCode, Syntax};
use crate::env::{Change, Kind};
use non_ascii::HeldAs;

/// The syntax of tcsh.
pub struct Tcsh;

impl Syntax for Tcsh {
    fn prepare_to_quote(&self, out: &mut ShellCode, values: &mut dyn Iterator<Item = &[u8]>) {
        non_ascii::define(out, values, HeldAs::Character);
    }

    /// Uses backslashes outside quotes, which mean the same whatever `backslash_quote` and
    /// `histchars` are set to.
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        if value.is_empty() {
            out.put(&["''"]);
        } else if value.is_ascii() {
            quote_ascii(out, value);
        } else {
            for character in non_ascii::characters(value) {
                if character.is_ascii() {
                    quote_ascii(out, character);
                } else {
                    non_ascii::refer_to(out, character);
                }
            }
        }
    }

    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        let changes = &difference.changes;
        let mut values = changes.iter().filter_map(|change| change.value.as_deref());
        let held_as = if changes.iter().any(changes_encoding) {
            HeldAs::Bytes
        } else {
            HeldAs::Character
        };
        non_ascii::define(out, &mut values, held_as);

        module_code(out, &difference.before);
        for change in changes {
            render_change(out, change);
        }
        module_code(out, &difference.after);
        out.put(&["set status = 0;\n"]);
    }

    /// tcsh has no `false` of its own, and a module may have broken PATH.
    fn failure(&self, status: u8) -> String {
        format!("(exit {status})\n")
    }
}

fn changes_encoding(change: &Change) -> bool {
    let variables = ["LANG", "LC_ALL", "LC_CTYPE"];
    variables.iter().any(|name| change.key.is_variable(name))
}

fn quote_ascii(out: &mut ShellCode, text: &[u8]) {
    for &byte in text {
        match byte {
            b'\n' => out.put(&["'\\\n'"]),
            b'/' | b'.' | b'_' | b'-' | b':' => out.append(&[byte]),
            _ if byte.is_ascii_alphanumeric() => out.append(&[byte]),
            _ => out.append(&[b'\\', byte]),
        }
    }
}

/// Adds a module's code as it stands: `eval` cannot run an `if` or a `foreach` of several lines.
fn module_code(out: &mut ShellCode, code: &ShellCode) {
    non_ascii::make_room_for(out, code.as_bytes());
    out.append(code.as_bytes());
    out.put(&["\n"]);
}

fn render_change(out: &mut ShellCode, change: &Change) {
    let name = change.key.name();
    match (change.key.kind(), &change.value) {
        (Kind::Variable, Some(value)) => {
            out.put(&["setenv ", name, " "]);
            Tcsh.quote(out, value);
        }
        (Kind::Variable, None) => out.put(&["unsetenv ", name, " "]),
        (Kind::Alias, Some(text)) => {
            out.put(&["alias ", name, " "]);
            Tcsh.quote(out, text);
        }
        (Kind::CshFunction, Some(body)) => {
            // Modulefiles write a function's arguments as Lmod has them, even for csh.
            let body = body.replace("\\!", "!").replace("$*", "!*");
            out.put(&["alias ", name, " "]);
            Tcsh.quote(out, &body);
        }
        (Kind::Alias | Kind::CshFunction, None) => out.put(&["unalias ", name, " "]),
        (Kind::TcshCompletion, Some(words)) => {
            out.put(&["complete ", name, " "]);
            non_ascii::make_room_for(out, words);
            out.append(words);
        }
        (Kind::TcshCompletion, None) => out.put(&["uncomplete ", name, " "]),
        (Kind::Function | Kind::FunctionExport, _) => return,
        (Kind::BashCompletion | Kind::FishCompletion, _) => return,
    }
    out.put(&[";\n"]);
}
