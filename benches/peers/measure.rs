//! What one command costs: time, file-system calls and memory.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::Result;

/// Every call that names a file or uses one, reads and closes included.
const FILE_CALLS: &str = "trace=%file,%fstat,read,pread64,readv,getdents64,lseek,close";

pub struct Subject {
    pub label: String,
    pub is_peer: bool,
    pub words: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
}

impl Subject {
    pub fn new(
        label: &str,
        is_peer: bool,
        program: &Path,
        arguments: &[&str],
        tree: &Path,
        home: &Path,
    ) -> Self {
        let words = [program.into()]
            .into_iter()
            .chain(arguments.iter().map(OsString::from))
            .collect();
        let env = [
            ("PATH", Path::new("/usr/bin:/bin")),
            ("MODULEPATH", tree),
            ("HOME", home),
        ];
        Subject {
            label: label.into(),
            is_peer,
            words,
            env: env.map(|(name, value)| (name.into(), value.into())).into(),
        }
    }

    pub fn with(mut self, variables: &[(String, String)]) -> Self {
        self.env.extend(
            variables
                .iter()
                .map(|(name, value)| (name.into(), value.into())),
        );
        self
    }

    /// As on a network file system: `strace` holds each call up for 1 ms.
    pub fn delayed(mut self) -> Self {
        let delay = format!(
            "{}:delay_enter=1000",
            FILE_CALLS.replace("trace=", "inject=")
        );
        self.words.splice(
            ..0,
            [
                "strace",
                "-f",
                "--seccomp-bpf",
                "-o",
                "/dev/null",
                "-e",
                FILE_CALLS,
                "-e",
                &delay,
            ]
            .map(OsString::from),
        );
        self
    }

    fn command(&self, wrapper: &[&str]) -> Command {
        let mut words = wrapper
            .iter()
            .map(OsString::from)
            .chain(self.words.iter().cloned());
        let mut command = Command::new(words.next().expect("a subject has a program"));
        command
            .args(words)
            .env_clear()
            .envs(self.env.iter().cloned());
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    }

    pub fn milliseconds(&self) -> Result<f64> {
        let mut command = self.command(&[]);
        let start = Instant::now();
        let status = command.status()?;
        if status.success() {
            Ok(start.elapsed().as_secs_f64() * 1e3)
        } else {
            Err(format!("{command:?}: {status}").into())
        }
    }

    /// What a wrapper, told to write to a file, says of the command.
    fn report_of(&self, wrapper: &[&str]) -> Result<String> {
        let report = tempfile::NamedTempFile::new()?;
        let path = report.path().to_string_lossy();
        let ran = self.command(&[wrapper, &["-o", &path]].concat()).status();
        ran.map_err(|error| format!("cannot run {}: {error}", wrapper[0]))?;
        Ok(std::fs::read_to_string(report.path())?)
    }

    pub fn file_calls(&self) -> Result<u64> {
        // Being traced slows the calls, which would set off the reading ahead.
        let table = self.report_of(&[
            "strace",
            "-E",
            "RMOD_READ_AHEAD=0",
            "-f",
            "-c",
            "-U",
            "calls,name",
            "-e",
            FILE_CALLS,
        ])?;
        let total = table
            .lines()
            .find_map(|line| line.trim().strip_suffix("total"));
        Ok(total.ok_or("strace gave no total")?.trim().parse()?)
    }

    pub fn peak_megabytes(&self) -> Result<f64> {
        Ok(self
            .report_of(&["/usr/bin/time", "-f", "%M"])?
            .trim()
            .parse::<f64>()?
            * 1024.0
            / 1e6)
    }

    /// The variables of a bash that has evaluated the command's output.
    pub fn environment_after(&self) -> Result<Vec<(String, String)>> {
        let script = r#"code=$("$@") && eval "$code" && /usr/bin/env -0"#;
        let output = self
            .command(&["bash", "-c", script, "bash"])
            .stdout(Stdio::piped())
            .output()?;
        let text = String::from_utf8_lossy(&output.stdout);
        Ok(text
            .split('\0')
            .filter_map(|pair| pair.split_once('='))
            .map(|(a, b)| (a.into(), b.into()))
            .collect())
    }
}

/// The median time of each. They take turns, so that a busy moment weighs on all alike.
pub fn medians(subjects: &[Subject], rounds: usize, own_runs: usize) -> Result<Vec<f64>> {
    let mut times = vec![Vec::new(); subjects.len()];
    for _ in 0..rounds.max(1) {
        for (subject, times) in subjects.iter().zip(&mut times) {
            for _ in 0..if subject.is_peer { 1 } else { own_runs } {
                times.push(subject.milliseconds()?);
            }
        }
    }
    times
        .iter_mut()
        .for_each(|times| times.sort_by(f64::total_cmp));
    Ok(times.iter().map(|times| times[times.len() / 2]).collect())
}
