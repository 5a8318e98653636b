//! The commands that load and unload modules by name.

use clap::Args;

use super::shared::{LoadOptions, ShellChange, ShellOptions};
use crate::cli::options::FitOption;
use crate::ops::change::request::{Change, Fitting, VersionChoice};

/// `load`.
#[derive(Args)]
pub struct Load {
    /// NAME, NAME/VERSION or NAME@LOW:HIGH. With --fit, also a pattern such as 'NAME/*CUDA*'
    #[arg(value_name = "MODULE", required_unless_present = "unload")]
    modules: Vec<String>,
    /// Unload this module first, as `ml -MODULE` does
    #[arg(long, value_name = "MODULE")]
    unload: Vec<String>,
    #[command(flatten)]
    options: ShellOptions,
    #[command(flatten)]
    loading: LoadOptions,
    #[command(flatten)]
    fit: FitOption,
}

impl ShellChange for Load {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn into_parts(self) -> (Change, ShellOptions) {
        let Load {
            modules, unload, ..
        } = self;
        (Change::Load { modules, unload }, self.options)
    }

    fn versions(&self) -> VersionChoice {
        self.loading.versions()
    }

    fn fitting(&self) -> Fitting {
        self.fit.choice()
    }

    fn tags(&self) -> &[String] {
        &self.loading.tags
    }
}

/// `upgrade`.
#[derive(Args)]
pub struct Upgrade {
    /// A version, a range or a pattern to hold to
    #[arg(value_name = "MODULE")]
    modules: Vec<String>,
    #[command(flatten)]
    options: ShellOptions,
}

impl ShellChange for Upgrade {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn into_parts(self) -> (Change, ShellOptions) {
        let modules = self.modules;
        (Change::Upgrade { modules }, self.options)
    }
}

/// `try-load`.
#[derive(Args)]
pub struct TryLoad {
    /// A module that is missing, or that is not for you, is passed over
    #[arg(value_name = "MODULE", required_unless_present = "unload")]
    modules: Vec<String>,
    /// Unload this module first
    #[arg(long, value_name = "MODULE")]
    unload: Vec<String>,
    #[command(flatten)]
    options: ShellOptions,
    #[command(flatten)]
    loading: LoadOptions,
}

impl ShellChange for TryLoad {
    const NAME_FOR_MODULEFILES: &'static str = "try-load";

    fn into_parts(self) -> (Change, ShellOptions) {
        let modules = self.modules;
        (Change::TryLoad { modules }, self.options)
    }

    fn preparation(&self) -> Option<Change> {
        let modules = self.unload.clone();
        (!modules.is_empty()).then_some(Change::Unload { modules })
    }

    fn versions(&self) -> VersionChoice {
        self.loading.versions()
    }

    fn tags(&self) -> &[String] {
        &self.loading.tags
    }
}

/// `load-any`.
#[derive(Args)]
pub struct LoadAny {
    /// One that is loaded already is taken, or else the first that fits
    #[arg(value_name = "MODULE", required = true)]
    modules: Vec<String>,
    #[command(flatten)]
    options: ShellOptions,
    #[command(flatten)]
    loading: LoadOptions,
}

impl ShellChange for LoadAny {
    const NAME_FOR_MODULEFILES: &'static str = "load-any";

    fn into_parts(self) -> (Change, ShellOptions) {
        let modules = self.modules;
        (Change::LoadAny { modules }, self.options)
    }

    fn versions(&self) -> VersionChoice {
        self.loading.versions()
    }

    fn tags(&self) -> &[String] {
        &self.loading.tags
    }
}

/// `unload`.
#[derive(Args)]
pub struct Unload {
    /// NAME or NAME/VERSION
    #[arg(value_name = "MODULE")]
    modules: Vec<String>,
    #[command(flatten)]
    options: ShellOptions,
}

impl ShellChange for Unload {
    const NAME_FOR_MODULEFILES: &'static str = "unload";

    fn into_parts(self) -> (Change, ShellOptions) {
        let modules = self.modules;
        (Change::Unload { modules }, self.options)
    }
}

/// `swap`.
#[derive(Args)]
pub struct Swap {
    /// OLD NEW, or NEW alone to replace the loaded version of it
    #[arg(value_name = "MODULE", required = true)]
    modules: Vec<String>,
    #[command(flatten)]
    options: ShellOptions,
    #[command(flatten)]
    loading: LoadOptions,
}

impl ShellChange for Swap {
    const NAME_FOR_MODULEFILES: &'static str = "switch";

    fn into_parts(self) -> (Change, ShellOptions) {
        let modules = self.modules;
        (Change::Swap { modules }, self.options)
    }

    fn versions(&self) -> VersionChoice {
        self.loading.versions()
    }

    fn tags(&self) -> &[String] {
        &self.loading.tags
    }
}
