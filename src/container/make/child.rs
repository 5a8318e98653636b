//! Runs a runtime's `build` or `pull` as a child: shows its output, passes signals on to it, and
//! explains its failure.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::process::{Child, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::orphans::Orphans;
use super::{Input, Listener};
use crate::container::Runtime;
use crate::container::error::{Error, Task};
use crate::diagnostic::{Diagnostic, Result};
use crate::machine;
use crate::process::CommandLine;

/// How long to wait for output before looking at the child and at signals again.
const POLL_INTERVAL: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 50_000_000,
};

/// How many bytes of output are kept for explaining a failure.
const KEPT_OUTPUT: usize = 8 << 10;

/// Runs a command line of the runtime to its end. `task` is what an error says could not be done.
pub fn run(
    runtime: &Runtime,
    line: &CommandLine,
    task: Task,
    input: Input,
    listener: &dyn Listener,
) -> Result<()> {
    let ending = supervise(runtime, line, input, listener)
        .map_err(|error| Diagnostic::io("run", &runtime.path, error))?;
    if ending.was_interrupted {
        return Err(Error::Interrupted(task).into());
    }
    if ending.status.success() {
        return Ok(());
    }
    let output = String::from_utf8_lossy(&ending.last_output);
    if let Some(obstacle) = runtime.driver.diagnose(line, &output) {
        return Err(Error::Obstructed { task, obstacle }.into());
    }
    let name = runtime.path.file_name().unwrap_or_default();
    let failure = Error::RuntimeFailed {
        task,
        runtime: name.to_string_lossy().into(),
        status: ending.status,
    };
    Err(failure.into())
}

/// How the child ended.
struct Ending {
    status: ExitStatus,
    /// Whether rmod itself was told to stop.
    was_interrupted: bool,
    last_output: Vec<u8>,
}

fn supervise(
    runtime: &Runtime,
    line: &CommandLine,
    input: Input,
    listener: &dyn Listener,
) -> io::Result<Ending> {
    let mut signals = Signals::catch()?;
    let (mut reader, writer) = output_channel(listener)?;
    let mut orphans = Orphans::adopt();
    let mut child = spawn(runtime, line, input, writer)?;

    let mut last_output = Vec::new();
    let mut buffer = [0; 4096];
    let mut exited = None;
    // The end of the output cannot be waited for: a helper of the runtime may keep it open.
    let status = loop {
        if let Some(signal) = signals.take()
            && exited.is_none()
        {
            kill_process(Pid::from_child(&child), signal)?;
        }
        let size = read_if_ready(&mut reader, &mut buffer);
        let output = &buffer[..size.unwrap_or(0)];
        listener.relay(output);
        last_output.extend_from_slice(output);
        last_output.drain(..last_output.len().saturating_sub(KEPT_OUTPUT));

        match exited {
            Some(status) if output.is_empty() => break status,
            None if size == Some(0) => break child.wait()?,
            _ => exited = child.try_wait()?,
        }
        // A helper that goes on writing must not keep rmod here.
        if exited.is_some_and(|status| !status.success()) {
            orphans.stop();
        }
    };
    if !status.success() || signals.has_taken_one {
        orphans.stop();
    }
    Ok(Ending {
        status,
        was_interrupted: signals.release(),
        last_output,
    })
}

fn spawn(
    runtime: &Runtime,
    line: &CommandLine,
    input: Input,
    output: OwnedFd,
) -> io::Result<Child> {
    let mut command = line.command(&runtime.process_env);
    if input == Input::Closed {
        command.stdin(Stdio::null());
    }
    command.stdout(output.try_clone()?).stderr(output).spawn()
}

/// Returns `None` if nothing came in time, and a size of 0 at the end of the output.
fn read_if_ready(reader: &mut File, buffer: &mut [u8]) -> Option<usize> {
    let mut watched = [PollFd::new(reader, PollFlags::IN)];
    if poll(&mut watched, Some(&POLL_INTERVAL)) != Ok(1) {
        return None;
    }
    // A terminal reports its end as an error.
    Some(reader.read(buffer).unwrap_or(0))
}

/// A runtime draws progress bars only on a terminal, so it gets one if the user has one.
fn output_channel(listener: &dyn Listener) -> io::Result<(File, OwnedFd)> {
    let Some(size) = listener.terminal() else {
        let (reader, writer) = io::pipe()?;
        return Ok((OwnedFd::from(reader).into(), writer.into()));
    };
    let reader = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
    pty::unlockpt(&reader)?;
    rustix::termios::tcsetwinsize(&reader, size)?;
    let name = pty::ptsname(&reader, Vec::new())?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let writer = rustix::fs::open(name, flags, Mode::empty())?;
    Ok((reader.into(), writer))
}

/// Catches the signals that ask rmod to stop, so that it can stop the child and clean up first.
struct Signals {
    /// The number of the last signal that has not been taken, or 0.
    pending: Arc<AtomicUsize>,
    /// Once this is set, the signals end the process again.
    is_released: Arc<AtomicBool>,
    has_taken_one: bool,
}

impl Signals {
    fn catch() -> io::Result<Self> {
        let pending = Arc::new(AtomicUsize::new(0));
        let is_released = Arc::new(AtomicBool::new(false));
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            // A handler would undo `nohup`.
            if is_ignored(signal) {
                continue;
            }
            signal_hook::flag::register_conditional_default(signal, is_released.clone())?;
            signal_hook::flag::register_usize(signal, pending.clone(), signal as usize)?;
        }
        Ok(Signals {
            pending,
            is_released,
            has_taken_one: false,
        })
    }

    fn take(&mut self) -> Option<Signal> {
        let number = self.pending.swap(0, Ordering::Relaxed);
        let signal = Signal::from_named_raw(number as i32)?;
        self.has_taken_one = true;
        Some(signal)
    }

    /// Stops catching signals, and says whether any came.
    fn release(mut self) -> bool {
        self.is_released.store(true, Ordering::Relaxed);
        self.take().is_some() || self.has_taken_one
    }
}

fn is_ignored(signal: i32) -> bool {
    let bit = 1 << (signal - 1);
    machine::own_mask("SigIgn").is_some_and(|ignored| ignored & bit != 0)
}
