//! Code for Perl's `eval`, ending in the `$_mlstatus` that callers of Lmod read.

use super::{Difference, ShellCode, Syntax};

/// The syntax of Perl.
pub struct Perl;

impl Syntax for Perl {
    fn quote(&self, out: &mut ShellCode, value: &[u8]) {
        out.put_double_quoted(value, b"$@");
    }

    fn render(&self, out: &mut ShellCode, difference: &Difference) {
        for (name, value) in difference.variables() {
            match value {
                Some(value) => {
                    out.put(&["$ENV{'", name, "'} = "]);
                    self.quote(out, value);
                }
                None => out.put(&["delete $ENV{'", name, "'}"]),
            }
            out.put(&[";\n"]);
        }
        out.put(&["$main::_mlstatus = 1;\n"]);
    }

    fn failure(&self, _status: u8) -> String {
        "$main::_mlstatus = 0;\n".into()
    }
}
