//! What the commands that change the shell have in common: their options, and how they end.

use std::cell::Cell;

use clap::Args;

use crate::catalog::NotFound;
use crate::cli::app::App;
use crate::cli::command::{Command, Output, Status};
use crate::cli::console::Stream;
use crate::cli::error::Error;
use crate::cli::options::{AutoOption, DryRunOption, Format, Layout, QuietOption, SetupOption};
use crate::compat::lmod::command_line::trace_heading;
use crate::compat::lmod::messages;
use crate::diagnostic::{Category, Diagnostic, Result, nearest};
use crate::engine::{Force, Notice, Outcome};
use crate::ops::change::preview::preview;
use crate::ops::change::request::{Change, ChangeRequest, Fitting, Occasion, VersionChoice};
use crate::ops::context::{Context, Setup, Verbosity};
use crate::ops::listener::Listener;
use crate::ops::script::ScriptCommand;
use crate::ops::{change, check_syntax, usage};
use crate::render::message::shortened_for_screen;
use crate::shell::{Difference, Shell};

/// The options of every command that loads or unloads modules.
#[derive(Args, Default)]
pub struct ChangeOptions {
    /// Go on past a broken requirement, a conflict or a sticky module
    #[arg(short, long)]
    force: bool,
    #[command(flatten)]
    pub dry_run: DryRunOption,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    pub auto: AutoOption,
    /// For a login profile: be quiet, and let `reset` come back to this MODULEPATH
    #[arg(long)]
    initial_load: bool,
}

impl SetupOption for ChangeOptions {
    fn apply(&self, setup: &mut Setup) {
        self.dry_run.apply(setup);
        self.quiet.apply(setup);
        self.auto.apply(setup);
        if self.initial_load {
            setup.verbosity = Verbosity::Quiet;
        }
    }
}

impl ChangeOptions {
    /// The request for some changes, made with these options.
    pub fn request(&self, changes: Vec<Change>, versions: VersionChoice) -> ChangeRequest {
        ChangeRequest {
            changes,
            force: Force::from(self.force),
            versions,
            fitting: Fitting::Usual,
            occasion: if self.initial_load {
                Occasion::Login
            } else {
                Occasion::Ordinary
            },
            tags: Vec::new(),
        }
    }
}

/// For a command that loads modules by name. It also brings `--check-syntax` into the help, so it
/// has to come after the [`ChangeOptions`].
#[derive(Args)]
#[command(mut_arg("check_syntax", |option| option.hide(false)))]
pub struct LoadOptions {
    /// Take a name's highest version, and not its default
    #[arg(long)]
    latest: bool,
    /// Tag the modules, as with `sticky` or `keep-loaded`. Colons separate several tags
    #[arg(long = "tag", value_name = "TAGS", value_delimiter = ':')]
    pub tags: Vec<String>,
}

impl LoadOptions {
    /// The version that a name alone stands for.
    pub fn versions(&self) -> VersionChoice {
        if self.latest {
            VersionChoice::Latest
        } else {
            VersionChoice::Default
        }
    }
}

/// The options of every command that prints code for the shell.
#[derive(Args)]
pub struct ShellOptions {
    #[command(flatten)]
    change: ChangeOptions,
    /// Print code for this shell or language [default: sh, bash, zsh and ksh alike]
    // It is read before the command runs, since a failure has to be told to that shell too.
    #[arg(long, hide_possible_values = true)]
    shell: Option<Shell>,
}

/// A command that makes one change to the shell. Each is a [`Command`] through this trait.
pub trait ShellChange: Args {
    /// What a Tcl modulefile is told by `module-info command`.
    const NAME_FOR_MODULEFILES: &'static str = "spider";

    /// The change that the arguments ask for, and the options that they give.
    fn into_parts(self) -> (Change, ShellOptions);

    /// The version that a name alone stands for.
    fn versions(&self) -> VersionChoice {
        VersionChoice::Default
    }

    /// Whether the change chooses versions that fit together.
    fn fitting(&self) -> Fitting {
        Fitting::Usual
    }

    /// The tags for the modules that the change loads.
    fn tags(&self) -> &[String] {
        &[]
    }

    /// A change to make before that one.
    fn preparation(&self) -> Option<Change> {
        None
    }
}

impl<C: ShellChange> Command for C {
    const OUTPUT: Output = Output::ShellChange;
    const NAME_FOR_MODULEFILES: &'static str = <C as ShellChange>::NAME_FOR_MODULEFILES;

    fn run(self, app: &App) -> Result<Status> {
        let (request, options) = into_request(self);
        change_shell(app, &request, &options)
    }

