//! The command for Jupyter: `kernel`.

use clap::Args;

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::{DryRunOption, ListingOptions, QuietOption};
use crate::diagnostic::Result;
use crate::engine::Force;
use crate::ops::context::Context;
use crate::ops::kernel::{self, InstallReport, KernelRequest};

/// `kernel`.
#[derive(Args)]
#[command(mut_arg("json", |option| option.conflicts_with("name").help("With --list, print JSON")))]
#[command(mut_arg("terse", |option| option.conflicts_with("name").help("With --list, print only names")))]
pub struct Kernel {
    /// The kernel to write or remove
    #[arg(required_unless_present = "list")]
    name: Option<String>,
    /// What Jupyter's menus call it [default: its name]
    #[arg(long, value_name = "TEXT", conflicts_with = "remove")]
    display_name: Option<String>,
    /// List the kernels that rmod has written
    #[arg(long, conflicts_with_all = ["name", "display_name", "remove", "force"])]
    list: bool,
    /// Delete the kernel
    #[arg(long)]
    remove: bool,
    /// Replace or delete a kernel that is not rmod's, and take what the modules' files give now
    #[arg(short, long)]
    force: bool,
    #[command(flatten)]
    dry_run: DryRunOption,
    #[command(flatten)]
    quiet: QuietOption,
    #[command(flatten)]
    output: ListingOptions,
}

impl Kernel {
    fn install(&self, app: &App, cx: &Context, name: &str) -> Result<()> {
        let request = KernelRequest {
            name: name.to_owned(),
            display_name: self.display_name.clone(),
            force: Force::from(self.force),
        };
        match kernel::install(cx, request)? {
            InstallReport::Draft(text) => app.print_file(&text),
            InstallReport::Written { directory, python } => {
                let python = python.display();
                cx.note(&format!("the kernel runs {python}, which needs ipykernel"));
                app.print_file(&format!("{}\n", directory.display()))
            }
        }
    }

    fn remove(&self, cx: &Context, name: &str) -> Result<()> {
        kernel::remove(cx, name, Force::from(self.force))?;
        let is = if cx.is_dry_run() { "would be" } else { "is" };
        cx.note(&format!("the kernel {name} {is} deleted"));
        Ok(())
    }
}

impl Command for Kernel {
    const NAME_FOR_MODULEFILES: &'static str = "load";

    fn run(self, app: &App) -> Result<Status> {
        app.run(&[&self.dry_run, &self.quiet], |cx| match &self.name {
            None => app.print(&kernel::list(cx)?, self.output.layout()),
            Some(name) if self.remove => self.remove(cx, name),
            Some(name) => self.install(app, cx, name),
        })?;
        Ok(Status::Success)
    }
}
