//! `init`, which defines `module`, and at a site of Environment Modules' also sets a first shell up.

use std::rc::Rc;

use clap::Args;

use super::change::shared::give_notices;
use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::console;
use crate::compat::OLDER_TOOLS;
use crate::compat::lmod::home::{self, StartUp};
use crate::compat::modules::home::{self as modules_home, first_shell};
use crate::compat::modules::programs::choose_dialect;
use crate::compat::modules::settings::ModulesSettings;
use crate::config::Settings;
use crate::config::installation::own_path;
use crate::diagnostic::{Category, Result};
use crate::engine::Force;
use crate::env::{Change, Environment, Key};
use crate::lang::Invocation;
use crate::ops::change::change;
use crate::ops::change::request::{ChangeRequest, Fitting, Occasion, VersionChoice};
use crate::ops::init;
use crate::ops::script::ScriptCommand;
use crate::shell::init::Identity;
use crate::shell::{Difference, Shell, ShellCode};

/// `init`.
#[derive(Args)]
pub struct Init {
    /// bash, zsh, ksh, sh, fish, tcsh or rc
    #[arg(value_name = "SHELL", hide_possible_values = true)]
    shell_name: Shell,
    /// When a command is not found, name the modules that have it (bash, zsh and fish)
    #[arg(long)]
    command_not_found: bool,
    /// The kind of start-up file that is calling. Only rmod's own files give it.
    #[arg(long, default_value = "user", hide = true)]
    from: StartUp,
}

impl Command for Init {
    fn run(self, app: &App) -> Result<Status> {
        let rmod = own_path()?;
        let shell = self.shell_name;
        let mut env = Environment::clone(&app.env);
        if self.from == StartUp::ModulesFile {
            choose_dialect(&mut env);
        }
        // The next command reports a wrong setting. Here it would keep a user from having `module`.
        let (settings, _) = Settings::read_leniently(&env, OLDER_TOOLS.settings);

        if let Some(mut identity) = home::identity(&env, &settings, &rmod, shell, self.from) {
            let follows_modules = settings.follows(&ModulesSettings);
            let home = follows_modules.then(|| modules_home::find_or_make(&env, &rmod));
            let mut in_language = None;
            if let Some(home) = home.flatten() {
                modules_home::add_identity(&mut identity, &env, &settings, &home, self.from);
                in_language = modules_home::files::definition(shell, &home);
            }
            let exports = as_difference(&identity);
            let mut code = match in_language {
                Some(mut code) => {
                    code.append(shell.render(&exports)?.as_bytes());
                    code
                }
                None => init::init(&env, shell, &rmod, identity)?,
            };
            if self.command_not_found {
                code.append(init::not_found_handler(shell, &rmod)?.as_bytes());
            }
            if follows_modules {
                // A fault in the site's files must not keep a user from having `module` either.
                match self.first_changes(app, env.with(&exports.changes), &settings) {
                    Ok(changes) => code.append(changes.as_bytes()),
                    Err(error) => app.console.error(&error),
                }
            }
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

impl Init {
    /// The code for what `modulespath` and `initrc` ask. `env` is the shell once it has `module`.
    fn first_changes(&self, app: &App, env: Environment, settings: &Settings) -> Result<ShellCode> {
        let changes = first_shell::changes(&app.env, settings, self.from)?;
        if changes.is_empty() {
            return Ok(ShellCode::default());
        }
        let is_first = first_shell::is_first(&env);
        let mut request = ChangeRequest {
            tags: Vec::new(),
            changes,
            force: Force::Off,
            versions: VersionChoice::Default,
            fitting: Fitting::Off,
            occasion: if is_first {
                Occasion::Login
            } else {
                Occasion::Ordinary
            },
        };
        let shell = self.shell_name;
        let app = App {
            env: Rc::new(env),
            invocation: Invocation {
                shell,
                command: "source",
            },
            ..*app
        };
        app.run(&[], |cx| {
            let mut outcome = change(cx, &request).or_else(|failure| {
                if failure.category == Category::Fault {
                    return Err(failure);
                }
                // A login gets as much as it can: one retired module must not take the trees away.
                request.force = Force::On;
                change(cx, &request)
            })?;
            give_notices(&app, cx, &outcome);
            if is_first {
                let record = first_shell::record(cx.env(), &outcome);
                outcome.difference.changes.push(record);
            }
            shell.render(&outcome.difference)
        })
    }
}

fn as_difference(identity: &Identity) -> Difference {
    let exports = identity.exports.iter().map(|(name, value)| Change {
        key: Key::own(name),
        value: Some(value.clone()),
    });
    Difference {
        changes: exports.collect(),
        ..Difference::default()
    }
}
