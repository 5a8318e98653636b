//! Code for Python 3's `exec`, ending in the `_mlstatus` that callers of Lmod read.

use super::{Difference, ShellCode, Syntax};

pub struct Python;

impl Syntax for Python {
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        match std::str::from_utf8(value) {
            Ok(text) if text.is_ascii() => out.put(&["'", &value.escape_ascii().to_string(), "'"]),
            _ => out.put(&["os.fsdecode(b'", &value.escape_ascii().to_string(), "')"]),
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
