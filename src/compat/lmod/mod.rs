//! All that exists only because of Lmod.

pub mod grammar;
