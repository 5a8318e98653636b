//! Times whole rmod processes beside Lmod and Environment Modules, in one run. See docs/performance.md.

#![allow(clippy::print_stdout, clippy::print_stderr, clippy::disallowed_methods)]

mod containers;
mod floor;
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
    /// Time a load and a search on the seeded site and on one ten times its size, in place of the rest
    #[arg(long, conflicts_with = "site")]
    scale: bool,
    /// Also time the last --module with 1 ms added to every file-system call
    #[arg(long)]
    network: bool,
    /// A module with many dependencies, and one more to load on top of it, to set beside the last --module
    #[arg(long, num_args = 2, value_names = ["MODULE", "EXTRA"])]
    large: Vec<String>,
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
    if let Some(missing) = [&arguments.lmod, &arguments.environment_modules]
        .into_iter()
        .find(|peer| !peer.exists())
    {
        return Err(format!(
            "{} is missing: run .ci/install, or name another",
            missing.display()
        )
        .into());
    }
    let scratch = tempfile::tempdir()?;
    if arguments.containers {
        return containers::report(&arguments, scratch.path());
    }
    if arguments.scale {
        return floor::report_scale(&arguments, scratch.path());
    }
    let site = match &arguments.site {
        Some(_) if arguments.modules.is_empty() && arguments.search.is_none() => {
            return Err("--site needs --module or --search".into());
        }
        Some(folder) => Site::at(&folder.canonicalize()?),
        None => {
            let samples = site::generate(
                &scratch.path().join("site"),
                arguments.size,
                arguments.seed,
                &["yaml", "lua", "tcl"],
            )?;
            let [_, typical] = &samples;
            arguments
                .search
                .get_or_insert(typical.split('/').next().unwrap_or_default().into());
            arguments.modules.extend(samples);
            Site::at(&scratch.path().join("site"))
        }
    };
    for module in &arguments.modules {
        loading::report(&arguments, &site, scratch.path(), module)?;
    }
    if let Some(module) = arguments.modules.last() {
        floor::report(&arguments, &site, scratch.path(), module)?;
        jobs::report(&arguments, &site, scratch.path(), module)?;
        if let [large, extra] = &arguments.large[..] {
            floor::report_growth(&arguments, &site, scratch.path(), [module, large, extra])?;
        }
    }
    arguments
        .search
        .iter()
        .try_for_each(|word| searching::report(&arguments, &site, scratch.path(), word))
}
