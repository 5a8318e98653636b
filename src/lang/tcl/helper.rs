//! The `tclsh` process: finding it, talking to it, and stopping it when a file runs away.
//!
//! A message is a line of its words' lengths, and then the words' bytes.

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use bstr::BString;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::commands;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::Languages;
use crate::lang::script::WAIT_LIMIT;
use crate::machine::SYSTEM_PATH;

const PROCESSOR_LIMIT: Duration = Duration::from_secs(5);
const MEMORY_LIMIT: u64 = 512 << 20;
const TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 50_000_000,
};

pub struct Helper {
    child: RefCell<Child>,
    input: ChildStdin,
    output: RefCell<BufReader<ChildStdout>>,
    alive: Cell<bool>,
}

/// What one file has spent, leaving out the files that it loads.
pub struct Watch {
    since: Instant,
    /// The helper's processor time at the last look, and how much of it has been this file's.
    looked: Option<(Instant, Duration)>,
    spent: Duration,
}

impl Watch {
    pub fn pausing<T>(&mut self, other_work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = other_work();
        let pause = start.elapsed();
        self.since += pause;
        self.looked = self.looked.map(|(when, used)| (when + pause, used + pause));
        result
    }
}

impl Helper {
    pub fn start(languages: &Languages) -> Result<Self> {
        let program = find(languages)?;
        // Nothing that a module has set may reach the interpreter itself, LD_LIBRARY_PATH least of all.
        let kept = ["HOME", "USER", "TMPDIR", "TZ"]
            .into_iter()
            .filter_map(|name| Some((name, languages.env.get(name)?.as_path())));
        let mut command = Command::new(&program);
        command
            .env_clear()
            .envs(kept)
            .env("PATH", SYSTEM_PATH)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command
            .spawn()
            .map_err(|error| Diagnostic::io("run", &program, error))?;
        let (Some(input), Some(output)) = (child.stdin.take(), child.stdout.take()) else {
            unreachable!("both are piped")
        };
        let helper = Helper {
            child: child.into(),
            input,
            output: BufReader::new(output).into(),
            alive: true.into(),
        };

        let identity: String = languages
            .settings
            .dialect
            .identity
            .iter()
            .map(|(name, value)| format!("{name} {value} "))
            .collect();
        let lists = [
            commands::WAITED_FOR.join(" "),
            commands::FALLIBLE.join(" "),
            commands::QUEUED.join(" "),
            identity,
        ]
        .map(|list| format!("{{{list}}}"));
        // As one command, which tclsh reads whole; and if that fails, it must not wait for another.
        let _ = writeln!(
            &helper.input,
            "catch {{{}\nmain {}}} why; puts stderr $why; exit 1",
            include_str!("helper.tcl"),
            lists.join(" ")
        );
        helper.receive(&mut helper.watch())?;
        Ok(helper)
    }

    pub fn is_alive(&self) -> bool {
        self.alive.get()
    }

    pub fn watch(&self) -> Watch {
        Watch {
            since: Instant::now(),
            looked: None,
            spent: Duration::ZERO,
        }
    }

    /// A helper that has died is noticed by the next `receive`.
    pub fn send(&self, words: &[&[u8]]) {
        let lengths: Vec<_> = words.iter().map(|word| word.len().to_string()).collect();
        let _ = (&self.input)
            .write_all(&[lengths.join(" ").as_bytes(), b"\n", &words.concat()].concat());
    }

    pub fn receive(&self, watch: &mut Watch) -> Result<Vec<BString>> {
        let mut output = self.output.borrow_mut();
        loop {
            self.check(watch)?;
            if !output.buffer().is_empty()
                || poll(
                    &mut [PollFd::new(output.get_ref(), PollFlags::IN)],
                    Some(&TICK),
                ) != Ok(0)
            {
                return read_message(&mut *output)
                    .ok_or_else(|| self.stop("tclsh ended in the middle of this file"));
            }
        }
    }

    fn check(&self, watch: &mut Watch) -> Result<()> {
        if watch
            .looked
            .map_or(watch.since, |(when, _)| when)
            .elapsed()
            .as_nanos()
            < TICK.tv_nsec as u128
        {
            return Ok(());
        }
        let (processor, memory) = self.usage().unwrap_or_default();
        let earlier = watch.looked.replace((Instant::now(), processor));
        watch.spent += earlier.map_or(Duration::ZERO, |(_, earlier)| {
            processor.saturating_sub(earlier)
        });
        Err(self.stop(&match () {
            _ if watch.spent > PROCESSOR_LIMIT => {
                format!(
                    "stopped after {} s of processor time: is this an endless loop?",
                    PROCESSOR_LIMIT.as_secs()
                )
            }
            _ if memory > MEMORY_LIMIT => {
                format!("stopped at {} MiB of memory", MEMORY_LIMIT >> 20)
            }
            _ if watch.since.elapsed() > WAIT_LIMIT => {
                format!("stopped after waiting {} s", WAIT_LIMIT.as_secs())
            }
            _ => return Ok(()),
        }))
    }

    /// Processor time and resident bytes. Resource limits would also bind the programs that a file runs.
    fn usage(&self) -> Option<(Duration, u64)> {
        let stat =
            std::fs::read_to_string(format!("/proc/{}/stat", self.child.borrow().id())).ok()?;
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
        let milliseconds =
            (number(11)? + number(12)?) * 1000 / rustix::param::clock_ticks_per_second();
        Some((
            Duration::from_millis(milliseconds),
            number(21)? * rustix::param::page_size() as u64,
        ))
    }

    pub fn stop(&self, why: &str) -> Diagnostic {
        if self.alive.replace(false) {
            let mut child = self.child.borrow_mut();
            let _ = child.kill().and_then(|()| child.wait());
        }
        Diagnostic::fault(why)
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.stop("");
    }
}

pub(super) fn read_message(input: &mut impl BufRead) -> Option<Vec<BString>> {
    let mut header = String::new();
    input.read_line(&mut header).ok()?;
    let word = |length: &str| {
        let (length, mut word) = (length.parse::<u64>().ok()?, Vec::new());
        (input.by_ref().take(length).read_to_end(&mut word).ok()? as u64 == length)
            .then(|| word.into())
    };
    header.strip_suffix('\n')?.split(' ').map(word).collect()
}

/// The system's own Tcl comes first: one that a module has put on PATH may need that module's libraries.
fn find(languages: &Languages) -> Result<PathBuf> {
    if let Some(chosen) = &languages.settings.tclsh {
        return Ok(chosen.clone());
    }
    let paths = [
        Some(SYSTEM_PATH.as_ref()),
        languages.env.get("PATH").map(|path| path.as_path()),
    ];
    let on = |path| {
        ["tclsh", "tclsh8.6", "tclsh9.0", "tclsh8.5"]
            .into_iter()
            .find_map(|name| which::which_in(name, Some(path), "/").ok())
    };
    paths.into_iter().flatten().find_map(on).ok_or_else(|| {
        let hint = "install the package `tcl` (apt install tcl, dnf install tcl), or name one in RMOD_TCLSH";
        Diagnostic::fault("this file is in Tcl, and there is no tclsh to run it").hint(hint.to_owned())
    })
}

#[test]
fn fuzz_replies() {
    crate::fuzz::run(
        &[b"4 1 6 1\ntell7setenvA", b"4 0 2\ndoneok"],
        20_000,
        |mut input| {
            let size = input.len();
            read_message(&mut input)
                .inspect(|words| assert!(words.concat().len() < size))
                .is_some()
        },
    );
}
