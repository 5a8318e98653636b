//! Stops the helpers, such as `mksquashfs`, that a runtime leaves running when it is stopped.
//!
//! A process group would be simpler, but would cut the runtime off from the terminal, on which it
//! asks for passwords. So rmod has the kernel make it the parent of whatever the runtime orphans.

use std::fs;

use bstr::ByteSlice;
use rustix::process::{Pid, Signal, WaitOptions};
use rustix::process::{getpid, kill_process, set_child_subreaper, waitpid};

/// While this exists, orphaned descendants become children of this process.
pub struct Orphans {
    /// The children that are not to be touched, since they are none of the runtime's.
    spared: Vec<Pid>,
}

impl Orphans {
    /// Call this before the runtime is started.
    pub fn adopt() -> Self {
        // If the kernel refuses, the build can go ahead all the same.
        let _ = set_child_subreaper(Some(getpid()));
        Orphans { spared: children() }
    }

    /// Kills the orphans, and then their own, and waits until all are gone.
    pub fn stop(&mut self) {
        while let Some(orphan) = children()
            .into_iter()
            .find(|pid| !self.spared.contains(pid))
        {
            if kill_and_wait(orphan).is_err() {
                self.spared.push(orphan);
            }
        }
    }
}

impl Drop for Orphans {
    /// The role would otherwise pass to the container that this process may become next.
    fn drop(&mut self) {
        let _ = set_child_subreaper(None);
    }
}

fn kill_and_wait(child: Pid) -> rustix::io::Result<()> {
    // This fails for any process but a child, whichever PID namespace /proc describes.
    let has_ended = waitpid(Some(child), WaitOptions::NOHANG)?.is_some();
    if !has_ended {
        kill_process(child, Signal::KILL)?;
        waitpid(Some(child), WaitOptions::empty())?;
    }
    Ok(())
}

fn children() -> Vec<Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let processes = entries.filter_map(|entry| parse_pid(entry.file_name().as_encoded_bytes()));
    let own = getpid();
    processes
        .filter(|&pid| parent_of(pid) == Some(own))
        .collect()
}

/// The line starts `PID (NAME) STATE PARENT`, and the name may hold anything.
fn parent_of(process: Pid) -> Option<Pid> {
    let line = fs::read(format!("/proc/{}/stat", process.as_raw_nonzero())).ok()?;
    let (_, after_name) = line.rsplit_once_str(") ")?;
    parse_pid(after_name.split_str(" ").nth(1)?)
}

fn parse_pid(digits: &[u8]) -> Option<Pid> {
    Pid::from_raw(digits.to_str().ok()?.parse().ok()?)
}
