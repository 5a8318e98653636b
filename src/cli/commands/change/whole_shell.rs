//! The commands that act on all the loaded modules at once.

use std::path::PathBuf;

use clap::Args;

use super::shared::{ShellChange, ShellOptions};
use crate::ops::change::request::Change;
use crate::ops::lock::LockSource;

/// `purge`.
#[derive(Args)]
pub struct Purge {
    #[command(flatten)]
    options: ShellOptions,
}

impl ShellChange for Purge {
    const NAME_FOR_MODULEFILES: &'static str = "purge";

    fn into_parts(self) -> (Change, ShellOptions) {
        (Change::Purge, self.options)
    }
}

/// `reset`.
#[derive(Args)]
pub struct Reset {
    #[command(flatten)]
    options: ShellOptions,
}

impl ShellChange for Reset {
    const NAME_FOR_MODULEFILES: &'static str = "reset";

    fn into_parts(self) -> (Change, ShellOptions) {
        (Change::Reset, self.options)
    }
}

/// `refresh`.
#[derive(Args)]
pub struct Refresh {
    #[command(flatten)]
    options: ShellOptions,
}

impl ShellChange for Refresh {
    fn into_parts(self) -> (Change, ShellOptions) {
        (Change::Refresh, self.options)
    }
}

/// `update`.
#[derive(Args)]
pub struct Update {
    #[command(flatten)]
    options: ShellOptions,
}

impl ShellChange for Update {
    const NAME_FOR_MODULEFILES: &'static str = "reload";

    fn into_parts(self) -> (Change, ShellOptions) {
        (Change::Update, self.options)
    }
}

/// `restore`.
#[derive(Args)]
pub struct Restore {
    /// The collection, or the path of a project file [default: `default`, or else the modules of a fresh login]
    #[arg(conflicts_with = "lock")]
    name: Option<String>,
    #[command(flatten)]
    lock: LockOptions,
    #[command(flatten)]
    options: ShellOptions,
}

impl ShellChange for Restore {
    const NAME_FOR_MODULEFILES: &'static str = "restore";

    fn into_parts(self) -> (Change, ShellOptions) {
        let collection = Change::RestoreCollection { name: self.name };
        (self.lock.change().unwrap_or(collection), self.options)
    }
}

/// For a command that can start from a lock.
#[derive(Args)]
pub struct LockOptions {
    /// Load what this lock holds, or refuse if anything has drifted
    #[arg(long, value_name = "FILE")]
    lock: Option<PathBuf>,
    /// Apply the lock's recorded effects, and read no modulefile
    #[arg(long, requires = "lock")]
    frozen: bool,
}

impl LockOptions {
    /// The change that restores the lock, if one is named.
    pub fn change(&self) -> Option<Change> {
        Some(Change::RestoreLock {
            path: self.lock.clone()?,
            source: if self.frozen {
                LockSource::RecordedEffects
            } else {
                LockSource::Modulefiles
            },
        })
    }
}
