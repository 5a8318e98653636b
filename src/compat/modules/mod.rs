//! All that exists only because of Environment Modules.

pub mod audit;
pub mod collections;
pub mod grammar;
pub mod ml;
pub mod settings;
pub mod state;
