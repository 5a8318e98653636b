//! `sh-to-mod` and `mod-to-sh`, which turn a shell script into a modulefile, and back.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

use super::change::shared::ChangeOptions;
use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::StreamOptions;
use crate::compat::modules::sh_to_mod;
use crate::diagnostic::Result;
use crate::engine::Notice;
use crate::ops::change::request::{Change, VersionChoice};
use crate::ops::{change, record};
use crate::shell::Shell;

/// `sh-to-mod`.
#[derive(Args)]
pub struct ShToMod {
    /// The shell that the script is for, or `bash-eval` for a program that prints code
    #[arg(value_name = "SHELL")]
    interpreter: String,
    /// The script
    script: PathBuf,
    /// The script's arguments
    #[arg(value_name = "ARGUMENT", allow_hyphen_values = true)]
    arguments: Vec<OsString>,
    #[command(flatten)]
    output: StreamOptions,
}

impl Command for ShToMod {
    fn run(self, app: &App) -> Result<Status> {
        app.run(&[], |cx| {
            let text = sh_to_mod::run(cx, &self.interpreter, &self.script, &self.arguments)?;
            app.stream(self.output.layout()).write(&text)
        })?;
        Ok(Status::Success)
    }
}

/// `mod-to-sh`.
#[derive(Args)]
pub struct ModToSh {
    /// The shell or language to print code for
    #[arg(value_name = "SHELL", hide_possible_values = true)]
    language: Shell,
    /// NAME or NAME/VERSION
    #[arg(value_name = "MODULE", required = true)]
    modules: Vec<String>,
    #[command(flatten)]
    options: ChangeOptions,
    #[command(flatten)]
    output: StreamOptions,
}

impl Command for ModToSh {
    const NAME_FOR_MODULEFILES: &'static str = "mod-to-sh";

    fn run(self, app: &App) -> Result<Status> {
        let load = Change::Load {
            modules: self.modules,
            unload: Vec::new(),
        };
        let request = self.options.request(vec![load], VersionChoice::Default);
        app.run(&[&self.options], |cx| {
            let mut outcome = change::change(cx, &request)?;
            record::leave_out(cx, &mut outcome.difference);
            let code = self.language.render(&outcome.difference)?;
            // The code may go to stderr too, so nothing but an error is said beside it.
            let is_error = |notice: &&Notice| matches!(notice, Notice::Error(_));
            for error in outcome.notices.iter().filter(is_error) {
                cx.listener().notice(error);
            }
            app.stream(self.output.layout()).write(code.as_bytes())?;
            Ok(Status::from(!outcome.has_errors))
        })
    }
}
