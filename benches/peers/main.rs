//! Times whole rmod processes beside Lmod and Environment Modules, in one run. See docs/performance.md.

#![allow(clippy::print_stdout, clippy::print_stderr, clippy::disallowed_methods)]

mod containers;
mod jobs;
mod loading;
mod measure;
mod searching;
mod site;

use std::path::PathBuf;

use clap::Parser;

use site::Site;

#[derive(Parser)]
struct Arguments {
    /// A module tree, or a folder that holds the same modules as yaml/, lua/ and tcl/ [default: a seeded one]
    #[arg(long)]
    site: Option<PathBuf>,
    /// A module to load; may be repeated
    #[arg(long = "module")]
    modules: Vec<String>,
    /// A word to search for, in the Lua tree
    #[arg(long)]
    search: Option<String>,
    /// The size of the seeded site
    #[arg(long, default_value_t = 20_000, conflicts_with = "site")]
    size: usize,
    #[arg(long, default_value_t = 1, conflicts_with = "site")]
    seed: u64,
    /// Runs of a peer for each figure. rmod runs 40 times as often, in between
    #[arg(long, default_value_t = 5)]
    rounds: usize,
    /// Lmod's `libexec/lmod`
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/target/peers/lmod/lmod/lmod/libexec/lmod"))]
    lmod: PathBuf,
    /// Environment Modules' `libexec/modulecmd.tcl`
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/target/peers/modules/libexec/modulecmd.tcl"))]
    environment_modules: PathBuf,
    /// Time a container launch and a container module, in place of the rest
    #[arg(long)]
    containers: bool,
    /// Apptainer or Singularity
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/target/peers/apptainer/bin/apptainer"))]
    runtime: PathBuf,
    /// Given by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let mut arguments = Arguments::parse();
    if let Some(missing) = [&arguments.lmod, &arguments.environment_modules].into_iter().find(|peer| !peer.exists()) {
        return Err(format!("{} is missing: run .ci/install, or name another", missing.display()).into());
    }
    let scratch = tempfile::tempdir()?;
    if arguments.containers {
        return containers::report(&arguments, scratch.path());
    }
    let site = match &arguments.site {
        Some(_) if arguments.modules.is_empty() && arguments.search.is_none() => {
            return Err("--site needs --module or --search".into());
        }
        Some(folder) => Site::at(&folder.canonicalize()?),
        None => {
            let samples = site::generate(&scratch.path().join("site"), arguments.size, arguments.seed)?;
            let [_, typical] = &samples;
            arguments.search.get_or_insert(typical.split('/').next().unwrap_or_default().into());
            arguments.modules.extend(samples);
            Site::at(&scratch.path().join("site"))
        }
    };
    for module in &arguments.modules {
        loading::report(&arguments, &site, scratch.path(), module)?;
        jobs::report(&arguments, &site, scratch.path(), module)?;
    }
    arguments.search.iter().try_for_each(|word| searching::report(&arguments, &site, scratch.path(), word))
}
