//! Records of which modules are loaded, for a site that has asked for them.
//!
//! A process of its own writes them, and nobody waits for it. A log that is full, locked or hung
//! therefore cannot hold up a load.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::fs::OFlags;
use serde::{Deserialize, Serialize};

use super::context::Context;
use super::names::path_text;
use crate::config::installation::own_path;
use crate::engine::Outcome;
use crate::machine::{self, User};

/// The hidden command that the writing process runs.
pub const WRITER_COMMAND: &str = "__record";

const JOB_VARIABLES: [&str; 2] = ["SLURM_JOB_ID", "PBS_JOBID"];
/// To syslog this means the facility `user`, at the level `info`.
const SYSLOG_PREFIX: &str = "<14>rmod: ";
const SYSLOG_TIMEOUT: Duration = Duration::from_secs(5);

/// One line of the log. The writer fills in the host, the time and the user.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    /// The user asked for the module. Otherwise it came as a dependency.
    asked: bool,
    file: String,
    host: String,
    job: Option<String>,
    module: String,
    time: String,
    user: String,
}

/// Starts a process that logs the modules which a command has loaded.
pub fn record(cx: &Context, outcome: &Outcome) {
    let Some(log) = &cx.settings().usage_log else {
        return;
    };
    if cx.is_dry_run() || !cx.catalog().languages().may_log() {
        return;
    }
    let records = new_records(cx, outcome);
    if records.is_empty() {
        return;
    }
    let Ok(rmod) = own_path() else {
        return;
    };
    let mut writer = Command::new(rmod);
    writer.args([WRITER_COMMAND, "--"]).arg(log).args(records);
    writer.env_clear().process_group(0);
    writer
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // A load does not fail for want of a record.
    let _ = writer.spawn();
}

/// The modules that were asked for or newly pulled in, each as JSON.
fn new_records(cx: &Context, outcome: &Outcome) -> Vec<String> {
    let job = JOB_VARIABLES.iter().find_map(|name| cx.env().text(name));
    let loaded_before = cx.env().text("LOADEDMODULES").unwrap_or_default();
    let mut records = Vec::new();
    for module in &outcome.state.active {
        let was_loaded = loaded_before.split(':').any(|old| old == module.id.full());
        if was_loaded && !outcome.named.contains(&module.id) {
            continue;
        }
        let record = Record {
            asked: !module.automatic,
            file: path_text(&module.file),
            job: job.map(String::from),
            module: module.id.to_string(),
            ..Record::default()
        };
        records.extend(serde_json::to_string(&record));
    }
    records
}

/// The writing process: completes the records, and appends them to a file or sends them to syslog.
pub fn write(log: &Path, records: &[String]) -> io::Result<()> {
    let host = rustix::system::uname()
        .nodename()
        .to_string_lossy()
        .into_owned();
    let time = machine::universal_time();
    let user = User::default().name().to_owned();
    let mut lines = Vec::new();
    for record in records {
        let whole = Record {
            host: host.clone(),
            time: time.clone(),
            user: user.clone(),
            ..serde_json::from_str(record)?
        };
        lines.push(serde_json::to_string(&whole)?);
    }

    let log = if log == Path::new("syslog") {
        Path::new("/dev/log")
    } else {
        log
    };
    if log
        .metadata()
        .is_ok_and(|found| found.file_type().is_socket())
    {
        send_to_syslog(log, &lines)
    } else {
        append_to_file(log, &lines)
    }
}

fn send_to_syslog(address: &Path, lines: &[String]) -> io::Result<()> {
    let socket = UnixDatagram::unbound()?;
    socket.set_write_timeout(Some(SYSLOG_TIMEOUT))?;
    for line in lines {
        socket.send_to(format!("{SYSLOG_PREFIX}{line}").as_bytes(), address)?;
    }
    Ok(())
}

/// All lines go in one write, so that those of two loads do not mix.
fn append_to_file(path: &Path, lines: &[String]) -> io::Result<()> {
    let mut options = File::options();
    // Opening a named pipe that nobody reads would otherwise wait for ever.
    options
        .append(true)
        .create(true)
        .custom_flags(OFlags::NONBLOCK.bits() as i32);
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    options.open(path)?.write_all(text.as_bytes())
}
