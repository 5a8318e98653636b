//! All that exists only because of Lmod.

pub mod audit;
pub mod collections;
pub mod command_line;
pub mod companions;
pub mod grammar;
pub mod home;
pub mod listing;
pub mod lmodrc;
pub mod messages;
pub mod programs;
pub mod queries;
pub mod screen;
pub mod settings;
pub mod show;
mod stacks;
pub mod state;
pub mod table;
pub mod trial;
