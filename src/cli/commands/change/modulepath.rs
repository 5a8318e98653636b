//! `use` and `unuse`, which edit MODULEPATH.

use std::path::PathBuf;

use clap::Args;

use super::shared::{ShellChange, ShellOptions};
use crate::env::End;
use crate::ops::change::request::Change;

/// `use`.
#[derive(Args)]
pub struct Use {
    /// A directory of modulefiles
    #[arg(value_name = "DIRECTORY", required = true)]
    directories: Vec<PathBuf>,
    /// Add them at the end of MODULEPATH, and not at the front
    #[arg(short, long, overrides_with = "prepend")]
    append: bool,
    #[arg(short, long, hide = true)]
    prepend: bool,
    /// Keep them ahead of directories that are added later with a lower priority
    #[arg(long, default_value_t = 0, value_name = "N")]
    priority: i32,
    #[command(flatten)]
    options: ShellOptions,
}

impl ShellChange for Use {
    fn into_parts(self) -> (Change, ShellOptions) {
        let change = Change::Use {
            directories: self.directories,
            end: if self.append { End::Back } else { End::Front },
            priority: self.priority,
        };
        (change, self.options)
    }
}

/// `unuse`.
#[derive(Args)]
pub struct Unuse {
    /// An entry of MODULEPATH
    #[arg(value_name = "DIRECTORY", required = true)]
    directories: Vec<PathBuf>,
    #[command(flatten)]
    options: ShellOptions,
}

impl ShellChange for Unuse {
    fn into_parts(self) -> (Change, ShellOptions) {
        let directories = self.directories;
        (Change::Unuse { directories }, self.options)
    }
}
