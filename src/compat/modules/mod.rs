//! All that exists only because of Environment Modules.

pub mod grammar;
