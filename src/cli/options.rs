//! The options that several commands share. A command flattens in those that affect it.

use clap::Args;

use super::console::Stream;
use super::released::SHOW_HIDDEN_ALIAS;
use crate::diagnostic::Result;
use crate::index::Hidden;
use crate::ops::change::request::Fitting;
use crate::ops::context::{Auto, Execution, Setup, Verbosity};
use crate::ops::search::patterns::{Patterns, Syntax};

/// An option that changes how an operation is run, whichever operation that is.
pub trait SetupOption {
    /// Puts the user's choice into the setup.
    fn apply(&self, setup: &mut Setup);
}

/// For a command that has notes or warnings to give.
#[derive(Args, Default)]
pub struct QuietOption {
    /// Leave out notes, warnings and modules' messages
    #[arg(short, long)]
    quiet: bool,
}

impl SetupOption for QuietOption {
    fn apply(&self, setup: &mut Setup) {
        if self.quiet {
            setup.verbosity = Verbosity::Quiet;
        }
    }
}

/// For a command that changes the shell or a file, or starts a program.
#[derive(Args, Default)]
pub struct DryRunOption {
    /// Say what would happen, and change nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
    /// Only check that the modules' files run, and load nothing
    // The commands that load modules by name show it. To the others it means a dry run.
    #[arg(long, hide = true)]
    pub check_syntax: bool,
}

impl DryRunOption {
    /// Whether the command is to change nothing.
    pub fn is_set(&self) -> bool {
        self.dry_run || self.check_syntax
    }
}

impl SetupOption for DryRunOption {
    fn apply(&self, setup: &mut Setup) {
        if self.is_set() {
            setup.execution = Execution::DryRun;
        }
    }
}

/// For a command that loads or unloads modules.
#[derive(Args, Default)]
pub struct AutoOption {
    /// Load whatever a module lies behind, and a missing `prereq`
    #[arg(long, overrides_with = "no_auto")]
    auto: bool,
    #[arg(long, hide = true)]
    no_auto: bool,
}

impl AutoOption {
    /// The user's choice.
    pub fn choice(&self) -> Auto {
        if self.auto {
            Auto::On
        } else if self.no_auto {
            Auto::Off
        } else {
            Auto::Usual
        }
    }
}

impl SetupOption for AutoOption {
    fn apply(&self, setup: &mut Setup) {
        setup.auto = self.choice();
    }
}

/// For a command that can choose versions that fit together.
#[derive(Args, Default)]
pub struct FitOption {
    /// Choose versions that fit together, and a compiler and an MPI to go with them
    #[arg(long, overrides_with = "no_fit")]
    fit: bool,
    /// Take each name's default, although the setting `fit` is on
    #[arg(long)]
    no_fit: bool,
}

impl FitOption {
    /// The user's choice.
    pub fn choice(&self) -> Fitting {
        if self.fit {
            Fitting::On
        } else if self.no_fit {
            Fitting::Off
        } else {
            Fitting::Usual
        }
    }
}

/// For a command that lists modules from the trees.
#[derive(Args)]
pub struct FilterOptions {
    /// Include hidden modules
    #[arg(short = 'A', long, alias = SHOW_HIDDEN_ALIAS)]
    show_hidden: bool,
    #[command(flatten)]
    pub regexp: RegexpOption,
}

impl FilterOptions {
    /// Whether hidden modules are wanted.
    pub fn hidden(&self) -> Hidden {
        if self.show_hidden {
            Hidden::Include
        } else {
            Hidden::Omit
        }
    }
}

/// For a command that takes patterns.
#[derive(Args)]
pub struct RegexpOption {
    /// Take the patterns as regular expressions
    #[arg(short, long)]
    regexp: bool,
}

impl RegexpOption {
    /// How patterns are to be read.
    pub fn syntax(&self) -> Syntax {
        if self.regexp {
            Syntax::Regex
        } else {
            Syntax::Substring
        }
    }

    /// The typed patterns, read in that way.
    pub fn patterns(&self, typed: &[String]) -> Result<Patterns> {
        Patterns::new(typed, self.syntax())
    }
}

/// The form in which a report is printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Terse,
    Json,
}

/// How and where a report is printed.
#[derive(Clone, Copy)]
pub struct Layout {
    pub format: Format,
    pub stream: Stream,
    pub width: Option<usize>,
}

/// For a command that prints text.
#[derive(Args)]
pub struct StreamOptions {
    /// Print on stdout, also under `module` in a script
    #[arg(long, overrides_with = "no_redirect")]
    redirect: bool,
    /// Print on stderr
    #[arg(long)]
    no_redirect: bool,
}

impl StreamOptions {
    /// The user's choice.
    pub fn layout(&self) -> Layout {
        Layout {
            format: Format::Text,
            stream: if self.no_redirect {
                Stream::Stderr
            } else {
                Stream::Stdout
            },
            width: None,
        }
    }
}

/// For a command whose report has a JSON form.
#[derive(Args)]
pub struct ReportOptions {
    /// Print JSON
    #[arg(short, long)]
    json: bool,
    #[command(flatten)]
    stream: StreamOptions,
}

impl ReportOptions {
    /// The user's choice.
    pub fn layout(&self) -> Layout {
        let mut layout = self.stream.layout();
        if self.json {
            layout.format = Format::Json;
        }
        layout
    }
}

/// For a command whose report also has a terse form.
#[derive(Args)]
pub struct ListingOptions {
    /// Print one item a line
    #[arg(short, long, overrides_with = "json")]
    terse: bool,
    #[command(flatten)]
    report: ReportOptions,
}

impl ListingOptions {
    /// The user's choice.
    pub fn layout(&self) -> Layout {
        let mut layout = self.report.layout();
        if self.terse {
            layout.format = Format::Terse;
        }
        layout
    }
}

/// For a command whose report is also laid out in columns.
#[derive(Args)]
pub struct TableOptions {
    #[command(flatten)]
    listing: ListingOptions,
    /// Lay the listing out for a terminal of this width
    #[arg(short, long, value_name = "COLUMNS")]
    width: Option<usize>,
}

impl TableOptions {
    /// The user's choice.
    pub fn layout(&self) -> Layout {
        Layout {
            width: self.width,
            ..self.listing.layout()
        }
    }
}