    fn in_script(self) -> ScriptCommand {
        let (request, options) = into_request(self);
        let auto = options.auto.choice();
        if options.dry_run.is_set() {
            return ScriptCommand::Run { request, auto };
        }
        ScriptCommand::Change { request, auto }
    }
}

/// Makes a change as a command with no option does.
pub fn run_without_options(change: Change, app: &App) -> Result<Status> {
    let options = ChangeOptions::default();
    let request = options.request(vec![change], VersionChoice::Default);
    change_shell(app, &request, &options)
}

/// What a change that is asked for with no option means in a script.
pub fn in_script_without_options(change: Change) -> ScriptCommand {
    let options = ChangeOptions::default();
    ScriptCommand::Change {
        request: options.request(vec![change], VersionChoice::Default),
        auto: options.auto.choice(),
    }
}

fn into_request(command: impl ShellChange) -> (ChangeRequest, ChangeOptions) {
    let versions = command.versions();
    let fitting = command.fitting();
    let tags = command.tags().to_vec();
    let mut changes = Vec::from_iter(command.preparation());
    let (change, options) = command.into_parts();
    changes.push(change);
    let request = options.change.request(changes, versions);
    (
        ChangeRequest {
            fitting,
            tags,
            ..request
        },
        options.change,
    )
}

/// Runs one transaction, and prints its code in one write.
fn change_shell(app: &App, request: &ChangeRequest, options: &ChangeOptions) -> Result<Status> {
    let shell = app.invocation.shell;
    let has_errors = Cell::new(false);
    app.run(&[options], |cx| {
        if cx.settings().tracing {
            app.console.say(&trace_heading(app.typed));
        }
        let names_modules = !request.changes[0].modules_to_load().is_empty();
        if options.dry_run.check_syntax && names_modules {
            check_syntax::check_syntax(cx, request)?;
            return app.console.code(&shell.render(&Difference::default())?);
        }

        let outcome =
            change::change(cx, request).map_err(|error| suggest_command(app, cx, error))?;
        let code = shell.render(&outcome.difference)?;
        give_notices(app, cx, &outcome);
        if cx.is_dry_run() {
            app.print_text(&preview(cx, &outcome), PREVIEW_LAYOUT)?;
            return app.console.code(&shell.render(&Difference::default())?);
        }
        app.print_change(code)?;
        has_errors.set(outcome.has_errors);
        if !request.is_frozen() {
            usage::record(cx, &outcome);
        }
        if !outcome.difference.changes.is_empty() && Stream::Stdout.is_terminal() {
            app.console.note(UNCHANGED_SHELL);
        }
        // The process is about to end, so the outcome is not worth freeing.
        std::mem::forget(outcome);
        Ok(())
    })?;
    Ok(Status::from(!has_errors.get()))
}

const UNCHANGED_SHELL: &str =
    "this shell has not changed: use eval \"$(rmod …)\", or `module` after `rmod init`";

/// stdout is for code, even in a dry run.
const PREVIEW_LAYOUT: Layout = Layout {
    format: Format::Text,
    stream: Stream::Stderr,
    width: None,
};

/// Prints what the engine and the modules have had to say.
pub fn give_notices(app: &App, cx: &Context, outcome: &Outcome) {
    // A trace is most wanted in a login profile, whose commands are quiet.
    let is_quiet = cx.settings().quiet && !cx.settings().tracing;
    if is_quiet {
        let is_error = |notice: &&Notice| matches!(notice, Notice::Error(_));
        for error in outcome.notices.iter().filter(is_error) {
            app.console.notice(error);
        }
        return;
    }
    let mut notices = messages::notices(cx, outcome);
    if !notices.is_empty() && Stream::Stderr.is_terminal() {
        notices = shortened_for_screen(&notices);
    }
    for notice in &notices {
        app.console.notice(notice);
    }
}

/// To `ml`, both `avial` and `lock` are modules to load. If no module is like the word and a
/// command is, the hint says so.
fn suggest_command(app: &App, cx: &Context, error: Diagnostic) -> Diagnostic {
    let missing = error
        .cause::<NotFound>()
        .filter(|_| error.category == Category::Missing);
    let Some(word) = missing.map(|missing| missing.request.clone()) else {
        return error;
    };
    let module_names = cx.catalog().first_parts();
    if nearest(&word, module_names.iter().map(String::as_str)).is_some() {
        return error;
    }
    let definition = (app.definition)();
    let commands = definition
        .get_subcommands()
        .filter(|command| !command.is_hide_set());
    match nearest(&word, commands.map(clap::Command::get_name)).map(String::from) {
        Some(command) => error.also(Error::CommandTakenForModule { command }),
        None => error,
    }
}
