//! All that exists only because of Lmod.

pub mod grammar;
pub mod home;
pub mod hooks;
pub mod ml;
pub mod programs;
pub mod spider;
