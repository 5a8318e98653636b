//! YAML modulefiles and `.modulerc.yaml`.

mod document;
mod evaluate;
mod node;
mod plain;
mod rules;
mod schema;
mod template;

use std::path::Path;

use crate::diagnostic::Diagnostic;
pub use document::Document;
pub use rules::rules;
pub use schema::json_schema;

/// A fault on a line of a file that the caller will name.
struct Fault {
    line: u32,
    error: Diagnostic,
}

type Parsed<T> = Result<T, Fault>;

impl Fault {
    fn new(line: u32, message: impl Into<String>) -> Self {
        Fault {
            line,
            error: Diagnostic::fault(message),
        }
    }

    fn hint(self, hint: impl Into<String>) -> Self {
        Fault {
            error: self.error.hint(hint.into()),
            ..self
        }
    }

    fn expected(self, word: &str, choices: &[&str]) -> Self {
        Fault {
            error: self.error.expected(word, choices),
            ..self
        }
    }

    fn in_file(self, path: &Path) -> Diagnostic {
        self.error.at(path, self.line)
    }
}
