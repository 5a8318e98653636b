//! The hidden command behind the reports that Environment Modules' command line asks for.

use clap::Args;

use super::show::own_help;
use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{DryRunOption, Layout, QuietOption, SetupOption, StreamOptions};
use crate::compat::modules::command_line::Report;
use crate::compat::modules::listing::{self, Form, ListingRequest, Versions};
use crate::compat::modules::programs::version_text;
use crate::compat::modules::show::show;
use crate::diagnostic::Result;
use crate::index::Hidden;
use crate::modulefile::Mode;
use crate::ops::context::{Context, Setup, Verbosity};
use crate::ops::list::warn_of_lost_paths;
use crate::render::printable::printable_with_colours;

/// `__modules_report`. Of the options that exclude each other, the grammar passes on only one.
#[derive(Args)]
pub struct ModulesReport {
    report: Report,
    operands: Vec<String>,
    #[arg(long)]
    terse: bool,
    #[arg(long)]
    long: bool,
    #[arg(long)]
    json: bool,
    #[arg(short = 'A', long, alias = "show-hidden", overrides_with = "all")]
    all: bool,
    #[arg(long)]
    default: bool,
    #[arg(long)]
    latest: bool,
    #[arg(long)]
    output: Option<String>,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    dry_run: DryRunOption,
    #[command(flatten)]
    stream: StreamOptions,
}

impl SetupOption for ModulesReport {
    fn apply(&self, setup: &mut Setup) {
        self.quiet.apply(setup);
        self.dry_run.apply(setup);
        // A script reads these forms from stderr, and would take a warning for a module.
        if self.terse || self.long || self.json {
            setup.verbosity = Verbosity::Quiet;
        }
        setup.invocation.command = match self.report {
            Report::Show => "display",
            Report::Help => "help",
            Report::Whatis => "whatis",
            Report::Search => "search",
            Report::Avail => "avail",
            Report::Aliases => "aliases",
            Report::List => "list",
            Report::Paths => "paths",
            _ => setup.invocation.command,
        };
    }
}

impl Command for ModulesReport {
    fn run(self, app: &App) -> Result<Status> {
        let layout = self.stream.layout();
        let text = match self.report {
            Report::Nothing => return Ok(Status::Success),
            Report::Name => Some("Modules\n".to_owned()),
            Report::Version => Some(version_text()),
            Report::Help => own_help(app, &self.operands)?.map(|help| help.to_string()),
            _ => None,
        };
        let outcome = match text {
            Some(text) => app.deliver(&text, layout),
            None => app.run(&[&self], |cx| self.print(app, cx, layout)),
        };
        let has_json = !matches!(self.report, Report::Show | Report::Help | Report::Paths);
        match outcome {
            Err(error) if self.json && has_json => {
                app.deliver(&listing::json_of_error(&error), layout)?;
                Ok(Status::Failure)
            }
            _ => outcome.map(|()| Status::Success),
        }
    }
}

impl ModulesReport {
    fn print(&self, app: &App, cx: &Context, layout: Layout) -> Result<()> {
        let medium = app.medium(layout);
        let request = self.request(app.console.assumed_width(medium));
        let mut failures = Vec::new();
        let text = match self.report {
            Report::Avail => listing::avail(cx, &request)?,
            Report::Spider => listing::spider(cx, &request)?,
            Report::List => listing::list(cx, &request)?,
            Report::Whatis => listing::whatis(cx, &request)?,
            Report::Search => listing::search(cx, &request)?,
            Report::Aliases => listing::aliases(cx, &request)?,
            Report::Paths => return app.print_answer(&listing::paths(cx, &request)?),
            Report::ModulePath => listing::modulepath(cx),
            _ => {
                let is_help = self.report == Report::Help;
                let mode = if is_help { Mode::Help } else { Mode::Show };
                let shown = show(cx, &self.operands, mode, request.width)?;
                failures = shown.failures;
                shown.text
            }
        };
        app.deliver(&printable_with_colours(&text, medium.colour), layout)?;
        if self.report == Report::List {
            warn_of_lost_paths(cx);
        }
        let last_failure = failures.pop();
        failures.iter().for_each(|it| app.console.error(it));
        last_failure.map_or(Ok(()), Err)
    }

    fn request(&self, width: usize) -> ListingRequest<'_> {
        let forms = [
            (self.terse, Form::Terse),
            (self.long, Form::Long),
            (self.json, Form::Json),
        ];
        let versions = [
            (self.default, Versions::Default),
            (self.latest, Versions::Latest),
        ];
        ListingRequest {
            words: &self.operands,
            form: chosen(&forms).unwrap_or(Form::Columns),
            hidden: chosen(&[(self.all, Hidden::Include)]).unwrap_or(Hidden::Omit),
            versions: chosen(&versions).unwrap_or(Versions::All),
            elements: self.output.as_deref(),
            width,
        }
    }
}

/// The meaning of the option that was given.
fn chosen<T: Copy>(options: &[(bool, T)]) -> Option<T> {
    let (_, meaning) = options.iter().find(|(is_given, _)| *is_given)?;
    Some(*meaning)
}
