//! Looks inside an image without starting it.
//!
//! Only what a question needs is read, so a large image answers as quickly as a small one. Whatever
//! is missing, unreadable or damaged counts as not there.

mod file_system;
mod files;
mod libraries;
mod mpi;
mod programs;
mod squashfs;
mod variables;

pub use files::Contents;
pub use mpi::{MpiFamily, MpiLibrary};
