//! Code for Tcl's `eval`, ending in the `_mlstatus` that callers of Environment Modules read.

use super::{Difference, ShellCode, Syntax};

/// The syntax of Tcl.
pub struct Tcl;

impl Syntax for Tcl {
    /// Writes bytes beyond ASCII in octal, and lets Tcl decode them as it decodes its environment.
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        let (start, end) = if value.is_ascii() {
            ("\"", "\"")
        } else {
            ("[encoding convertfrom \"", "\"]")
        };
        out.put(&[start]);
        for &byte in value {
            match byte {
                b'"' | b'\\' | b'$' | b'[' | b']' | b'{' | b'}' => out.append(&[b'\\', byte]),
                b' '..=b'~' => out.append(&[byte]),
                _ => out.put(&[&format!("\\{byte:03o}")]),
            }
        }
        out.put(&[end]);
    }

    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        for (name, value) in difference.variables() {
            match value {
                Some(value) => {
                    out.put(&["set ::env(", name, ") "]);
                    self.quote(out, value);
                }
                None => out.put(&["unset -nocomplain ::env(", name, ")"]),
            }
            out.put(&["\n"]);
        }
        out.put(&["set _mlstatus 1\n"]);
    }

    fn failure(&self, _status: u8) -> String {
        "set _mlstatus 0\n".into()
    }
}
