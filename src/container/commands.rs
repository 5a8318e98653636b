//! A container module's commands, as scripts in a folder for PATH: `srun`, `mpirun` and `xargs` see no functions.
//!
//! The folder is named for what it holds and never changes, so a queued job finds what it was given.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use crate::config::folders;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Environment, Value};
use crate::machine::Gpu;
use crate::modulefile::{Container, ContainerGpu};
use crate::name::ModuleId;
use crate::shell::ShellCode;

const PARENT: &str = "container-commands";

pub const SCRIPT_FLAG: &str = "__script";
const END_OF_SCRIPT: &[u8] = b" \"$@\"\n";

/// The arguments for rmod that one of the scripts holds.
pub fn arguments(script: &Path) -> Option<Vec<OsString>> {
    let text = crate::modulefile::read_source(script).ok()?;
    let line = text
        .splitn(2, |byte| *byte == b'\n')
        .nth(1)?
        .strip_suffix(END_OF_SCRIPT)?;
    Some(
        ShellCode::words(line)
            .into_iter()
            .skip(2)
            .map(OsString::from_vec)
            .collect(),
    )
}

/// Whether an entry of PATH is one of these folders.
pub fn is_folder(entry: &[u8]) -> bool {
    Value::from(entry)
        .as_path()
        .parent()
        .is_some_and(|parent| parent.ends_with(PARENT))
}

pub fn install(env: &Environment, module: &ModuleId, container: &Container) -> Result<PathBuf> {
    let start = start_of_script(&folders::own_path()?, container);
    let identity = [start.as_bytes(), container.commands.join("\0").as_bytes()].join(&0);
    let name = format!(
        "{PARENT}/{}",
        crate::digest::file_name(module.full(), &identity)
    );
    let install =
        |folder: &Path| folders::make_once(folder, |new| write(new, &start, &container.commands));
    folders::shared_file(env, &name, install).map_err(|error| {
        Diagnostic::fault(format!("cannot write the commands of {module}: {error}"))
            .hint("set XDG_DATA_HOME to a folder that your jobs can reach".to_owned())
    })
}

/// Queued jobs hold these scripts, so the options that they use are as fixed as the state's format.
fn start_of_script(rmod: &Path, container: &Container) -> ShellCode {
    let mut code = ShellCode::default();
    // rmod reads the script itself, which saves starting a shell, unless the kernel could not take its path.
    let rmod = rmod.as_os_str().as_bytes();
    match rmod.len() < 100 && !rmod.iter().any(u8::is_ascii_whitespace) {
        true => code.append(&[b"#!", rmod, b" ", SCRIPT_FLAG.as_bytes(), b"\n"].concat()),
        false => code.append(b"#!/bin/sh\n"),
    }
    [b"exec", rmod, b"container", b"exec"]
        .into_iter()
        .for_each(|word| code.word(word));
    match container.gpu {
        ContainerGpu::Auto => {}
        ContainerGpu::Vendor(Gpu::Nvidia) => code.word(b"--nv"),
        ContainerGpu::Vendor(Gpu::Amd) => code.word(b"--rocm"),
        ContainerGpu::None => code.word(b"--no-gpu"),
    }
    container
        .binds
        .iter()
        .for_each(|bind| code.word(&[b"--bind=", &**bind].concat()));
    for (key, value) in &container.env {
        code.word(&[b"--default-env=", key.name().as_bytes(), b"=", value].concat());
    }
    code.word(&container.image);
    code.word(b"--");
    code
}

fn write(folder: &Path, start: &ShellCode, commands: &[String]) -> io::Result<()> {
    for command in commands {
        let name = Path::new(command)
            .file_name()
            .ok_or_else(|| io::Error::other(format!("{command:?} is no command")))?;
        let mut script = start.clone();
        script.word(command.as_bytes());
        script.append(END_OF_SCRIPT);
        // Private: a value may have come from the user's environment.
        let mut file = File::options()
            .write(true)
            .create(true)
            .truncate(true)
            .mode(0o700)
            .open(folder.join(name))?;
        file.write_all(script.as_bytes())?;
    }
    Ok(())
}
