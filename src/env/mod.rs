//! The environment as a value, and the ledger of what modules have done to it.
//!
//! A module changes a [`Key`] by an [`Op`]. The [`Ledger`] keeps, for each key, the history of
//! those operations and of the values that came from outside. To unload a module, it drops the
//! module's steps and replays the rest.

mod contents;
mod environment;
mod error;
pub mod history;
mod key;
mod ledger;
mod list;
mod merge;
mod op;
mod outline;
#[cfg(test)]
mod properties;
pub mod stored;
mod value;

pub use contents::Contents;
pub use environment::{Change, Environment};
pub use error::Error;
pub use history::{Event, Owner, Step};
pub use key::{Key, Kind, is_variable_name};
pub use ledger::{Definitions, Ledger, Mark};
pub use op::{End, Entries, IfPresent, Op, split};
pub use outline::Outline;
pub use stored::{Histories, History};
pub use value::Value;
