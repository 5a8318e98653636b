//! Lmod's terse listings. Scripts parse these, so even Lmod's oddities are kept.

mod aliases;
mod avail;
mod decorations;
mod list;
mod spider;
mod whole_site;

pub use avail::{avail, shows_extensions};
pub use list::list;
pub use spider::spider;
pub use whole_site::keyword;
