//! Questions about a whole site: `tree --reverse`, `site diff` and `site usage`.
//!
//! All three follow the [`graph::Graph`] of what needs what.

mod breakage;
pub mod dependents;
pub mod diff;
mod effects;
mod error;
pub mod graph;
mod links;
mod log;
mod relocation;
mod snapshot;
pub mod usage;
