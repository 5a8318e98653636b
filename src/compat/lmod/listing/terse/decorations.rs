//! The marks in angle brackets that follow a module in a terse listing.

use crate::modulefile::{Ban, Standing};
use crate::ops::context::Context;

/// Whether a hidden or forbidden module gets a mark such as `<H>`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Decorations {
    On,
    Off,
}

impl Decorations {
    /// The site's choice.
    pub fn of(cx: &Context) -> Self {
        if cx.settings().older.is_off("LMOD_TERSE_DECORATIONS") {
            Decorations::Off
        } else {
            Decorations::On
        }
    }

    /// A module's line. Every kind of hiding has the same mark, whatever Lmod's manual says.
    pub fn line(self, name: &str, standing: Standing) -> String {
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
