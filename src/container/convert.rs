//! Runs a runtime's `build` or `pull` as a child: shows its progress, passes signals on, and explains a failure.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::runtime::set_both;
use super::{Listener, Runtime, Uri};
use crate::diagnostic::{Diagnostic, Result};
use crate::process::CommandLine;

const PAUSE: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 50_000_000,
};
const KEPT_OUTPUT: usize = 8 << 10;

/// Words in a runtime's last output, in lower case; what they mean; and what to do. The first that fits counts.
#[rustfmt::skip]
const FAILURES: [(&[&str], &str, &str); 10] = [
    (&["no space left", "disk quota", "out of space", "file too large"], "the disk is full, or over its quota",
     "free some space, or choose other places: APPTAINER_TMPDIR and APPTAINER_CACHEDIR for the work, RMOD_IMAGE_STORE for pulled images"),
    (&["http response to https"], "the registry has no TLS", "if you trust the network, add --no-https"),
    (&["toomanyrequests", "too many requests"], "the registry limits how often you may pull",
     "try later, or set APPTAINER_DOCKER_USERNAME and APPTAINER_DOCKER_PASSWORD"),
    (&["unauthorized", "authentication required", "access to the resource is denied", "denied:", "forbidden", "invalid username"],
     "the registry refuses access", "check the name; if the image is private, set APPTAINER_DOCKER_USERNAME and APPTAINER_DOCKER_PASSWORD"),
    (&["manifest unknown", "name unknown", "404 not found"], "the registry has no such image", "check the name and the tag"),
    (&["connection refused", "no such host", "network is unreachable", "i/o timeout", "dial tcp"], "the registry cannot be reached",
     "compute nodes often have no network: pull on a login node first, or set HTTPS_PROXY"),
    (&["squashfs\": executable file not found"], "the runtime finds no mksquashfs or unsquashfs",
     "put their folder on PATH, or ask an administrator for the squashfs-tools package"),
    (&["must be the root user"], "a definition file needs root", "add --fakeroot"),
    (&["newuidmap", "newgidmap", "subuid", "subgid", "mapping entry"], "--fakeroot is not set up for you",
     "ask an administrator for the uidmap package and a range in /etc/subuid and /etc/subgid, or build where you are root"),
    (&["requesting capability set", "user namespace", "fakeroot"], "the runtime lacks the rights that it needs", "rmod container doctor"),
];

pub struct Converter<'a> {
    pub runtime: &'a Runtime,
    pub listener: &'a dyn Listener,
    pub no_https: bool,
    /// For the runtime, as typed.
    pub options: &'a [OsString],
    /// The runtime may ask for a password. Not so before a launch, whose input is the program's.
    pub may_read_input: bool,
    /// Pull an image that the store has already.
    pub again: bool,
}

impl Converter<'_> {
    pub(super) fn line(&self, command: &str, from: Option<&Uri>) -> CommandLine {
        let mut line = self.runtime.line(command);
        // The option's spelling depends on the version, and the variable's does not.
        if self.no_https || from.is_some_and(Uri::is_loopback) {
            set_both(&mut line.env, "_NOHTTPS", Some("1".into()));
        }
        line.push(self.options);
        line
    }

    /// `what` is such as `pull docker://debian`.
    pub(super) fn run(&self, line: &CommandLine, what: &str) -> Result<()> {
        let (status, said) = self
            .watch(line)
            .map_err(|error| Diagnostic::io("run", &self.runtime.path, error))?;
        let Some(status) = status else {
            return Err(Diagnostic::fault(format!("cannot {what}: interrupted")));
        };
        if status.success() {
            return Ok(());
        }
        let said = String::from_utf8_lossy(&said)
            .to_lowercase()
            .replace('_', " ");
        // Before its last word come the progress and the output of a definition file's scripts.
        let last_word = said.rfind("fatal:").map_or(&*said, |at| &said[at..]);
        let name = self
            .runtime
            .path
            .file_name()
            .map_or(Path::new(""), Path::new)
            .display();
        let fits = |(index, (signs, ..)): &(usize, (&[&str], &str, &str))| {
            signs
                .iter()
                .any(|sign| if *index == 0 { &said } else { last_word }.contains(sign))
        };
        Err(match FAILURES.into_iter().enumerate().find(fits) {
            Some((_, (_, cause, hint))) => {
                Diagnostic::fault(format!("cannot {what}: {cause}")).hint(hint.to_owned())
            }
            None => Diagnostic::fault(format!("cannot {what}: {name} failed ({status})")).hint(
                "its own message is above; `rmod container doctor` checks the set-up".to_owned(),
            ),
        })
    }

    /// Gives the child's status, or none if this process was told to stop, and the end of its output.
    fn watch(&self, line: &CommandLine) -> io::Result<(Option<ExitStatus>, Vec<u8>)> {
        let (caught, is_over) = (
            Arc::new(AtomicUsize::new(0)),
            Arc::new(AtomicBool::new(false)),
        );
        for signal in [SIGHUP, SIGINT, SIGTERM]
            .into_iter()
            .filter(|signal| !is_ignored(*signal))
        {
            signal_hook::flag::register_conditional_default(signal, is_over.clone())?;
            signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)?;
        }
        let (mut reader, writer) = self.channel()?;
        let input = if self.may_read_input {
            Stdio::inherit()
        } else {
            Stdio::null()
        };
        let mut child = line
            .command(&self.runtime.own)
            .stdin(input)
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()?;
        let (mut said, mut buffer, mut was_stopped, mut ended) =
            (Vec::new(), [0; 4096], false, None);
        // Not until the end of the output: a helper that the runtime leaves running may hold it open.
        let status = loop {
            if let Some(signal) = Signal::from_named_raw(caught.swap(0, Ordering::Relaxed) as i32) {
                was_stopped = true;
                if ended.is_none() {
                    kill_process(Pid::from_child(&child), signal)?;
                }
            }
            let is_ready = poll(&mut [PollFd::new(&reader, PollFlags::IN)], Some(&PAUSE)) == Ok(1);
            let size = if is_ready {
                reader.read(&mut buffer).unwrap_or(0)
            } else {
                0
            };
            self.listener.relay(&buffer[..size]);
            said.extend_from_slice(&buffer[..size]);
            said.drain(..said.len().saturating_sub(KEPT_OUTPUT));
            match ended {
                Some(status) if size == 0 => break status,
                None if is_ready && size == 0 => break child.wait()?,
                _ => ended = child.try_wait()?,
            }
        };
        is_over.store(true, Ordering::Relaxed);
        Ok((
            (!was_stopped && caught.load(Ordering::Relaxed) == 0).then_some(status),
            said,
        ))
    }

    /// A runtime draws progress bars only on a terminal, so it gets one if the user has one.
    fn channel(&self) -> io::Result<(File, OwnedFd)> {
        let Some(size) = self.listener.terminal() else {
            return io::pipe()
                .map(|(reader, writer)| (OwnedFd::from(reader).into(), writer.into()));
        };
        let reader = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
        pty::unlockpt(&reader)?;
        rustix::termios::tcsetwinsize(&reader, size)?;
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let writer = rustix::fs::open(pty::ptsname(&reader, Vec::new())?, flags, Mode::empty())?;
        Ok((reader.into(), writer))
    }
}

/// As under `nohup`, which a handler would undo.
fn is_ignored(signal: i32) -> bool {
    crate::machine::own_mask("SigIgn").is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}
