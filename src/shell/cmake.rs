//! Code for CMake's `include`, ending in the `_mlstatus` that callers of Lmod read.

use super::{Difference, ShellCode, Syntax};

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
            out.put(&[
                if value.is_some() { "set" } else { "unset" },
                "(ENV{",
                name,
                "} ",
            ]);
            value.inspect(|value| self.quote(out, value));
            out.put(&[")\n"]);
        }
        out.put(&["set(_mlstatus TRUE)\n"]);
    }

    fn failure(&self, _status: u8) -> String {
        "set(_mlstatus FALSE)\n".into()
    }
}
