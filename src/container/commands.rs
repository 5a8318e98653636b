//! A container module's commands, as scripts in a directory that goes on PATH.
//!
//! They are scripts because `srun`, `mpirun` and `xargs` cannot call shell functions. The directory
//! is named for its content and never changes, so a queued job finds what it was given.

mod unused;

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::error::Error;
use crate::config::{installation, whole_file};
use crate::diagnostic::Result;
use crate::digest;
use crate::env::Environment;
use crate::machine::Gpu;
use crate::modulefile::{Container, ContainerGpu, ContainerMpi, read_source};
use crate::name::ModuleId;
use crate::shell::ShellCode;

pub use unused::{UnusedCommands, note_use};

/// The directory, among rmod's data, that holds every module's directory of commands.
const PARENT: &str = "container-commands";

/// The first argument that rmod gets when the kernel starts it as a script's interpreter.
pub const SCRIPT_FLAG: &str = "__script";

const END_OF_SCRIPT: &[u8] = b" \"$@\"\n";

/// Older kernels cut a `#!` line at 127 bytes.
const LONGEST_INTERPRETER: usize = 99;

/// Writes a module's commands unless they exist, and returns their directory.
pub fn install(env: &Environment, module: &ModuleId, container: &Container) -> Result<PathBuf> {
    let scripts = Scripts::new(module, container)?;
    let install =
        |directory: &Path| whole_file::make_directory(directory, |new| scripts.write(new));
    let directory = installation::shared_file(env, &scripts.directory_name(), install);
    let directory = directory.map_err(|error| scripts.unwritable(error))?;
    note_use(&directory);
    Ok(directory)
}

/// The directory that [`install`] would return. No script is written, as befits a dry run.
pub fn directory(env: &Environment, module: &ModuleId, container: &Container) -> Result<PathBuf> {
    let scripts = Scripts::new(module, container)?;
    let directory = installation::shared_file(env, &scripts.directory_name(), |_| Ok(()));
    directory.map_err(|error| scripts.unwritable(error).into())
}

/// Whether an entry of PATH is the directory of some module's commands.
pub fn is_directory(entry: &[u8]) -> bool {
    let entry = Path::new(OsStr::from_bytes(entry));
    entry.parent().is_some_and(|path| path.ends_with(PARENT))
        && entry.file_name().is_some_and(digest::is_file_name)
}

/// The arguments that one of the scripts gives to rmod, ahead of the user's own.
pub fn arguments(script: &Path) -> Option<Vec<OsString>> {
    let text = read_source(script).ok()?;
    let (_interpreter, line) = text.split_once_str("\n")?;
    let words = ShellCode::words(line.strip_suffix(END_OF_SCRIPT)?);
    // The line starts with `exec` and the path of rmod.
    let arguments = words.into_iter().skip(2);
    Some(arguments.map(OsString::from_vec).collect())
}

/// The scripts of one module.
struct Scripts<'a> {
    module: &'a ModuleId,
    commands: &'a [String],
    /// The text that all the scripts share, up to the name of the command.
    start: ShellCode,
}

impl<'a> Scripts<'a> {
    fn new(module: &'a ModuleId, container: &'a Container) -> Result<Self> {
        Ok(Scripts {
            module,
            commands: &container.commands,
            start: start_of_script(&installation::own_path()?, container),
        })
    }

    fn directory_name(&self) -> String {
        let commands = self.commands.join("\0");
        let content = [self.start.as_bytes(), commands.as_bytes()].join(&0);
        let name = digest::file_name(self.module.full(), &content);
        format!("{PARENT}/{name}")
    }

    fn write(&self, directory: &Path) -> io::Result<()> {
        for command in self.commands {
            let Some(name) = Path::new(command).file_name() else {
                return Err(io::Error::other(format!("{command:?} is no command")));
            };
            let mut script = self.start.clone();
            script.word(command.as_bytes());
            script.append(END_OF_SCRIPT);

            // Only the user may read it, since a value may have come from their environment.
            let mut options = File::options();
            options.write(true).create(true).truncate(true).mode(0o700);
            let mut file = options.open(directory.join(name))?;
            file.write_all(script.as_bytes())?;
        }
        Ok(())
    }

    fn unwritable(&self, error: io::Error) -> Error {
        let module = self.module.to_string();
        Error::CommandsUnwritable { module, error }
    }
}

/// Queued jobs hold these scripts, so the options that they use are as fixed as the state's format.
fn start_of_script(rmod: &Path, container: &Container) -> ShellCode {
    let rmod = rmod.as_os_str().as_bytes();
    let mut code = ShellCode::default();
    code.append(&interpreter_line(rmod));
    for word in [b"exec", rmod, b"container", b"exec"] {
        code.word(word);
    }
    match container.gpu {
        ContainerGpu::Auto => {}
        ContainerGpu::Vendor(Gpu::Nvidia) => code.word(b"--nv"),
        ContainerGpu::Vendor(Gpu::Amd) => code.word(b"--rocm"),
        ContainerGpu::None => code.word(b"--no-gpu"),
    }
    if container.mpi == ContainerMpi::Host {
        code.word(b"--mpi");
    }
    if let Some(venv) = &container.venv {
        code.word(&[b"--venv=", &**venv].concat());
    }
    for bind in &container.binds {
        code.word(&[b"--bind=", &**bind].concat());
    }
    for (key, value) in &container.env {
        code.word(&[b"--default-env=", key.name().as_bytes(), b"=", value].concat());
    }
    code.word(&container.image);
    code.word(b"--");
    code
}

/// rmod reads the script itself, which saves starting a shell, if the kernel can take its path.
fn interpreter_line(rmod: &[u8]) -> Vec<u8> {
    if rmod.len() > LONGEST_INTERPRETER || rmod.iter().any(u8::is_ascii_whitespace) {
        return b"#!/bin/sh\n".to_vec();
    }
    [b"#!", rmod, b" ", SCRIPT_FLAG.as_bytes(), b"\n"].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directory_that_only_shares_the_name_holds_no_commands() {
        let name = digest::file_name("tool/1.0", b"content");
        let own = format!("/home/a/.local/share/rmod/container-commands/{name}");
        assert!(is_directory(own.as_bytes()));
        assert!(!is_directory(b"/opt/container-commands/bin"));
    }
}
