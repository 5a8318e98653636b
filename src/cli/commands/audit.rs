//! `site audit`.

use std::path::PathBuf;

use clap::Args;

use super::catalogue::Catalogue;
use super::upkeep::{Diff, Usage};
use crate::cli::app::App;
use crate::cli::command::{Command, Entry, Status};
use crate::cli::options::{ReportOptions, SetupOption};
use crate::compat;
use crate::diagnostic::Result;
use crate::ops::audit::{AuditRequest, audit};
use crate::ops::context::{BadSettings, Execution, Setup};

/// The subcommands of `site`.
pub const COMMANDS: &[Entry] = &[
    Entry::new::<Audit>(
        "audit",
        "List the site's settings and hooks, and what rmod does not honour",
    )
    .example("rmod site audit --with /usr/share/lmod/lmod/libexec/lmod"),
    Entry::new::<Catalogue>("catalogue", "Write the software list as a static web site")
        .example("rmod site catalogue --output software"),
    Entry::new::<Diff>("diff", "Say what a roll-out will change for users")
        .example("rmod site diff /apps/modules /apps/staging/modules"),
    Entry::new::<Usage>("usage", "Sum up the usage records")
        .example("rmod site usage --since 90d --unused"),
];

/// `site audit`.
#[derive(Args)]
struct Audit {
    /// Lmod's libexec/lmod, or Environment Modules' modulecmd.tcl, to ask for the settings of its build [default: $LMOD_CMD or $MODULES_CMD]
    #[arg(long, value_name = "PROGRAM")]
    with: Option<PathBuf>,
    #[command(flatten)]
    output: ReportOptions,
}

/// A wrong setting is one of the things that the audit is there to find. It changes nothing itself.
impl SetupOption for Audit {
    fn apply(&self, setup: &mut Setup) {
        setup.bad_settings = BadSettings::LeaveOut;
        setup.execution = Execution::DryRun;
    }
}

impl Command for Audit {
    fn run(self, app: &App) -> Result<Status> {
        let request = AuditRequest {
            program: self.with.clone(),
        };
        let report = app.run(&[&self], |cx| Ok(audit(cx, compat::examine(cx, &request)?)))?;
        app.print(&report, self.output.layout())?;
        Ok(Status::from(report.ok))
    }
}
