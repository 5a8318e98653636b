//! `module config` in the modules dialect, which shows and changes that tool's options.

use std::ffi::OsString;

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Output, Status};
use crate::cli::options::{DryRunOption, SetupOption};
use crate::compat::modules::programs::version_text;
use crate::compat::modules::settings::config::{Options, listing};
use crate::config::OptionTable;
use crate::diagnostic::Result;
use crate::ops::context::{BadSettings, Setup};
use crate::shell::Difference;

/// `__modules_config`.
#[derive(Args)]
pub struct ModulesConfig {
    /// Give the option its default again
    #[arg(long, requires = "name", conflicts_with = "value")]
    reset: bool,
    /// Also show the variables of the tool and of the loaded modules
    #[arg(long)]
    dump_state: bool,
    name: Option<OsString>,
    #[arg(allow_hyphen_values = true)]
    value: Option<OsString>,
    #[command(flatten)]
    dry_run: DryRunOption,
}

/// The starts of the variables that `--dump-state` shows.
const STATE_VARIABLES: [&str; 5] = [
    "MODULE",
    "__MODULES_",
    "RMOD_",
    "LOADEDMODULES",
    "_LMFILES_",
];

/// This command is how a wrong setting is looked into or taken back, so one does not stop it.
impl SetupOption for ModulesConfig {
    fn apply(&self, setup: &mut Setup) {
        self.dry_run.apply(setup);
        setup.bad_settings = BadSettings::LeaveOut;
    }
}

impl Command for ModulesConfig {
    const OUTPUT: Output = Output::ShellChange;

    fn run(self, app: &App) -> Result<Status> {
        let words = match (self.name.clone(), self.value.clone()) {
            (Some(name), Some(value)) => Some([name, value]),
            (Some(name), None) if self.reset => Some(["--reset".into(), name]),
            _ => None,
        };
        app.run(&[&self], |cx| {
            let older = &cx.settings().older;
            let mut difference = Difference::default();
            if let Some(words) = words {
                let change = Options.change(older, words)?;
                difference
                    .changes
                    .extend((!cx.is_dry_run()).then_some(change));
            } else {
                let name = self.name.as_ref().map(|name| name.to_string_lossy());
                let text = version_text() + &listing(older, name.as_deref())? + &self.state(app);
                app.console.say(&text);
            }
            for fault in cx.faults() {
                cx.warn(fault.clone());
            }
            app.print_change(app.invocation.shell.render(&difference)?)
        })?;
        Ok(Status::Success)
    }
}

impl ModulesConfig {
    fn state(&self, app: &App) -> String {
        let mut text = String::new();
        for (name, value) in app.env.iter() {
            if self.dump_state && STATE_VARIABLES.iter().any(|start| name.starts_with(start)) {
                text += &format!("{name:25} {}\n", String::from_utf8_lossy(value));
            }
        }
        text
    }
}
