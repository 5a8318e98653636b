//! The programs that a modulefile runs. They see the environment in progress, and never rmod's stdout.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use bstr::BString;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, memfd_create};

use super::Script;
use crate::diagnostic::Result;
use crate::env::Environment;
use crate::lang::error::{Error, ProgramLimit};
use crate::modulefile::Host;

/// It is generous, because a vendor's set-up script on a busy file system can take most of a minute.
pub const WAIT_LIMIT: Duration = Duration::from_secs(120);
const OUTPUT_LIMIT: usize = 64 << 20;
/// How long a silent program is waited for before it is asked whether it has ended.
const TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 200_000_000,
};

/// A program that has ended.
#[derive(Clone)]
pub struct Finished {
    /// Its exit status, as a shell would give it.
    pub status: i32,
    pub stdout: Vec<u8>,
}

/// Where one command's result is kept. A thread that finds it being filled waits.
type Slot = Arc<OnceLock<Result<Finished>>>;

/// The results of the commands that files have run, shared by the threads that build an index.
#[derive(Default)]
pub struct CommandMemo(Mutex<HashMap<Vec<u8>, Slot>>);

impl CommandMemo {
    fn slot(&self, command: &[&[u8]]) -> Slot {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        slots.entry(command.join(&0)).or_default().clone()
    }
}

impl Script<'_> {
    /// Runs a line with `/bin/sh`, giving it `input` to read.
    pub fn run_shell(&mut self, line: &[u8], input: &[u8]) -> Result<Finished> {
        self.run_shell_with(line, input, &[])
    }

    /// As `run_shell`, with some variables that only this program gets.
    pub fn run_shell_with(
        &mut self,
        line: &[u8],
        input: &[u8],
        variables: &[(String, BString)],
    ) -> Result<Finished> {
        let text = OsStr::from_bytes(line);
        let mut identity = vec![line, input];
        for (name, value) in variables {
            identity.extend([name.as_bytes(), value]);
        }
        self.run_once(&identity, |script| {
            let mut command = Command::new("/bin/sh");
            command.arg("-c");
            if script.may_log() || !text.to_string_lossy().contains("logger") {
                command.arg(text);
            } else {
                // A site's hook logs a load through `logger`, and this one is only a check.
                command.arg(OsStr::from_bytes(&[b"logger() { :; }; ", line].concat()));
            }
            let mut env = script.child_environment();
            for (name, value) in variables {
                env.set(name, Some(value.as_slice().into()));
            }
            let finished = script.spawn_and_wait(command, &env, input);
            let program = text.display().to_string();
            Ok(finished.map_err(|error| Error::CannotRun { program, error })?)
        })
    }

    /// Calls `run` to run a command. While indexing, it gives what the same command gave before.
    pub fn run_once(
        &mut self,
        command: &[&[u8]],
        run: impl FnOnce(&mut Self) -> Result<Finished>,
    ) -> Result<Finished> {
        self.before_program()?;
        match &self.languages.memo {
            Some(memo) => memo.slot(command).get_or_init(|| run(self)).clone(),
            None => run(self),
        }
    }

    pub(super) fn spawn_and_wait(
        &self,
        mut command: Command,
        env: &Environment,
        input: &[u8],
    ) -> io::Result<Finished> {
        command.env_clear();
        for (name, value) in env.iter() {
            command.env(name, value.as_path());
        }
        command.stdin(stdin(input)?).stdout(Stdio::piped());
        // Complaints from a thousand files would bury a listing.
        if !self.host.mode().acts() {
            command.stderr(Stdio::null());
        }
        finish(command.spawn()?)
    }
}

/// The input goes in a file, because a pipe could fill up while rmod is not reading the output.
/// The file is in memory, since /tmp cannot be written in many containers.
fn stdin(input: &[u8]) -> io::Result<Stdio> {
    if input.is_empty() {
        return Ok(Stdio::null());
    }
    let mut file = File::from(memfd_create("input", MemfdFlags::CLOEXEC)?);
    file.write_all(input)?;
    file.rewind()?;
    Ok(file.into())
}

fn finish(mut child: Child) -> io::Result<Finished> {
    let stdout = read_output(&mut child);
    if stdout.is_err() {
        child.kill()?;
    }
    let ending = child.wait()?;
    let killed_by = ending.signal().unwrap_or(0);
    Ok(Finished {
        status: ending.code().unwrap_or(128 + killed_by),
        stdout: stdout?,
    })
}

/// Reads until the child ends, since a daemon that it started may hold the pipe open for ever.
fn read_output(child: &mut Child) -> io::Result<Vec<u8>> {
    let mut pipe = child.stdout.take().expect("stdout is piped");
    let start = Instant::now();
    let mut output = Vec::new();
    let mut buffer = [0; 8192];
    while start.elapsed() < WAIT_LIMIT {
        let has_ended = child.try_wait()?.is_some();
        let is_readable = poll(&mut [PollFd::new(&pipe, PollFlags::IN)], Some(&TICK))? > 0;
        if !is_readable {
            if has_ended {
                return Ok(output);
            }
            continue;
        }
        let count = pipe.read(&mut buffer)?;
        if count == 0 {
            return Ok(output);
        }
        if output.len() > OUTPUT_LIMIT {
            return Err(io::Error::other(ProgramLimit::Output(OUTPUT_LIMIT)));
        }
        output.extend_from_slice(&buffer[..count]);
    }
    Err(io::Error::other(ProgramLimit::Time(WAIT_LIMIT)))
}
