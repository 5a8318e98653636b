//! The small questions that scripts ask: `is-used`, `is-saved` and `info-loaded`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::diagnostic::Result;
use crate::ops::{collections, questions};

/// `is-used`.
#[derive(Args)]
pub struct IsUsed {
    /// One of them is enough [default: any directory]
    #[arg(value_name = "DIRECTORY")]
    directories: Vec<PathBuf>,
}

impl Command for IsUsed {
    fn run(self, app: &App) -> Result<Status> {
        app.run(&[], |cx| {
            Ok(questions::is_used(cx, &self.directories).into())
        })
    }
}

/// `is-saved`.
#[derive(Args)]
pub struct IsSaved {
    /// One of them is enough [default: any collection]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
}

impl Command for IsSaved {
    fn run(self, app: &App) -> Result<Status> {
        app.run(&[], |cx| Ok(collections::is_saved(cx, &self.names).into()))
    }
}

/// `info-loaded`.
#[derive(Args)]
pub struct InfoLoaded {
    /// NAME, NAME/VERSION or an alias
    #[arg(value_name = "MODULE", required = true)]
    modules: Vec<String>,
}

impl Command for InfoLoaded {
    fn run(self, app: &App) -> Result<Status> {
        app.run(&[], |cx| {
            app.print_answer(&questions::info_loaded(cx, &self.modules)?)
        })?;
        Ok(Status::Success)
    }
}
