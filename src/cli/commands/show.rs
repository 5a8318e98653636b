//! The views of one modulefile: `show`, `whatis` and `help`.

use clap::Args;
use clap::builder::StyledStr;

use super::lmod_query::DespiteBadSettings;
use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{Format, Layout, ListingOptions, QuietOption, ReportOptions};
use crate::compat::lmod::messages;
use crate::compat::lmod::show::{self as lmod, Detail, ShowRequest};
use crate::config::Manners;
use crate::diagnostic::Result;
use crate::modulefile::Mode;
use crate::ops::context::Context;
use crate::ops::show;
use crate::render::show::View;

/// The options of all three views.
#[derive(Args)]
struct ViewOptions {
    /// Print the text of the modulefile
    #[arg(long)]
    raw: bool,
    /// Print the path of the modulefile
    #[arg(long)]
    location: bool,
    #[command(flatten)]
    quiet: QuietOption,
}

/// `show`.
#[derive(Args)]
#[command(mut_arg("terse", |option| option.help("The same as --location")))]
pub struct Show {
    /// NAME or NAME/VERSION
    #[arg(value_name = "MODULE", required = true)]
    modules: Vec<String>,
    #[command(flatten)]
    options: ViewOptions,
    #[command(flatten)]
    output: ListingOptions,
}

impl Command for Show {
    const NAME_FOR_MODULEFILES: &'static str = "display";

    fn run(self, app: &App) -> Result<Status> {
        let layout = self.output.layout();
        view(app, &self.modules, Mode::Show, &self.options, layout)
    }
}

/// `whatis`.
#[derive(Args)]
pub struct Whatis {
    /// NAME or NAME/VERSION
    #[arg(value_name = "MODULE", required = true)]
    modules: Vec<String>,
    #[command(flatten)]
    options: ViewOptions,
    #[command(flatten)]
    output: ReportOptions,
}

impl Command for Whatis {
    const NAME_FOR_MODULEFILES: &'static str = "whatis";

    fn run(self, app: &App) -> Result<Status> {
        view(
            app,
            &self.modules,
            Mode::Whatis,
            &self.options,
            self.output.layout(),
        )
    }
}

/// `help`.
#[derive(Args)]
pub struct Help {
    /// A module, or one of rmod's commands [default: rmod itself]
    #[arg(value_name = "MODULE")]
    modules: Vec<String>,
    #[command(flatten)]
    options: ViewOptions,
    #[command(flatten)]
    output: ReportOptions,
}

impl Command for Help {
    const NAME_FOR_MODULEFILES: &'static str = "help";

    fn run(self, app: &App) -> Result<Status> {
        let layout = self.output.layout();
        match own_help(app, &self.modules)? {
            // Under `module`, Lmod's settings say where it goes.
            Some(text) if app.caller.follows_lmod() => {
                app.run(&[&DespiteBadSettings], |_| {
                    app.deliver(&text.to_string(), layout)
                })?;
                Ok(Status::Success)
            }
            Some(text) => {
                app.console.styled(app.stream(layout), &text);
                Ok(Status::Success)
            }
            None => view(app, &self.modules, Mode::Help, &self.options, layout),
        }
    }
}

/// rmod's help, or a command's. A module comes before a command of the same name.
pub fn own_help(app: &App, words: &[String]) -> Result<Option<StyledStr>> {
    let mut rmod = (app.definition)();
    rmod.build();
    let [word] = words else {
        return Ok(words.is_empty().then(|| rmod.render_help()));
    };
    let Some(command) = rmod.find_subcommand_mut(word) else {
        return Ok(None);
    };
    let is_module = app.run(&[], |cx| Ok(show::is_module(cx, word)))?;
    Ok((!is_module).then(|| command.render_help()))
}

fn view(
    app: &App,
    modules: &[String],
    mode: Mode,
    options: &ViewOptions,
    layout: Layout,
) -> Result<Status> {
    app.run(&[&options.quiet], |cx| {
        // The JSON form is always the whole report.
        let is_json = layout.format == Format::Json;
        // As in Lmod, the terse form is the file's path.
        let wants_path = options.location || layout.format == Format::Terse;
        if cx.manners() == Manners::Lmod && !is_json {
            view_as_lmod(app, cx, modules, mode, options, layout)
        } else if options.raw && !is_json {
            app.print_text(&show::sources(cx, modules)?, layout)
        } else if wants_path && !is_json {
            app.print_text(&show::locations(cx, modules)?, layout)
        } else {
            let report = show::show(cx, modules, mode)?;
            app.print(&View { report, mode }, layout)
        }
    })?;
    Ok(Status::Success)
}

fn view_as_lmod(
    app: &App,
    cx: &Context,
    modules: &[String],
    mode: Mode,
    options: &ViewOptions,
    layout: Layout,
) -> Result<()> {
    let detail = if options.location {
        Detail::Location
    } else if cx.settings().typed.is_set("terse") {
        Detail::Lineage
    } else if options.raw {
        Detail::Source
    } else {
        Detail::Evaluation
    };
    let medium = app.medium(layout);
    let request = ShowRequest {
        modules,
        mode,
        detail,
        medium,
        width: app.console.assumed_width(medium),
    };
    let shown = lmod::show(cx, &request);
    app.deliver(&shown.text, layout)?;
    if matches!(detail, Detail::Evaluation) {
        let files = || show::files(cx, modules).unwrap_or_default();
        for notice in messages::notices_about(cx, files) {
            cx.listener().notice(&notice);
        }
    }
    shown.failure.map_or(Ok(()), Err)
}
