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

/// For a question that is asked when something is wrong, so that a wrong setting does not stop it.
pub struct DespiteBadSettings;

impl SetupOption for DespiteBadSettings {
    fn apply(&self, setup: &mut Setup) {
        setup.bad_settings = BadSettings::LeaveOut;
    }
}

impl Command for LmodQuery {
    fn run(self, app: &App) -> Result<Status> {
        let answer = app.run(&[&DespiteBadSettings], |cx| {
            if matches!(self.query, Query::Config | Query::MiniConfig) {
                for fault in cx.faults() {
                    app.console.error(fault);
                }
            }
            answer(cx, self.query, &self.operands)
        })?;
        match answer {
            Answer::Listing(text) => app.deliver(&text, self.output.layout())?,
            Answer::Message(text) => app.console.say(&text),
        }
        Ok(Status::Success)
    }
}
