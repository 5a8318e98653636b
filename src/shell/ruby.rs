//! Code for Ruby's `eval`, ending in the `_mlstatus` that callers of Lmod read.

use super::{Difference, ShellCode, Syntax};

/// The syntax of Ruby.
pub struct Ruby;

impl Syntax for Ruby {
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        out.put_double_quoted(value, b"#");
    }

    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        for (name, value) in difference.variables() {
            out.put(&["ENV[\"", name, "\"] = "]);
            match value {
                Some(value) => self.quote(out, value),
                None => out.put(&["nil"]),
            }
            out.put(&["\n"]);
        }
        out.put(&["_mlstatus = true\n"]);
    }

    fn failure(&self, _status: u8) -> String {
        "_mlstatus = false\n".into()
    }
}
