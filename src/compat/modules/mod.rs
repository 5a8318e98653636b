//! All that exists only because of Environment Modules.

pub mod audit;
pub mod collections;
pub mod command_line;
pub mod grammar;
pub mod home;
pub mod listing;
mod mark;
pub mod programs;
pub mod saved;
pub mod screen;
pub mod settings;
pub mod sh_to_mod;
pub mod show;
pub mod state;
pub mod tcl_words;
pub mod tested;
pub mod trial;
mod variants;
