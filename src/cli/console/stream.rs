//! Writing to stdout and stderr, and what the system says about them.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::Stdio;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{Winsize, tcgetwinsize};

use crate::cli::error::Error;
use crate::diagnostic::Result;

/// One of the two output streams.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    /// Whether the stream goes to a terminal.
    pub fn is_terminal(self) -> bool {
        match self {
            Stream::Stdout => io::stdout().is_terminal(),
            Stream::Stderr => io::stderr().is_terminal(),
        }
    }

    /// Writes it all. A reader that has seen enough, like `head`, is no failure.
    pub fn write(self, bytes: &[u8]) -> Result<()> {
        let written = match self {
            Stream::Stdout => io::stdout()
                .write_all(bytes)
                .and_then(|()| io::stdout().flush()),
            Stream::Stderr => io::stderr().write_all(bytes),
        };
        match written {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Error::CannotPrint(error).into())
            }
            _ => Ok(()),
        }
    }

    /// The stream, as the stdout of another program.
    pub fn for_child(self) -> Stdio {
        match self {
            Stream::Stdout => Stdio::inherit(),
            Stream::Stderr => io::stderr().into(),
        }
    }

    /// The size of the terminal, if the stream goes to one.
    pub(super) fn window(self) -> Option<Winsize> {
        match self {
            Stream::Stdout => tcgetwinsize(io::stdout()).ok(),
            Stream::Stderr => tcgetwinsize(io::stderr()).ok(),
        }
    }
}

/// Returns once stdout's pipe is empty or has no reader, and after ten seconds at the latest.
pub fn wait_until_stdout_is_read() {
    const PAUSE: Timespec = Timespec {
        tv_sec: 0,
        tv_nsec: 200_000,
    };
    const PAUSES: usize = 50_000;
    let stdout = io::stdout();
    for _ in 0..PAUSES {
        let is_unread = rustix::io::ioctl_fionread(&stdout).is_ok_and(|bytes| bytes > 0);
        if !is_unread {
            return;
        }
        // With no events asked for, the only one that can come is the loss of the reader.
        let events = poll(
            &mut [PollFd::new(&stdout, PollFlags::empty())],
            Some(&PAUSE),
        );
        if events != Ok(0) {
            return;
        }
    }
}
