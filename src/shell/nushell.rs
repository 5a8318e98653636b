//! Code for nushell's `source`.
//!
//! nushell cannot evaluate text while it runs, so `init/nushell` asks for JSON instead.

use bstr::ByteSlice;

use super::{Difference, ShellCode, Syntax};

/// The syntax of nushell.
pub struct Nushell;

impl Syntax for Nushell {
    /// Writes a raw string, with more `#` around it than follow any quote inside it.
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        let mut fence = String::from("#");
        while value.contains_str(format!("'{fence}")) || value.starts_with_str(&fence) {
            fence.push('#');
        }
        out.put(&["r", &fence, "'"]);
        out.append(value);
        out.put(&["'", &fence]);
    }

    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        for (name, value) in difference.variables() {
            let Some(value) = value else {
                out.put(&["hide-env --ignore-errors ", name, ";\n"]);
                continue;
            };
            out.put(&["$env.", name, " = "]);
            if name == "PATH" {
                render_list(out, value);
            } else {
                self.quote(out, value);
            }
            out.put(&[";\n"]);
        }
        out.put(&["null\n"]);
    }

    fn failure(&self, _status: u8) -> String {
        "error make --unspanned {msg: 'the module command failed'}\n".into()
    }
}

/// nushell keeps PATH as a list, and passes no other list on to programs.
fn render_list(out: &mut ShellCode, value: &[u8]) {
    out.put(&["["]);
    for entry in value.split_str(":") {
        Nushell.quote(out, entry);
        out.put(&[", "]);
    }
    out.put(&["]"]);
}
