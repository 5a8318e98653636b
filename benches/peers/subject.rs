//! A command to measure, and what one run of it costs: time, file-system calls and memory.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::Result;

/// Every system call that names a file or uses one, reads and closes included, in `strace`'s terms.
const FILE_CALLS: &str = "%file,%fstat,read,pread64,readv,getdents64,lseek,close";

/// The variables of a shell.
pub type Variables = BTreeMap<String, String>;

/// Whose program a subject runs. A peer is far slower, so it gets fewer runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Own,
    Peer,
}

/// A command line with its whole environment, and its label in a table.
pub struct Subject {
    pub label: String,
    pub kind: Kind,
    /// Status 1 is an answer too.
    may_refuse: bool,
    words: Vec<OsString>,
    variables: BTreeMap<OsString, OsString>,
}

impl Subject {
    /// A command whose only variables are PATH, HOME and MODULEPATH.
    pub fn new(program: impl AsRef<OsStr>, tree: &Path, home: &Path) -> Self {
        let subject = Subject {
            label: String::new(),
            kind: Kind::Own,
            may_refuse: false,
            words: vec![program.as_ref().into()],
            variables: BTreeMap::new(),
        };
        subject
            .variable("PATH", "/usr/bin:/bin")
            .variable("HOME", home)
            .variable("MODULEPATH", tree)
    }

    /// Sets the label.
    pub fn labelled(mut self, label: impl Into<String>) -> Self {
        self.label = label.into();
        self
    }

    /// Marks it as a command of the peer of that name.
    pub fn of_peer(mut self, name: &str) -> Self {
        self.kind = Kind::Peer;
        self.labelled(name)
    }

    /// Lets it end with status 1.
    pub fn allowed_to_refuse(mut self) -> Self {
        self.may_refuse = true;
        self
    }

    /// Adds one argument.
    pub fn argument(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.words.push(argument.as_ref().into());
        self
    }

    /// Adds several arguments.
    pub fn arguments(mut self, arguments: &[&str]) -> Self {
        self.words.extend(arguments.iter().map(OsString::from));
        self
    }

    /// Sets one variable.
    pub fn variable(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.variables.insert(name.into(), value.as_ref().into());
        self
    }

    /// Makes it run in a shell that has these variables.
    pub fn in_shell(mut self, variables: &Variables) -> Self {
        for (name, value) in variables {
            self.variables.insert(name.into(), value.into());
        }
        self
    }

    /// Makes it run as on a network file system: `strace` holds each call up for 1 ms.
    pub fn delayed(mut self) -> Self {
        let trace = format!("--trace={FILE_CALLS}");
        let delay = format!("--inject={FILE_CALLS}:delay_enter=1000");
        let quiet = "--output=/dev/null";
        let strace = ["strace", "-f", "--seccomp-bpf", quiet, &trace, &delay];
        self.words.splice(..0, strace.map(OsString::from));
        self
    }

    /// Makes it fail if it takes longer than so many seconds.
    pub fn stopped_after(mut self, seconds: u64) -> Self {
        let timeout = ["timeout".into(), seconds.to_string().into()];
        self.words.splice(..0, timeout);
        self
    }

    /// Runs it once, and fails unless it succeeds.
    pub fn run(&self) -> Result<()> {
        self.milliseconds().map(drop)
    }

    /// The time of one run, which must succeed.
    pub fn milliseconds(&self) -> Result<f64> {
        let mut command = self.command(&[]);
        let start = Instant::now();
        let status = command.status()?;
        let elapsed = start.elapsed();
        let is_answer = status.success() || (self.may_refuse && status.code() == Some(1));
        if !is_answer {
            return Err(format!("{:?} failed: {status}", self.words).into());
        }
        Ok(elapsed.as_secs_f64() * 1e3)
    }

    /// The number of file-system calls in one run.
    pub fn file_calls(&self) -> Result<u64> {
        let trace = format!("--trace={FILE_CALLS}");
        // Being traced slows the calls, which would make rmod read ahead.
        let no_reading_ahead = "--env=RMOD_READ_AHEAD=0";
        let columns = "--summary-columns=calls,name";
        let table = self.report_of(&["strace", "-f", "-c", columns, no_reading_ahead, &trace])?;
        let total = table
            .lines()
            .find_map(|line| line.trim().strip_suffix("total"))
            .ok_or("strace gave no total")?;
        Ok(total.trim().parse()?)
    }

    /// The most memory that one run holds.
    pub fn peak_megabytes(&self) -> Result<f64> {
        let report = self.report_of(&["/usr/bin/time", "-f", "%M"])?;
        let kibibytes: f64 = report.trim().parse()?;
        Ok(kibibytes * 1024.0 / 1e6)
    }

    /// The variables of a bash that has evaluated the command's output. If it fails there are none.
    pub fn shell_after(&self) -> Result<Variables> {
        let script = r#"code=$("$@") && eval "$code" && /usr/bin/env -0"#;
        let mut command = self.command(&["bash", "-c", script, "bash"]);
        let output = command.stdout(Stdio::piped()).output()?;
        let variables = String::from_utf8_lossy(&output.stdout)
            .split('\0')
            .filter_map(|pair| pair.split_once('='))
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        Ok(variables)
    }

    /// Runs the command under a program that takes `-o FILE`, and returns what that wrote there.
    fn report_of(&self, wrapper: &[&str]) -> Result<String> {
        let report = tempfile::NamedTempFile::new()?;
        let path = report.path().to_string_lossy();
        let mut command = self.command(&[wrapper, &["-o", &path]].concat());
        if let Err(error) = command.status() {
            return Err(format!("cannot run {}: {error}", wrapper[0]).into());
        }
        Ok(std::fs::read_to_string(report.path())?)
    }

    fn command(&self, wrapper: &[&str]) -> Command {
        let mut words: Vec<&OsStr> = wrapper.iter().map(OsStr::new).collect();
        words.extend(self.words.iter().map(OsString::as_os_str));
        let mut command = Command::new(words[0]);
        command
            .args(&words[1..])
            .env_clear()
            .envs(&self.variables)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    }
}

/// The modules that a shell has loaded, sorted by name.
pub fn loaded_modules(shell: &Variables) -> Vec<String> {
    let Some(list) = shell.get("LOADEDMODULES") else {
        return Vec::new();
    };
    let mut modules: Vec<_> = list.split(':').map(String::from).collect();
    modules.sort();
    modules
}
