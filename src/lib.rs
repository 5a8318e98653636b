//! rmod is a program, not a library: [`run`] is its whole public interface.
//!
//! The modules stand in layers, and each imports only from lower ones. A test reads the list below
//! and holds that order. `docs/architecture.md` says what each module is for.

#[cfg(test)]
mod fuzz;

// Layer 0: what everything else is made of.
mod diagnostic;
mod digest;
mod elf;
mod glob;
mod parallel;

// Layer 1: names, values and facts about the node.
mod env;
mod machine;
mod name;

// Layer 2: settings, and the contracts with modulefiles and with shells.
mod config;
mod modulefile;
mod shell;

// Layer 3: the languages, the solver and the stored state.
mod job;
mod lang;
mod process;
mod solve;
mod state;
mod syntax;

// Layer 4: what is on the disk.
mod catalog;
mod collection;
mod container;

// Layer 5: the engine, and the tools that work on whole trees.
mod author;
mod engine;
mod index;
mod lint;
mod lock;

// Layer 6: one function for each thing that a user can ask.
mod ops;

// Layer 7: reports as text.
mod render;

// Layer 8: all that exists only because of an older tool.
mod compat;

// Layer 9: rmod's own command line.
mod cli;

pub use cli::run;
