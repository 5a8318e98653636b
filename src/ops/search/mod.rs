//! The searches through all modules: `spider`, `keyword` and `provides`.
//!
//! They read the index, and check it against the files that their answer shows.

mod error;
mod files;
pub mod found;
pub mod fresh;
pub mod keyword;
mod load_line;
pub mod order;
pub mod patterns;
pub mod provides;
pub mod spider;
