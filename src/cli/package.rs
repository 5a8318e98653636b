//! `__package PREFIX`: what a release holds beside the binary, made from the code itself.

use std::io;
use std::path::Path;

use clap::CommandFactory;

use super::args::Cli;
use super::lmod;
use crate::catalog::example;
use crate::config::folders::write_whole;
use crate::shell::{Shell, init};

pub fn run(prefix: &Path) -> io::Result<()> {
    let (share, manuals) = (prefix.join("share"), prefix.join("share/man/man1"));
    example::write(&share.join("rmod/modulefiles"))?;
    lmod::lay_out(&share.join("rmod/lmod"), Path::new("../../../../bin/rmod"))?;
    write_whole(&share.join("rmod/module.tcsh"), init::TCSH_BODY.as_bytes())?;
    write_whole(
        &share.join("rmod/modulefile.schema.json"),
        format!("{:#}\n", crate::lang::json_schema()).as_bytes(),
    )?;
    for (shell, name) in [
        (Shell::Bash, "bash-completion/completions/rmod"),
        (Shell::Fish, "fish/vendor_completions.d/rmod.fish"),
    ] {
        write_whole(
            &share.join(name),
            init::completions(shell, Path::new("rmod"))
                .unwrap_or_default()
                .as_bytes(),
        )?;
    }
    std::fs::create_dir_all(&manuals)?;
    let mut cli = Cli::command();
    cli.build();
    clap_mangen::generate_to(cli, &manuals)
}
