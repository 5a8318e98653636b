//! Code for Emacs Lisp. Its last form is `t` after a success, and `nil` after a failure.

use super::{Difference, ShellCode, Syntax};

/// The syntax of Emacs Lisp.
pub struct Lisp;

impl Syntax for Lisp {
    /// Writes bytes beyond ASCII in octal, because a hexadecimal escape has no fixed length.
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        out.put(&["\""]);
        for &byte in value {
            match byte {
                b'"' | b'\\' => out.append(&[b'\\', byte]),
                b' '..=b'~' => out.append(&[byte]),
                _ => out.put(&[&format!("\\{byte:03o}")]),
            }
        }
        out.put(&["\""]);
    }

    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        for (name, value) in difference.variables() {
            out.put(&["(setenv \"", name, "\" "]);
            match value {
                Some(value) => self.quote(out, value),
                None => out.put(&["nil"]),
            }
            out.put(&[")\n"]);
        }
        out.put(&["t\n"]);
    }

    fn failure(&self, _status: u8) -> String {
        "nil\n".into()
    }
}
