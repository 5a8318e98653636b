//! The hidden command behind `--dumpname`, `tablelist` and the like.

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{SetupOption, StreamOptions};
use crate::compat::lmod::command_line::Query;
use crate::compat::lmod::queries::{Answer, answer};
use crate::diagnostic::Result;
use crate::ops::context::{BadSettings, Setup};

/// `__lmod_query`.
#[derive(Args)]
pub struct LmodQuery {
    query: Query,
    operands: Vec<String>,
    #[command(flatten)]
    output: StreamOptions,
}

/// These questions are asked when something is wrong, so a wrong setting does not stop them.
impl SetupOption for LmodQuery {
    fn apply(&self, setup: &mut Setup) {
        setup.bad_settings = BadSettings::LeaveOut;
    }
}

impl Command for LmodQuery {
    fn run(self, app: &App) -> Result<Status> {
        match app.run(&[&self], |cx| answer(cx, self.query, &self.operands))? {
            Answer::Listing(text) => app.deliver(&text, self.output.layout())?,
            Answer::Message(text) => app.console.say(&text),
        }
        Ok(Status::Success)
    }
}
