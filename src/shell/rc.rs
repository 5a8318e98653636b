//! Code for rc, the shell of Plan 9.

use bstr::ByteSlice;

use super::{Difference, ShellCode, Syntax};
use crate::env::{Change, Kind};

/// The syntax of rc. It exports every variable, so an assignment is all that it takes.
pub struct Rc;

impl Syntax for Rc {
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        out.put(&["'"]);
        out.append(&value.replace("'", "''"));
        out.put(&["'"]);
    }

    /// The braces make output that was cut short a syntax error, so that none of it runs.
    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        out.put(&["{\n"]);
        self.evaluate(out, difference.before.as_bytes());
        for change in &difference.changes {
            render_change(out, change);
        }
        self.evaluate(out, difference.after.as_bytes());
        out.put(&["~ 0 0 }\n"]);
    }

    /// rc has no `false` of its own, and a module may have broken PATH. `~` compares two words.
    fn failure(&self, _status: u8) -> String {
        "~ 0 1\n".into()
    }
}

fn render_change(out: &mut ShellCode, Change { key, value }: &Change) {
    let name = key.name();
    match (key.kind(), value) {
        (Kind::Variable, Some(value)) => {
            out.put(&[name, "="]);
            Rc.quote(out, value);
            out.put(&[";\n"]);
        }
        (Kind::Variable, None) => out.put(&[name, "=();\n"]),
        (Kind::Alias, Some(text)) => define_alias(out, name, text),
        (Kind::Alias, None) => out.put(&["fn '", name, "';\n"]),
        // Modulefiles write functions and completions only for other shells.
        _ => {}
    }
}

/// rc has no aliases, so a function stands for one.
fn define_alias(out: &mut ShellCode, name: &str, text: &[u8]) {
    let calls_itself = text.fields_with(char::is_whitespace).next() == Some(name.as_bytes());
    let prefix = if calls_itself { "builtin " } else { "" };
    let start = format!("fn '{name}' {{ {prefix}");
    Rc.evaluate(out, &[start.as_bytes(), text, b" $* }"].concat());
}
