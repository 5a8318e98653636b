//! Container images, the store that keeps them, and the command lines that run them.
//!
//! A launch has three steps. A [`LaunchRequest`] says what the user asked for. A [`LaunchPlan`]
//! says, as data, what the container will see. The [`Runtime`] then turns the plan into its own
//! command line. Only `runtime/` knows a runtime's options and variables.
//!
//! Nothing here writes to the disk except [`Build::run`], [`Pull::run`], [`StoredImage::remove`],
//! [`Store::remove_leftover`], [`LaunchPlan::prepare_venv`], [`LaunchPlan::join_ranks`] and the
//! upkeep of [`commands`]. In a dry run, none of them does.

mod bind;
pub mod commands;
pub mod contents;
pub mod cuda;
mod error;
mod image;
mod launch;
mod make;
mod metadata;
mod mpi;
mod ranks;
mod runtime;
mod sif;
mod source;
mod staging;
mod store;
mod uri;

pub use bind::Bind;
pub use image::{Format, Image};
pub use launch::{Action, LaunchPlan, LaunchRequest, LaunchTarget};
pub use make::{Build, IfExists, Input, Listener, OutputForm, Privilege, Pull, Transport};
pub use metadata::Metadata;
pub use mpi::HostMpi;
pub use ranks::Attendance;
pub use runtime::{Abilities, Runtime};
pub use source::{Source, anchored};
pub use store::{Store, StoredImage};
pub use uri::Uri;
