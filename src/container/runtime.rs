//! Finds the runtime, and knows what each make and version of it can do.

use std::cell::OnceCell;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::rc::Rc;

use super::commands;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Environment, Value, split};
use crate::process::CommandLine;

const NAMES: [&str; 2] = ["apptainer", "singularity"];

#[derive(Clone, Copy)]
pub enum Ability {
    /// `--mount`, which takes any path. Before it, `--bind` takes one `\,` or `\:`.
    Mount,
    /// `--no-eval`, which `--compat` then implies.
    NoEval,
}

impl Ability {
    /// The first Apptainer that has it, and the first Singularity of any make.
    fn since(self) -> [[u32; 2]; 2] {
        match self {
            Ability::Mount => [[1, 0], [3, 9]],
            Ability::NoEval => [[1, 1], [3, 10]],
        }
    }
}

pub struct Runtime {
    pub path: PathBuf,
    /// What it is started with.
    pub env: Environment,
    /// This process's own environment.
    pub own: Rc<Environment>,
    version: OnceCell<Result<String>>,
}

impl Runtime {
    /// `named` is the setting: a path, or a name to look for on PATH.
    pub fn find(named: Option<&Path>, mut env: Environment, own: Rc<Environment>) -> Result<Self> {
        // A container module's `python` or `unsquashfs` is not for the runtime.
        let path = env
            .get("PATH")
            .cloned()
            .unwrap_or_else(|| crate::machine::SYSTEM_PATH.into());
        let mut folders: Vec<_> = split(&path, b":")
            .filter(|folder| !commands::is_folder(folder))
            .collect();
        let search = Value::from(folders.join(&b':'));
        let look = |name: &Path| which::which_in(name, Some(search.as_path()), ".").ok();
        let path = match named {
            Some(named) => look(named).ok_or_else(|| {
                Diagnostic::fault(format!("the container runtime {} is not a program here", named.display()))
                    .hint("correct the setting `container_runtime`, or RMOD_CONTAINER_RUNTIME".to_owned())
            })?,
            None => NAMES.iter().find_map(|name| look(name.as_ref())).ok_or_else(|| {
                let hint = "load its module (`module spider apptainer singularity`), or name it in the setting \
                            `container_runtime` or `container_runtime_module`";
                Diagnostic::fault("no container runtime: neither apptainer nor singularity is on PATH")
                    .hint(hint.to_owned())
            })?,
        };
        // An installation keeps helpers such as squashfuse beside it.
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        folders.extend(
            real.parent()
                .map(|own| own.as_os_str().as_bytes())
                .filter(|own| !folders.contains(own)),
        );
        env.set("PATH", Some(folders.join(&b':').into()));
        if !real.ends_with("apptainer") {
            translate_settings(&mut env);
        }
        Ok(Runtime {
            path,
            env,
            own,
            version: OnceCell::new(),
        })
    }

    pub fn line(&self, command: &str) -> CommandLine {
        CommandLine {
            words: vec![self.path.clone().into(), command.into()],
            env: self.env.clone(),
        }
    }

    /// What the runtime prints. This takes it some 80 ms, so an ordinary launch asks nothing.
    pub fn ask(&self, line: &CommandLine) -> Result<String> {
        let output = line.command(&self.own).stdin(Stdio::null()).output();
        let output = output.map_err(|error| Diagnostic::io("run", &self.path, error))?;
        if !output.status.success() {
            let failure = Diagnostic::fault(format!(
                "{} {} failed",
                self.path.display(),
                line.words[1].display()
            ));
            return Err(failure.chain(
                String::from_utf8_lossy(&output.stderr)
                    .lines()
                    .map(String::from),
            ));
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// Such as `singularity-ce version 3.9.5`.
    pub fn version(&self) -> Result<&str> {
        self.version
            .get_or_init(|| self.ask(&self.line("--version")))
            .as_deref()
            .map_err(Clone::clone)
    }

    pub(super) fn has(&self, ability: Ability) -> Result<bool> {
        let version = self.version()?;
        let numbers: Vec<u32> = version
            .split([' ', '.', '-'])
            .filter_map(|word| word.parse().ok())
            .take(2)
            .collect();
        Ok(numbers[..] >= ability.since()[usize::from(!version.starts_with("apptainer"))][..])
    }
}

/// Apptainer reads Singularity's variables, but not the other way round.
fn translate_settings(env: &mut Environment) {
    let twin = |(name, value): (&str, &Value)| {
        let rest = name
            .strip_prefix("APPTAINER")
            .filter(|rest| rest.starts_with('_') || rest.starts_with("ENV_"))?;
        let twin = format!("SINGULARITY{rest}");
        // A site's module often sets one list, and the user the other.
        let list = env
            .get(&twin)
            .filter(|list| rest.starts_with("_BIND") && *list != value && !list.is_empty());
        Some((
            twin,
            list.map_or_else(|| value.clone(), |list| [&**list, value].join(&b',').into()),
        ))
    };
    let twins: Vec<_> = env.iter().filter_map(twin).collect();
    twins
        .into_iter()
        .for_each(|(name, value)| env.set(&name, Some(value)));
}

/// Sets one of the runtime's variables under both of its names. `key` is such as `_NOHTTPS` or `ENV_LANG`.
pub(super) fn set_both(env: &mut Environment, key: &str, value: Option<Value>) {
    env.set(&format!("APPTAINER{key}"), value.clone());
    env.set(&format!("SINGULARITY{key}"), value);
}
