//! `_ModuleTable_`, the Lua table in which Lmod records a shell or a collection.

pub mod commands;
mod facts;
mod read;
mod text;
mod write;

pub use read::{ModuleTable, is_in, is_part, source_in, variables_for};
pub use text::{Spacing, to_text};
pub use write::{Shell, pretty_table};
