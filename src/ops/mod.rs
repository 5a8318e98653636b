//! One function for each thing that a user can ask.
//!
//! An operation takes a [`context::Context`] and a typed request, and returns a typed report. It
//! knows nothing of command-line grammars, terminals or the layout of text. A report's JSON form
//! is its `Serialize`, so a field's name is a promise to scripts.

pub mod audit;
pub mod avail;
pub mod catalogue;
pub mod category;
pub mod change;
pub mod check;
pub mod check_syntax;
pub mod collections;
pub mod compare;
pub mod complete;
pub mod config;
pub mod container;
pub mod context;
pub mod convert;
pub mod error;
pub mod files;
pub mod fit;
mod hooks;
pub mod index;
pub mod init;
pub mod kernel;
pub mod lint;
pub mod list;
pub mod listener;
pub mod lock;
pub mod login_files;
pub mod names;
pub mod new;
pub mod overview;
pub mod project;
pub mod questions;
pub mod record;
pub mod run;
pub mod script;
pub mod search;
mod setup;
pub mod show;
mod startup;
pub mod stash;
pub mod tree;
pub mod trial;
pub mod upkeep;
pub mod usage;
pub mod why;
