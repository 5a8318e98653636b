//! Skips a test whose program is missing. A skipped test says so, and in CI it fails.

use std::ffi::OsStr;
use std::io::Write;
use std::path::PathBuf;

/// These are searched before PATH, because a site's shells have only the system's programs.
const SYSTEM_PATH: &str = "/usr/bin:/bin:/usr/local/bin:/usr/sbin";

/// The path of a program, if it is installed.
pub fn find_program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    which::which_in(&name, Some(SYSTEM_PATH), "/")
        .or_else(|_| which::which(&name))
        .ok()
}

/// The path of a program that the running test needs. Without it, the test is reported as skipped.
pub fn program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    find_program(&name).or_else(|| skip(&format!("{} is missing", name.as_ref().display())))
}

/// Reports the running test as skipped, and returns `None` so that the caller can leave with `?`.
pub fn skip<T>(reason: &str) -> Option<T> {
    let thread = std::thread::current();
    report_skipped(thread.name().unwrap_or("a test"), reason);
    None
}

/// Says that a test is skipped. In CI, where nothing may be missing, it panics.
#[allow(clippy::explicit_write)]
pub fn report_skipped(test: &str, reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "{reason}");
    // The test harness would hide what `eprintln!` says in a test that passes.
    writeln!(std::io::stderr(), "SKIPPED {test}: {reason}").unwrap();
}
