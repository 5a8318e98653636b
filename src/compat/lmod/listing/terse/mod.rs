//! Lmod's terse listings. Scripts parse these, so even Lmod's oddities are kept.

mod aliases;
mod avail;
mod list;
mod spider;
mod whole_site;

use crate::modulefile::{Ban, Standing};
use crate::ops::context::Context;
pub use avail::{avail, shows_extensions};
pub use list::list;
pub use spider::spider;
pub use whole_site::keyword;

/// Whether a hidden or forbidden module gets a mark such as `<H>`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Decorations {
    On,
    Off,
}

impl Decorations {
    fn of(cx: &Context) -> Self {
        if cx.settings().older.is_off("LMOD_TERSE_DECORATIONS") {
            Decorations::Off
        } else {
            Decorations::On
        }
    }

    /// A module's line. Every kind of hiding has the same mark, whatever Lmod's manual says.
    fn line(self, name: &str, standing: Standing) -> String {
        let mut line = name.to_owned();
        if self == Decorations::Off {
            return line;
        }
        if standing.hiding.is_some() {
            line.push_str(" <H>");
        }
        match standing.ban {
            Some(Ban::Coming) => line.push_str(" <NF>"),
            Some(Ban::InForce) => line.push_str(" <F>"),
            None => {}
        }
        line
    }
}
