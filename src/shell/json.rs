//! The changes as one JSON object, for programs that apply them themselves.

use super::{Difference, ShellCode, Syntax};
use crate::env::Kind;

pub struct Json;

impl Syntax for Json {
    /// A byte that is not UTF-8 becomes a lone surrogate, as in Python's `surrogateescape`.
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        out.put(&["\""]);
        for chunk in value.utf8_chunks() {
            let quoted = serde_json::Value::from(chunk.valid()).to_string();
            out.put(&[&quoted[1..quoted.len() - 1]]);
            chunk
                .invalid()
                .iter()
                .for_each(|byte| out.put(&[&format!("\\udc{byte:02x}")]));
        }
        out.put(&["\""]);
    }

    fn render(
        &self,
        out: &mut ShellCode,
        Difference {
            changes,
            before,
            after,
        }: &Difference,
    ) {
        out.put(&["{\"ok\":true"]);
        for (kind, title) in [
            (Kind::Variable, "env"),
            (Kind::Alias, "aliases"),
            (Kind::Function, "functions"),
        ] {
            out.put(&[",\"", title, "\":{"]);
            for (index, change) in changes
                .iter()
                .filter(|change| change.key.kind() == kind)
                .enumerate()
            {
                out.put(&[
                    if index > 0 { ",\"" } else { "\"" },
                    change.key.name(),
                    "\":",
                ]);
                match &change.value {
                    Some(value) => self.quote(out, value),
                    None => out.put(&["null"]),
                }
            }
            out.put(&["}"]);
        }
        out.put(&[",\"code\":"]);
        self.quote(out, &[before.as_bytes(), after.as_bytes()].concat());
        out.put(&["}\n"]);
    }

    fn failure(&self, _status: u8) -> String {
        "{\"ok\":false}\n".into()
    }
}
