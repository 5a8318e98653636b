//! Lmod's terse listings. Scripts parse these, so even Lmod's oddities are kept.

mod aliases;
mod avail;
mod decorations;
mod description;
mod list;
mod overview;
mod spider;
mod whole_site;

pub use avail::{avail, shows_extensions};
pub use list::list;
pub use overview::overview;
pub use spider::spider;
pub use whole_site::keyword;
