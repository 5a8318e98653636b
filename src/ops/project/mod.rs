//! Project files: YAML modulefiles that list a project's modules, and name no directory of a site.
//!
//! `change/project.rs` loads one. The files here read one, write one, and hand one to `lock` and
//! `check`.

mod edit;
pub mod error;
pub mod file;
pub mod jobs;
pub mod save;
mod wanted;
