//! The hidden commands: the writer of usage records, and packaging.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::catalog::example;
use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::compat::lmod::home;
use crate::compat::modules::home::files as modules_home;
use crate::config::whole_file;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::json_schema;
use crate::ops::usage;
use crate::shell::{Shell, init};

/// `__record`, which a load starts and does not wait for.
#[derive(Args)]
pub struct Record {
    log: PathBuf,
    records: Vec<String>,
}

impl Command for Record {
    fn run(self, _: &App) -> Result<Status> {
        let written = usage::write(&self.log, &self.records);
        written.map_err(|error| Diagnostic::io("write to", &self.log, error))?;
        Ok(Status::Success)
    }
}

/// `__package`, which writes what a release holds beside the binary.
#[derive(Args)]
pub struct Package {
    prefix: PathBuf,
}

impl Command for Package {
    fn run(self, app: &App) -> Result<Status> {
        let written = write_share(&self.prefix.join("share"), (app.definition)());
        written.map_err(|error| Diagnostic::io("write to", &self.prefix, error))?;
        Ok(Status::Success)
    }
}

fn write_share(share: &Path, mut definition: clap::Command) -> io::Result<()> {
    example::write(&share.join("rmod/modulefiles"))?;
    let rmod = Path::new("../../../../bin/rmod");
    home::lay_out(&share.join("rmod").join(home::NAME), rmod, None)?;
    modules_home::lay_out(&share.join("rmod").join(modules_home::NAME), rmod, None)?;
    whole_file::write(&share.join("rmod/module.tcsh"), init::TCSH_BODY.as_bytes())?;
    let schema = format!("{:#}\n", json_schema());
    whole_file::write(
        &share.join("rmod/modulefile.schema.json"),
        schema.as_bytes(),
    )?;

    let completions = [
        (Shell::Bash, "bash-completion/completions/rmod"),
        (Shell::Fish, "fish/vendor_completions.d/rmod.fish"),
    ];
    for (shell, file) in completions {
        let code = init::completions(shell, Path::new("rmod")).unwrap_or_default();
        whole_file::write(&share.join(file), code.as_bytes())?;
    }

    let manuals = share.join("man/man1");
    std::fs::create_dir_all(&manuals)?;
    definition.build();
    clap_mangen::generate_to(definition, &manuals)
}
