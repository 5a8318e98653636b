//! Code for CMake's `include`, ending in the `_mlstatus` that callers of Lmod read.

use super::{Difference, ShellCode, Syntax};

/// The syntax of CMake.
pub struct CMake;

impl Syntax for CMake {
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        out.put(&["\""]);
        for byte in value {
            match byte {
                b'\\' | b'"' | b'$' | b'@' => out.append(&[b'\\', *byte]),
                b'\n' => out.put(&["\\n"]),
                b'\r' => out.put(&["\\r"]),
                _ => out.append(&[*byte]),
            }
        }
        out.put(&["\""]);
    }

    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        for (name, value) in difference.variables() {
            match value {
                Some(value) => {
                    out.put(&["set(ENV{", name, "} "]);
                    self.quote(out, value);
                    out.put(&[")\n"]);
                }
                None => out.put(&["unset(ENV{", name, "} )\n"]),
            }
        }
        out.put(&["set(_mlstatus TRUE)\n"]);
    }

    fn failure(&self, _status: u8) -> String {
        "set(_mlstatus FALSE)\n".into()
    }
}
