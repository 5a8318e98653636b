//! rmod is a program, not a library: [`run`] is its whole public interface.
//!
//! The modules stand in layers, and each imports only from lower ones.

#[cfg(test)]
mod fuzz;

// Layer 0
mod diagnostic;
mod digest;
mod env;
mod glob;
mod machine;
mod name;
mod parallel;

// Layer 1
mod config;
mod modulefile;
mod shell;

// Layer 2
mod job;
mod lang;
mod process;
mod solve;
mod state;
mod syntax;

// Layer 3
mod catalog;
mod collection;
mod container;

// Layer 4
mod author;
mod engine;
mod index;
mod lint;
mod lock;

// Layer 5
mod ops;

// Layer 6
mod render;

// Layer 7
mod compat;

// Layer 8
mod cli;

pub use cli::run;
