//! Code for Python 3's `exec`, ending in the `_mlstatus` that callers of Lmod read.

use super::{Difference, ShellCode, Syntax};
use crate::env::{Change, Kind};

pub struct Python;

impl Syntax for Python {
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        match std::str::from_utf8(value) {
            Ok(text) if text.is_ascii() => out.put(&["'", &value.escape_ascii().to_string(), "'"]),
            _ => out.put(&["os.fsdecode(b'", &value.escape_ascii().to_string(), "')"]),
        }
    }

    /// Modules' own code is left out: nearly all of it is for a shell, whoever is asking.
    fn render(&self, out: &mut ShellCode, Difference { changes, .. }: &Difference) {
        out.put(&["import os\n"]);
        for Change { key, value } in changes.iter().filter(|change| change.key.kind() == Kind::Variable) {
            match value {
                Some(value) => {
                    out.put(&["os.environ['", key.name(), "'] = "]);
                    self.quote(out, value);
                }
                None => out.put(&["os.environ.pop('", key.name(), "', None)"]),
            }
            out.put(&["\n"]);
        }
        out.put(&["_mlstatus = True\n"]);
    }

    fn failure(&self, _status: u8) -> String {
        "_mlstatus = False\n".into()
    }
}
