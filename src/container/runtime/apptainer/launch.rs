//! Turns a launch plan into the runtime's `shell`, `exec` or `run` command line.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use super::options::{UserOptions, gpu_switch};
use super::version::Feature;
use super::{bind, libraries, sharing, variables};
use crate::container::launch::{GpuAccess, GpuDriver, Venv, WorkingDirectory};
use crate::container::{Action, LaunchPlan, Runtime};
use crate::diagnostic::Result;
use crate::env::Key;
use crate::machine::Gpu;
use crate::process::CommandLine;

/// The line by which the runscript that a runtime writes for a Docker image runs its arguments.
const EVALUATES_ARGUMENTS: &str = "eval \"set ${SINGULARITY_OCI_RUN}\"";
/// The variable by which a recent runscript of that kind can be told not to.
const OBEYS_NO_EVAL: &str = "SINGULARITY_NO_EVAL";

/// The characters that the runtime would act on in a variable's value.
const SPECIAL_IN_VALUES: &[u8] = b"\\$`";
/// The characters that such a runscript would act on in an argument.
const SPECIAL_IN_ARGUMENTS: &[u8] = b"\\$`\"";

/// Whether text passes through a shell on its way into the container.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Passing {
    /// It is read as if it stood in double quotes, so it must be escaped.
    Evaluated,
    Verbatim,
}

/// The command line that carries out a plan.
pub fn command_line(runtime: &Runtime, plan: &LaunchPlan) -> Result<CommandLine> {
    let rank_command = sharing::rank_command(runtime, plan);
    let command = match plan.action {
        _ if rank_command.is_some() => "exec",
        Action::Shell => "shell",
        Action::Exec => "exec",
        Action::Run => "run",
    };
    let mut line = runtime.line(command);
    line.env = plan.inherited_env.clone();

    add_gpus(&mut line, &plan.gpus);
    for bind in &plan.binds {
        line.push(bind::arguments(runtime, bind)?);
    }
    if plan.shared.is_some() {
        line.push(["--sharens"]);
    }
    add_working_directory(&mut line, &plan.working_directory);
    let values = passing_of_values(runtime, plan)?;
    add_variables(&mut line, plan, values);
    libraries::add(&mut line, plan);
    if let Some(venv) = &plan.venv {
        activate(&mut line, venv, values);
    }

    line.push(&plan.runtime_options);
    line.push([plan.target.path()]);
    line.push(rank_command.unwrap_or_default());
    match passing_of_arguments(runtime, plan, values)? {
        Passing::Verbatim => line.push(&plan.arguments),
        Passing::Evaluated => {
            for argument in &plan.arguments {
                let escaped = escape(argument.as_bytes(), SPECIAL_IN_ARGUMENTS);
                line.push([OsString::from_vec(escaped)]);
            }
        }
    }
    Ok(line)
}

fn add_gpus(line: &mut CommandLine, access: &GpuAccess) {
    match access {
        GpuAccess::Drivers(drivers) => {
            for driver in drivers {
                add_driver(line, driver);
            }
        }
        GpuAccess::Denied => {
            for switch in [Gpu::Nvidia, Gpu::Amd].map(gpu_switch) {
                variables::set(&mut line.env, &switch.to_ascii_uppercase(), None);
                line.push([format!("--no-{switch}")]);
            }
        }
    }
}

/// `--containlibs` puts a library where `--nv` would. All the runtimes have it, but hide it.
fn add_driver(line: &mut CommandLine, driver: &GpuDriver) {
    let switch = gpu_switch(driver.gpu);
    let Some(part) = &driver.part else {
        return line.push([format!("--{switch}")]);
    };
    line.push([format!("--no-{switch}")]);
    for library in &part.libraries {
        line.push(["--containlibs".as_ref(), library.as_os_str()]);
    }
}

fn add_working_directory(line: &mut CommandLine, directory: &WorkingDirectory) {
    match directory {
        WorkingDirectory::Host(path) => line.push(["--pwd".as_ref(), path.as_os_str()]),
        WorkingDirectory::LeftToRuntime => {}
        // An old runtime ignores this variable, but would refuse the option `--no-mount`.
        WorkingDirectory::KeptOut(_) => {
            let list = match variables::get(&line.env, "NO_MOUNT") {
                Some(list) => format!("{list},cwd"),
                None => "cwd".to_owned(),
            };
            variables::set(&mut line.env, "NO_MOUNT", Some(list.into()));
        }
    }
}

