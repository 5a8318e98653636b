//! The changes as one JSON object, for programs that apply them themselves.
//!
//! It is written by hand because a value need not be UTF-8, and serde takes only strings that are.

use super::{Difference, ShellCode, Syntax};
use crate::env::{Change, Kind};

/// The key under which each kind of change is listed. Other kinds are left out.
const SECTIONS: [(&str, Kind); 3] = [
    ("env", Kind::Variable),
    ("aliases", Kind::Alias),
    ("functions", Kind::Function),
];

/// The syntax of JSON.
pub struct Json;

impl Syntax for Json {
    /// A byte that is not UTF-8 becomes a lone surrogate, as in Python's `surrogateescape`.
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        out.put(&["\""]);
        for chunk in value.utf8_chunks() {
            let quoted = serde_json::Value::from(chunk.valid()).to_string();
            let without_quotes = &quoted[1..quoted.len() - 1];
            out.put(&[without_quotes]);
            for byte in chunk.invalid() {
                out.put(&[&format!("\\udc{byte:02x}")]);
            }
        }
        out.put(&["\""]);
    }

    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        out.put(&["{\"ok\":true"]);
        for (title, kind) in SECTIONS {
            out.put(&[",\"", title, "\":"]);
            render_section(out, kind, &difference.changes);
        }
        let code = [difference.before.as_bytes(), difference.after.as_bytes()].concat();
        out.put(&[",\"code\":"]);
        self.quote(out, &code);
        out.put(&["}\n"]);
    }

    fn failure(&self, _status: u8) -> String {
        "{\"ok\":false}\n".into()
    }
}

/// Writes the changes of one kind as an object, in which `null` removes a name.
fn render_section(out: &mut ShellCode, kind: Kind, changes: &[Change]) {
    out.put(&["{"]);
    let of_kind = changes.iter().filter(|change| change.key.kind() == kind);
    for (index, change) in of_kind.enumerate() {
        if index > 0 {
            out.put(&[","]);
        }
        out.put(&["\"", change.key.name(), "\":"]);
        match &change.value {
            Some(value) => Json.quote(out, value),
            None => out.put(&["null"]),
        }
    }
    out.put(&["}"]);
}
