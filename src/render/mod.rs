//! Turns the reports of `ops` into text.
//!
//! A listing implements [`page::Render`]. A report that is only a remark implements
//! [`notes::Announce`]. JSON needs no renderer, since it is the report's `Serialize`.

mod audit;
pub mod avail;
mod catalogue;
pub mod category;
pub mod collections;
pub mod compare;
pub mod config;
pub mod container;
pub mod extensions;
pub mod findings;
pub mod json;
mod kernels;
pub mod list;
pub mod markdown;
pub mod marks;
pub mod message;
pub mod notes;
pub mod page;
pub mod preview;
pub mod printable;
pub mod search;
pub mod show;
mod tested;
pub mod tree;
mod upkeep;
pub mod why;
