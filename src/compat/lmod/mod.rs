//! All that exists only because of Lmod.

pub mod collections;
pub mod grammar;
pub mod home;
pub mod hooks;
pub mod ml;
pub mod programs;
pub mod settings;
pub mod spider;
pub mod state;