/// Variables go through the environment, because the option `--env` splits a value at commas.
fn add_variables(line: &mut CommandLine, plan: &LaunchPlan, passing: Passing) {
    let defaults = plan.default_env.iter();
    let defaults = defaults.filter(|(key, _)| !variables::is_set_inside(&plan.inherited_env, key));
    for (key, value) in defaults.chain(&plan.env) {
        let value = match passing {
            Passing::Verbatim => value.clone(),
            Passing::Evaluated => escape(value, SPECIAL_IN_VALUES).into(),
        };
        variables::set_inside(&mut line.env, key, &value);
    }
}

/// Puts a virtual environment's programs first on PATH, however the user has changed that.
fn activate(line: &mut CommandLine, venv: &Venv, passing: Passing) {
    let directory = venv.directory().as_os_str().as_bytes();
    let directory = match passing {
        Passing::Verbatim => directory.to_vec(),
        Passing::Evaluated => escape(directory, SPECIAL_IN_VALUES),
    };
    let mut front = [&directory[..], b"/bin"].concat();
    variables::set_inside(&mut line.env, &Key::own("VIRTUAL_ENV"), &directory.into());

    // The runtime ignores PREPEND_PATH if it is given the whole of PATH.
    let mut key = Key::own("PATH");
    if !variables::is_set_inside(&line.env, &key) {
        key = Key::own("PREPEND_PATH");
    }
    if let Some(rest) = variables::get_inside(&line.env, &key).filter(|rest| !rest.is_empty()) {
        front = [&front[..], rest].join(&b':');
    }
    variables::set_inside(&mut line.env, &key, &front.into());
}

/// The runtime evaluates the values of variables, unless the user has turned that off.
fn passing_of_values(runtime: &Runtime, plan: &LaunchPlan) -> Result<Passing> {
    let options = UserOptions::new(runtime, &plan.runtime_options);
    // A runtime that lacks the option refuses it, so its version does not matter.
    if options.switch_option("no-eval") == Some(true) {
        return Ok(Passing::Verbatim);
    }
    let is_implied = options.is_on("no-eval") || options.is_on("compat");
    if is_implied && Feature::NoEval.is_in(runtime)? {
        return Ok(Passing::Verbatim);
    }
    Ok(Passing::Evaluated)
}

/// Only a runscript evaluates arguments. rmod does not pass `--no-eval`, which old ones ignore.
fn passing_of_arguments(runtime: &Runtime, plan: &LaunchPlan, values: Passing) -> Result<Passing> {
    let options = UserOptions::new(runtime, &plan.runtime_options);
    if plan.action != Action::Run || plan.arguments.is_empty() || options.has("app") {
        return Ok(Passing::Verbatim);
    }
    let Some(image) = plan.target.image() else {
        return Ok(Passing::Verbatim);
    };
    let runscript = match image.metadata() {
        Some(metadata) => metadata.runscript,
        None => runtime.read_metadata(image)?.runscript,
    };
    let is_told_not_to = values == Passing::Verbatim && runscript.contains(OBEYS_NO_EVAL);
    if runscript.contains(EVALUATES_ARGUMENTS) && !is_told_not_to {
        return Ok(Passing::Evaluated);
    }
    Ok(Passing::Verbatim)
}

/// Escapes text that will be read between double quotes.
fn escape(text: &[u8], special: &[u8]) -> Vec<u8> {
    let mut escaped = Vec::with_capacity(text.len());
    for (index, &byte) in text.iter().enumerate() {
        if special.contains(&byte) {
            escaped.push(b'\\');
        }
        escaped.push(byte);
        // The runtimes' built-in shell removes a backslash twice if a special character follows
        // it. An expansion that is always empty keeps the two apart.
        if let [b'\\', b'\\' | b'$' | b'`' | b'"' | b'\n', ..] = text[index..] {
            escaped.extend(b"${HOME+}");
        }
    }
    escaped
}
