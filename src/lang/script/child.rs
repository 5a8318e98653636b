//! The programs that a modulefile runs. They see the environment in progress, and never rmod's stdout.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::{self, Read, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::Script;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;

/// Generous: a vendor's set-up script on a busy file system can take most of a minute.
pub const WAIT_LIMIT: Duration = Duration::from_secs(120);
const OUTPUT_LIMIT: usize = 64 << 20;

#[derive(Clone)]
pub struct Finished {
    pub status: i32,
    pub stdout: Vec<u8>,
}

type Outcome = Arc<OnceLock<Result<Finished>>>;

#[derive(Default)]
pub struct CommandMemo(Mutex<HashMap<Vec<u8>, Outcome>>);

impl Script<'_> {
    pub fn run_shell(&mut self, line: &[u8], input: &[u8]) -> Result<Finished> {
        self.once(&[line, input], |script| {
            let env = script.environment();
            script.run(
                Command::new("/bin/sh")
                    .arg("-c")
                    .arg(OsStr::from_bytes(line)),
                &env,
                input,
            )
        })
    }

    /// While indexing, gives what the same command gave before, waiting for it if another thread is at it.
    pub fn once(
        &mut self,
        command: &[&[u8]],
        run: impl FnOnce(&mut Self) -> Result<Finished>,
    ) -> Result<Finished> {
        let Some(memo) = &self.languages.memo else {
            return run(self);
        };
        let cell = memo
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(command.join(&0))
            .or_default()
            .clone();
        cell.get_or_init(|| run(self)).clone()
    }

    pub(super) fn run(
        &self,
        command: &mut Command,
        env: &Environment,
        input: &[u8],
    ) -> Result<Finished> {
        self.languages.may_have_written.set(true);
        command
            .env_clear()
            .envs(env.iter().map(|(name, value)| (name, value.as_path())));
        // Complaints from a thousand files would bury a listing.
        let stderr = if self.host.mode().acts() {
            Stdio::inherit()
        } else {
            Stdio::null()
        };
        let finished = stdin(input)
            .and_then(|stdin| {
                command
                    .stdin(stdin)
                    .stdout(Stdio::piped())
                    .stderr(stderr)
                    .spawn()
            })
            .and_then(finish);
        finished.map_err(|error| {
            let program = command
                .get_args()
                .nth(1)
                .filter(|_| command.get_program() == "/bin/sh")
                .unwrap_or(command.get_program());
            Diagnostic::fault(format!("cannot run `{}`: {error}", program.display()))
        })
    }
}

fn stdin(input: &[u8]) -> io::Result<Stdio> {
    if input.is_empty() {
        return Ok(Stdio::null());
    }
    let mut file = tempfile::tempfile()?;
    file.write_all(input).and_then(|()| file.rewind())?;
    Ok(file.into())
}

fn finish(mut child: Child) -> io::Result<Finished> {
    let stdout = read_all(&mut child);
    if stdout.is_err() {
        child.kill()?;
    }
    let status = child.wait()?;
    Ok(Finished {
        status: status
            .code()
            .unwrap_or_else(|| 128 + status.signal().unwrap_or(0)),
        stdout: stdout?,
    })
}

/// Reads until the child ends: a daemon that it started may hold the pipe open for ever.
fn read_all(child: &mut Child) -> io::Result<Vec<u8>> {
    const TICK: Timespec = Timespec {
        tv_sec: 0,
        tv_nsec: 200_000_000,
    };
    let (Some(mut pipe), start) = (child.stdout.take(), Instant::now()) else {
        return Ok(Vec::new());
    };
    let (mut all, mut buffer) = (Vec::new(), [0; 8192]);
    while start.elapsed() < WAIT_LIMIT {
        let has_ended = child.try_wait()?.is_some();
        if poll(&mut [PollFd::new(&pipe, PollFlags::IN)], Some(&TICK))? > 0 {
            match pipe.read(&mut buffer)? {
                0 => return Ok(all),
                _ if all.len() > OUTPUT_LIMIT => {
                    return Err(io::Error::other(format!(
                        "it printed over {} MiB",
                        OUTPUT_LIMIT >> 20
                    )));
                }
                count => all.extend_from_slice(&buffer[..count]),
            }
        } else if has_ended {
            return Ok(all);
        }
    }
    Err(io::Error::other(format!(
        "it did not end in {} s",
        WAIT_LIMIT.as_secs()
    )))
}
