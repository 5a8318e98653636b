//! Code for Python 3's `exec`, ending in the `_mlstatus` that callers of Lmod read.

use super::{Difference, ShellCode, Syntax};

/// The syntax of Python 3.
pub struct Python;

impl Syntax for Python {
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        let escaped = value.escape_ascii().to_string();
        if value.is_ascii() {
            out.put(&["'", &escaped, "'"]);
        } else {
            // This gives back the same bytes whatever Python's locale is.
            out.put(&["os.fsdecode(b'", &escaped, "')"]);
        }
    }

    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        out.put(&["import os\n"]);
        for (name, value) in difference.variables() {
            match value {
                Some(value) => {
                    out.put(&["os.environ['", name, "'] = "]);
                    self.quote(out, value);
                }
                None => out.put(&["os.environ.pop('", name, "', None)"]),
            }
            out.put(&["\n"]);
        }
        out.put(&["_mlstatus = True\n"]);
    }

    fn failure(&self, _status: u8) -> String {
        "_mlstatus = False\n".into()
    }
}
