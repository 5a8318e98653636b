//! The commands that set a shell up, and show the settings: `init`, `completions` and `config`.

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::console;
use crate::cli::options::{QuietOption, ReportOptions, SetupOption};
use crate::compat::OLDER_TOOLS;
use crate::compat::lmod::home::{self, StartUp};
use crate::config::Settings;
use crate::config::installation::own_path;
use crate::diagnostic::Result;
use crate::ops::config::config;
use crate::ops::context::{BadSettings, Setup};
use crate::ops::init;
use crate::ops::script::ScriptCommand;
use crate::shell::Shell;

/// `init`.
#[derive(Args)]
pub struct Init {
    /// bash, zsh, ksh, sh, fish, tcsh or rc
    #[arg(value_name = "SHELL", hide_possible_values = true)]
    shell_name: Shell,
    /// The kind of start-up file that is calling. Only rmod's own files give it.
    #[arg(long, default_value = "user", hide = true)]
    from: StartUp,
}

impl Command for Init {
    fn run(self, app: &App) -> Result<Status> {
        let rmod = own_path()?;
        // The next command reports a wrong setting. Here it would keep a user from having `module`.
        let (settings, _) = Settings::read_leniently(&app.env, OLDER_TOOLS.settings);
        let shell = self.shell_name;
        if let Some(identity) = home::identity(&app.env, &settings, &rmod, shell, self.from) {
            let code = init::init(&app.env, shell, &rmod, identity)?;
            app.console.code(&code)?;
        }
        // tcsh announces a job, `[1] 4242`, if the writer of a pipe has ended before `source` starts
        // to read it. Only rmod's own files are known to read at once.
        if shell == Shell::Tcsh && self.from != StartUp::User {
            console::wait_until_stdout_is_read();
        }
        Ok(Status::Success)
    }

    fn in_script(self) -> ScriptCommand {
        ScriptCommand::Init
    }
}

/// `completions`.
#[derive(Args)]
pub struct Completions {
    /// bash, zsh or fish. `rmod init` includes this code
    #[arg(value_name = "SHELL", hide_possible_values = true)]
    shell_name: Shell,
}

impl Command for Completions {
    fn run(self, app: &App) -> Result<Status> {
        app.console
            .code(&init::completions(self.shell_name, &own_path()?)?)?;
        Ok(Status::Success)
    }
}

/// `config`.
#[derive(Args)]
pub struct Config {
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    output: ReportOptions,
}

/// `config` is how a wrong setting is looked into, so one does not stop it.
impl SetupOption for Config {
    fn apply(&self, setup: &mut Setup) {
        self.quiet.apply(setup);
        setup.bad_settings = BadSettings::LeaveOut;
    }
}

impl Command for Config {
    fn run(self, app: &App) -> Result<Status> {
        let report = app.run(&[&self], |cx| Ok(config(cx)))?;
        for fault in &report.faults {
            app.console.error(fault);
        }
        app.print(&report, self.output.layout())?;
        Ok(Status::from(report.faults.is_empty()))
    }
}
