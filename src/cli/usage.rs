//! Records of which modules are loaded, for a site that has asked for them.
//!
//! A process of its own writes them and nobody waits for it, so a log that is full, locked or hung cannot hold up a load.

use std::io::Write;
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use rustix::fs::OFlags;
use serde_json::{Value, json};

use super::Context;
use crate::config::folders;
use crate::engine::Outcome;
use crate::machine;

pub fn record(cx: &Context, outcome: &Outcome) {
    let (Some(log), false) = (&cx.catalog.settings().usage_log, cx.options.dry_run) else {
        return;
    };
    let job = ["SLURM_JOB_ID", "PBS_JOBID"]
        .iter()
        .find_map(|name| cx.catalog.env().text(name));
    let was_loaded = |id: &str| {
        cx.catalog
            .env()
            .text("LOADEDMODULES")
            .is_some_and(|all| all.split(':').any(|old| old == id))
    };
    let new = outcome
        .state
        .active
        .iter()
        .filter(|module| outcome.named.contains(&module.id) || !was_loaded(module.id.full()));
    let records: Vec<_> = new
        .map(|module| json!({ "module": module.id.full(), "file": module.file.to_string_lossy(), "asked": !module.automatic, "job": job }).to_string())
        .collect();
    if let (false, Ok(rmod)) = (records.is_empty(), folders::own_path()) {
        let mut writer = Command::new(rmod);
        writer
            .args(["__record", "--"])
            .arg(log)
            .args(records)
            .env_clear()
            .process_group(0);
        let _ = writer
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
    }
}

/// The writer's part. A socket is taken to be syslog's.
pub fn write(log: &Path, records: &[String]) -> std::io::Result<()> {
    let (time, user, host) = (
        machine::universal_time(),
        machine::user_name(),
        rustix::system::uname(),
    );
    let whole = |record: &String| {
        let mut record: Value = serde_json::from_str(record).ok().filter(Value::is_object)?;
        (record["time"], record["user"]) = (json!(time), json!(user));
        record["host"] = json!(host.nodename().to_string_lossy());
        Some(record)
    };
    let mut records = records.iter().filter_map(whole);
    let log = if log == Path::new("syslog") {
        Path::new("/dev/log")
    } else {
        log
    };
    if log
        .metadata()
        .is_ok_and(|found| found.file_type().is_socket())
    {
        let socket = UnixDatagram::unbound()?;
        socket.set_write_timeout(Some(std::time::Duration::from_secs(5)))?;
        // The facility `user`, at the level `info`.
        return records.try_for_each(|record| {
            socket
                .send_to(format!("<14>rmod: {record}").as_bytes(), log)
                .map(drop)
        });
    }
    let mut file = std::fs::File::options()
        .append(true)
        .create(true)
        .custom_flags(OFlags::NONBLOCK.bits() as i32)
        .open(log)?;
    file.write_all(
        records
            .map(|record| format!("{record}\n"))
            .collect::<String>()
            .as_bytes(),
    )
}
