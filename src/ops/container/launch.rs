//! `container shell`, `container exec` and `container run`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::error::Error;
use super::resolver::{Resolver, RuntimeOptions};
use crate::container::{
    Action, Attendance, Bind, HostMpi, LaunchPlan, LaunchRequest, Runtime, Source, Transport, Uri,
};
use crate::diagnostic::Result;
use crate::env::{Environment, Key, Kind, Value};
use crate::modulefile::{ContainerGpu, ContainerMpi};
use crate::ops::context::Context;
use crate::process::CommandLine;

/// A launch, as the user typed it.
pub struct TypedLaunch {
    pub action: Action,
    /// An image, a sandbox, a URI or a container module.
    pub target: PathBuf,
    pub arguments: Vec<OsString>,
    pub gpu: ContainerGpu,
    pub mpi: ContainerMpi,
    /// Lists of `SOURCE[:DESTINATION[:OPTIONS]]`.
    pub binds: Vec<OsString>,
    /// Each is `NAME=VALUE`, or `NAME` for the value that it has on the host.
    pub env: Vec<OsString>,
    /// The same, for variables that give way to the user's own settings for the runtime.
    pub default_env: Vec<OsString>,
    /// The directory of a Python virtual environment. It wins over a module's.
    pub venv: Option<PathBuf>,
    pub runtime_options: RuntimeOptions,
}

/// A program that is ready to be started.
pub struct Prepared {
    /// In a dry run, the pulls that would have come first.
    pub skipped_pulls: Vec<CommandLine>,
    pub command: CommandLine,
}

/// Pulls the image if need be, and works out the runtime's command line.
pub fn prepare(cx: &Context, launch: TypedLaunch) -> Result<Prepared> {
    let mut resolver = Resolver::new(cx);
    let target = resolver.target(&launch.target)?;
    // Every argument is checked before a pull, which may take minutes.
    let mut request = LaunchRequest {
        action: launch.action,
        arguments: launch.arguments,
        gpu: launch.gpu,
        default_env: parse_variables(&launch.default_env, cx.env())?,
        env: parse_variables(&launch.env, cx.env())?,
        binds: Bind::parse_all(&launch.binds)?,
        kept_variables: cx.settings().container_keep_variables.clone(),
        venv: None,
        runtime_options: launch.runtime_options.words,
    };
    if let Some(directory) = &launch.venv {
        request.add_venv(directory)?;
    }
    if let Some(module) = &target.module {
        request.add_module(module)?;
    }
    let runtime = resolver.runtime()?;
    runtime.check_options(&request.runtime_options)?;
    let mpi_of_module = target.module.as_ref().map(|module| module.mpi);
    let mut host_mpi = None;
    if launch.mpi == ContainerMpi::Host || mpi_of_module == Some(ContainerMpi::Host) {
        host_mpi = Some(HostMpi::find(&runtime.env, resolver.state())?);
    }
    let image = resolver.open(&target.source, launch.runtime_options.transport)?;

    let mut plan = LaunchPlan::new(request, image, &runtime, resolver.state());
    if let Some(host_mpi) = host_mpi {
        plan.add_host_mpi(host_mpi, &runtime)?;
    }
    let attendance = if cx.is_dry_run() {
        Attendance::DryRun
    } else {
        Attendance::Real
    };
    plan.join_ranks(&runtime, attendance)?;
    for warning in &plan.warnings {
        cx.warn(warning.clone());
    }
    prepare_venv(cx, &plan, &runtime)?;
    Ok(Prepared {
        command: runtime.launch_line(&plan)?,
        skipped_pulls: resolver.skipped_pulls,
    })
}

fn prepare_venv(cx: &Context, plan: &LaunchPlan, runtime: &Runtime) -> Result<()> {
    let Some(venv) = &plan.venv else {
        return Ok(());
    };
    let directory = venv.directory().display();
    if venv.is_new() && cx.is_dry_run() {
        cx.note(&format!(
            "the virtual environment {directory} would be made first"
        ));
    } else if venv.is_new() {
        cx.note(&format!("making the virtual environment {directory}"));
    }
    if cx.is_dry_run() {
        return Ok(());
    }
    plan.prepare_venv(runtime)
}

/// Checks a target as a launch would, and gives its URI if it has yet to be pulled.
pub fn uri_to_pull(cx: &Context, target: &Path) -> Result<Option<Uri>> {
    let mut resolver = Resolver::new(cx);
    match resolver.target(target)?.source {
        Source::Uri(uri) if resolver.store()?.find(&uri).is_none() => Ok(Some(uri)),
        source => {
            resolver.open(&source, Transport::Https)?;
            Ok(None)
        }
    }
}

fn parse_variables(typed: &[OsString], env: &Environment) -> Result<Vec<(Key, Value)>> {
    typed.iter().map(|word| parse_variable(word, env)).collect()
}

fn parse_variable(typed: &OsStr, env: &Environment) -> Result<(Key, Value)> {
    let (name, given) = match typed.as_bytes().split_once_str("=") {
        Some((name, value)) => (name.to_str_lossy(), Some(Value::from(value))),
        None => (typed.to_string_lossy(), None),
    };
    let key = Key::new(Kind::Variable, &name).map_err(|why| Error::BadVariableName {
        why: why.to_string(),
    })?;
    match given.or_else(|| env.get(&name).cloned()) {
        Some(value) => Ok((key, value)),
        None => {
            let name = name.into_owned();
            Err(Error::VariableNotSet { name }.into())
        }
    }
}
