//! `rmod container`: building and launching.

mod args;
mod doctor;
mod inspect;
mod store;
mod target;

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;

use super::Context;
use crate::container::build::{Build, Source};
use crate::container::{Action, Launch, Uri};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Environment, Key, Kind, Value};
use crate::machine::Gpu;
use crate::modulefile::ContainerGpu;
pub use args::ContainerCommand;
use args::{Fetching, Launching};
use target::{Bench, Target};

pub fn run(cx: &Context, command: ContainerCommand) -> Result<bool> {
    let bench = &mut Bench::new(cx);
    match command {
        ContainerCommand::Build {
            sandbox,
            fakeroot,
            fetching,
            output,
            source,
        } => {
            let source = match bench.resolve(&source)? {
                Target {
                    source: Source::Uri(uri),
                    module: Some(_),
                } => bench
                    .store()?
                    .find(&uri)
                    .map_or(Source::Uri(uri), Source::Path),
                target => target.source,
            };
            let build = Build {
                output: &output,
                source,
                sandbox,
                fakeroot,
                force: cx.options.force,
            };
            let runtime = bench.runtime()?;
            let converter = bench.converter(&runtime, &fetching);
            match cx.options.dry_run {
                true => cx.print_command(&build.plan(&converter)?)?,
                false => build
                    .run(&converter)
                    .map(|()| cx.note(&format!("{} is ready", output.display())))?,
            }
            Ok(true)
        }
        ContainerCommand::Shell { launching, target } => {
            launch(bench, Action::Shell, launching, &target, &[])
        }
        ContainerCommand::Exec {
            launching,
            target,
            command,
        } => launch(bench, Action::Exec, launching, &target, &command),
        ContainerCommand::Run { launching, words } => {
            let arguments = words[1..]
                .strip_prefix(&["--".into()])
                .unwrap_or(&words[1..]);
            launch(bench, Action::Run, launching, words[0].as_ref(), arguments)
        }
        ContainerCommand::Pull { fetching, targets } => store::pull(bench, &fetching, &targets),
        ContainerCommand::Inspect { fetching, target } => inspect::run(bench, &fetching, &target),
        ContainerCommand::List => store::list(bench),
        ContainerCommand::Prune { yes, targets } => {
            store::prune(bench, yes || cx.options.force, &targets)
        }
        ContainerCommand::Doctor => doctor::run(bench),
    }
}

/// Checks a target as a launch would, and gives its URI if it has yet to be pulled.
pub fn not_pulled(cx: &Context, target: &Path) -> Result<Option<Uri>> {
    let bench = &mut Bench::new(cx);
    match bench.resolve(target)?.source {
        Source::Uri(uri) if bench.store()?.find(&uri).is_none() => Ok(Some(uri)),
        source => bench.image(&source, false).map(|_| None),
    }
}

fn launch(
    bench: &mut Bench,
    action: Action,
    typed: Launching,
    target: &Path,
    arguments: &[OsString],
) -> Result<bool> {
    let (cx, target) = (bench.cx, bench.resolve(target)?);
    let variables = |typed: &[OsString]| {
        typed
            .iter()
            .map(|pair| variable(pair, cx.catalog.env()))
            .collect::<Result<_>>()
    };
    let mut launch = Launch {
        action,
        arguments: arguments.to_vec(),
        gpu: match (typed.nv, typed.rocm, typed.no_gpu) {
            (true, ..) => ContainerGpu::Vendor(Gpu::Nvidia),
            (_, true, _) => ContainerGpu::Vendor(Gpu::Amd),
            (.., true) => ContainerGpu::None,
            _ => target
                .module
                .as_ref()
                .map_or(ContainerGpu::Auto, |module| module.gpu),
        },
        binds: typed.bind,
        default_env: variables(&typed.default_env)?,
        env: variables(&typed.env)?,
        options: typed.fetching.runtime_args,
    };
    if let Some(module) = target.module {
        launch
            .binds
            .extend(module.binds.iter().map(|bind| bind.as_path().into()));
        launch.default_env.extend(module.env);
    }
    launch.check_binds()?;
    let runtime = bench.runtime()?;
    let (path, image) = bench.image(&target.source, typed.fetching.no_https)?;
    let line = launch.line(
        &runtime,
        &bench.state,
        (&path, image.as_ref()),
        &|warning| cx.warn(&warning),
    )?;
    cx.become_program(&line).map(|()| true)
}

fn variable(typed: &OsString, env: &Environment) -> Result<(Key, Value)> {
    let (name, value) = match typed.as_bytes().split_once_str("=") {
        Some((name, value)) => (name.to_str_lossy(), Some(value.into())),
        None => (
            typed.to_string_lossy(),
            env.get(&typed.to_string_lossy()).cloned(),
        ),
    };
    let key = Key::new(Kind::Variable, &name)
        .map_err(|why| Diagnostic::fault(format!("--env: {why}")))?;
    let unset = || {
        Diagnostic::fault(format!("--env: {name} is not set"))
            .hint(format!("write --env {name}=VALUE"))
    };
    Ok((key, value.ok_or_else(unset)?))
}

/// Sizes as `df -H` gives them.
fn size_text(bytes: u64) -> String {
    let units = [("TB", 1e12), ("GB", 1e9), ("MB", 1e6)];
    let (unit, size) = units
        .into_iter()
        .find(|(_, size)| bytes as f64 >= *size)
        .unwrap_or(("kB", 1e3));
    format!("{:.1} {unit}", bytes as f64 / size)
}
