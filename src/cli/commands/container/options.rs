//! The options that the container commands share.

use std::ffi::OsString;

use clap::Args;

use crate::cli::options::{AutoOption, DryRunOption, QuietOption, SetupOption};
use crate::container::Transport;
use crate::ops::container::resolver::RuntimeOptions;
use crate::ops::context::{Setup, SiteCodeTiming};

/// The options of every command that may start the runtime on an image.
#[derive(Args)]
pub struct ImageOptions {
    /// Reach the registry without TLS
    #[arg(long, alias = "nohttps")]
    no_https: bool,
    /// Pass one word to the runtime, such as -X--writable; may be repeated
    #[arg(
        short = 'X',
        long = "runtime-arg",
        value_name = "WORD",
        allow_hyphen_values = true
    )]
    runtime_args: Vec<OsString>,
    #[command(flatten)]
    dry_run: DryRunOption,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    pub auto: AutoOption,
}

impl ImageOptions {
    /// What the user has to tell the runtime.
    pub fn for_runtime(&self) -> RuntimeOptions {
        RuntimeOptions {
            transport: if self.no_https {
                Transport::Http
            } else {
                Transport::Https
            },
            words: self.runtime_args.clone(),
        }
    }
}

impl SetupOption for ImageOptions {
    fn apply(&self, setup: &mut Setup) {
        self.dry_run.apply(setup);
        self.quiet.apply(setup);
        self.auto.apply(setup);
    }
}

/// Every rank of a job may launch a container, and most launches involve no module. The site's code
/// must neither slow them down nor stop them.
pub struct SiteCodeIfNeeded;

impl SetupOption for SiteCodeIfNeeded {
    fn apply(&self, setup: &mut Setup) {
        setup.site_code = SiteCodeTiming::IfNeeded;
    }
}
