//! Code for R's `eval(parse(…))`, ending in the `mlstatus` that callers of Lmod read.

use super::{Difference, ShellCode, Syntax};

/// The syntax of R.
pub struct R;

impl Syntax for R {
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        out.put_double_quoted(value, b"");
    }

    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        for (name, value) in difference.variables() {
            match value {
                Some(value) => {
                    out.put(&["Sys.setenv(\"", name, "\" = "]);
                    self.quote(out, value);
                    out.put(&[")\n"]);
                }
                None => out.put(&["Sys.unsetenv(\"", name, "\")\n"]),
            }
        }
        out.put(&["mlstatus <- TRUE\n"]);
    }

    fn failure(&self, _status: u8) -> String {
        "mlstatus <- FALSE\n".into()
    }
}
