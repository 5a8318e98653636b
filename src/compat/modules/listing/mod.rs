//! `avail`, `spider`, `list`, `whatis`, `search` and `aliases`, as Environment Modules prints them.
//!
//! `contents` gathers what one tree holds, and `select` picks what a `pattern` asks for. The result
//! is a list of `item`s, which `sheet` lays out.

mod aliases;
mod avail;
mod contents;
mod elements;
mod error;
mod files;
mod grid;
mod item;
mod json;
mod key;
mod list;
mod member;
mod pattern;
mod phrase;
mod request;
mod scan;
mod select;
mod sheet;
mod specifier;
mod symbols;
mod via;
mod whatis;

pub use aliases::{aliases, modulepath};
pub use avail::{avail, spider};
pub use files::paths;
pub use json::of_error as json_of_error;
pub use list::list;
pub use request::{Form, ListingRequest, Versions};
pub use whatis::{search, whatis};
