//! The `tclsh` process that runs Tcl files: finding it, starting it and exchanging messages with it.
//!
//! A message is a line of its words' lengths, and then the words' bytes. The `.tcl` files beside
//! this one are the program that the process runs; start with `main.tcl`.

mod watch;

use std::cell::{Cell, RefCell};
use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use bstr::BString;
use rustix::event::{PollFd, PollFlags, poll};

use super::commands::COMMANDS;
use crate::config::{Settings, directories};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::lang::error::Error;
use crate::machine::SYSTEM_PATH;
pub use watch::{MEMORY_LIMIT, Watch};

const PROGRAM: &str = concat!(
    include_str!("messages.tcl"),
    include_str!("replacements.tcl"),
    include_str!("traces.tcl"),
    include_str!("children.tcl"),
    include_str!("site.tcl"),
    include_str!("main.tcl"),
);

/// A running `tclsh`. It is killed when this is dropped.
pub struct Helper {
    child: RefCell<Child>,
    input: ChildStdin,
    output: RefCell<BufReader<ChildStdout>>,
    is_alive: Cell<bool>,
    /// A file that is still running has changed the process, so no other file may run in it.
    pub is_reserved: Cell<bool>,
    /// The commands and variables that siteconfig.tcl gives to files.
    pub site_names: Vec<BString>,
}

impl Helper {
    /// Starts `tclsh`, and waits until it is ready for a file.
    pub fn start(settings: &Settings, env: &Environment) -> Result<Self> {
        let tclsh = find_tclsh(settings, env)?;
        let mut child = spawn(&tclsh, settings, env)?;
        let input = child.stdin.take().expect("stdin is piped");
        let output = child.stdout.take().expect("stdout is piped");
        let helper = Helper {
            child: RefCell::new(child),
            input,
            output: RefCell::new(BufReader::new(output)),
            is_alive: Cell::new(true),
            is_reserved: Cell::new(false),
            site_names: Vec::new(),
        };
        helper.write(startup_script(settings).as_bytes());
        helper.receive(&mut Watch::start())?;
        Ok(helper)
    }

    /// Whether another file can be sent.
    pub fn is_free(&self) -> bool {
        self.is_alive.get() && !self.is_reserved.get()
    }

    /// Sends one message.
    pub fn send(&self, words: &[&[u8]]) {
        let mut header = String::new();
        for word in words {
            write!(header, "{} ", word.len()).expect("a string can grow");
        }
        header.push('\n');
        let mut message = header.into_bytes();
        for word in words {
            message.extend_from_slice(word);
        }
        self.write(&message);
    }

    fn write(&self, bytes: &[u8]) {
        // If the process has died, the next `receive` says so.
        let _ = (&self.input).write_all(bytes);
    }

    /// Waits for one message. The process is stopped if the file goes over a limit meanwhile.
    pub fn receive(&self, watch: &mut Watch) -> Result<Vec<BString>> {
        let mut output = self.output.borrow_mut();
        loop {
            let process = self.child.borrow().id();
            if let Err(limit) = watch.check(process) {
                return Err(self.stop_for(limit));
            }
            if !output.buffer().is_empty() || becomes_readable(output.get_ref()) {
                return read_message(&mut *output).ok_or_else(|| self.stop_for(Error::TclEnded));
            }
        }
    }

    /// Kills the process, and gives the reason back as the failure.
    pub fn stop_for(&self, reason: impl Into<Diagnostic>) -> Diagnostic {
        self.stop();
        reason.into()
    }

    fn stop(&self) {
        if self.is_alive.replace(false) {
            let mut child = self.child.borrow_mut();
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.stop();
    }
}

/// The system's own Tcl comes first: one that a module has put on PATH may need that module's libraries.
fn find_tclsh(settings: &Settings, env: &Environment) -> Result<PathBuf> {
    if let Some(chosen) = &settings.tclsh {
        return Ok(chosen.clone());
    }
    let system_path = Some(Path::new(SYSTEM_PATH));
    let user_path = env.get("PATH").map(|path| path.as_path());
    for search_path in [system_path, user_path].into_iter().flatten() {
        for name in ["tclsh", "tclsh8.6", "tclsh9.0", "tclsh8.5"] {
            if let Ok(found) = which::which_in(name, Some(search_path), "/") {
                return Ok(found);
            }
        }
    }
    Err(Error::NoTclsh.into())
}

/// Nothing that a module has set may reach the interpreter itself, LD_LIBRARY_PATH least of all.
fn spawn(tclsh: &Path, settings: &Settings, env: &Environment) -> Result<Child> {
    let mut command = Command::new(tclsh);
    command.env_clear().env("PATH", SYSTEM_PATH);
    for name in ["HOME", "USER", "TMPDIR", "TZ"] {
        if let Some(value) = env.get(name) {
            command.env(name, value.as_path());
        }
    }
    if directories::has_foreign_home(env) {
        // tclsh runs ~/.tclshrc as it starts.
        command.env_remove("HOME");
    }
    for (name, value) in &settings.dialect.tclsh_variables {
        command.env(name, value.as_path());
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    command
        .spawn()
        .map_err(|error| Diagnostic::io("run", tclsh, error))
}

/// One line that reads the program and runs it, and then the program. `tclsh` would parse a
/// program on its stdin again after every line.
fn startup_script(settings: &Settings) -> String {
    let mut program = format!("{PROGRAM}main {{");
    for command in COMMANDS {
        program.extend([command.name, " ", command.delivery.procedure(), " "]);
    }
    program.push_str("} {");
    for (name, value) in settings.dialect.identity {
        program.extend([name, " ", value, " "]);
    }
    program.push('}');
    let length = program.len();
    format!("catch [read stdin {length}] why; puts stderr $why; exit 1\n{program}")
}

fn becomes_readable(output: &ChildStdout) -> bool {
    let mut watched = [PollFd::new(output, PollFlags::IN)];
    poll(&mut watched, Some(&watch::TICK)) != Ok(0)
}

fn read_message(input: &mut impl BufRead) -> Option<Vec<BString>> {
    let mut header = String::new();
    input.read_line(&mut header).ok()?;
    let mut words = Vec::new();
    for length in header.strip_suffix('\n')?.split(' ') {
        let length: u64 = length.parse().ok()?;
        let mut word = Vec::new();
        input.by_ref().take(length).read_to_end(&mut word).ok()?;
        if word.len() as u64 != length {
            return None;
        }
        words.push(word.into());
    }
    Some(words)
}

#[test]
fn fuzz_replies() {
    let samples: [&[u8]; 2] = [b"4 1 6 1\ntell7setenvA", b"4 0 2\ndoneok"];
    crate::fuzz::run(&samples, 20_000, |mut input| {
        let size = input.len();
        let Some(words) = read_message(&mut input) else {
            return false;
        };
        assert!(words.concat().len() < size);
        true
    });
}
