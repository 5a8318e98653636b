//! The user's name and groups.
//!
//! A static glibc crashes in name-service calls, so these facts come from running `id` and
//! `getent`. That takes milliseconds, and far longer with a directory server, so answers are kept.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};

use rustix::process::{getegid, getgroups};

use super::SYSTEM_PATH;

/// The user who runs rmod. A command has one, which its threads share, and so it asks the system
/// each question at most once.
#[derive(Default)]
pub struct User {
    name: OnceLock<String>,
    group_names: OnceLock<String>,
    /// For each group that was asked about, whether the user is in it.
    memberships: Mutex<BTreeMap<String, bool>>,
    /// The answers of `look_up`, by the list and the key.
    lines: Mutex<BTreeMap<String, Option<String>>>,
}

impl User {
    /// The login name. It is empty if the system knows none.
    pub fn name(&self) -> &str {
        let look_up = || output_of("id", &["-un"]).unwrap_or_default();
        self.name.get_or_init(look_up)
    }

    /// The names of the user's groups, joined by spaces. A name may hold a space too, so this is
    /// only for showing. Use [`User::is_in_group`] to test for a group.
    pub fn group_names(&self) -> &str {
        let look_up = || output_of("id", &["-Gn"]).unwrap_or_default();
        self.group_names.get_or_init(look_up)
    }

    /// Whether `getsubids` is installed and knows a range of further user ids for the user.
    pub fn has_subordinate_ids(&self) -> bool {
        output_of("getsubids", &[self.name()]).is_some_and(|ranges| !ranges.is_empty())
    }

    /// The line for a name or an id in one of the system's lists, `passwd` or `group`.
    pub fn look_up(&self, list: &str, key: &str) -> Option<String> {
        let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        let line = lines.entry(format!("{list} {key}"));
        let look_up = || output_of("getent", &[list, "--", key]);
        line.or_insert_with(look_up).clone()
    }

    /// Whether this process has the group, which is what opens the group's files.
    pub fn is_in_group(&self, group: &str) -> bool {
        // The lock is held during the look-up, so that two threads do not both make it.
        let locked = self.memberships.lock();
        let mut memberships = locked.unwrap_or_else(PoisonError::into_inner);
        if let Some(is_member) = memberships.get(group) {
            return *is_member;
        }
        let is_member = group_id(group).is_some_and(process_has_group);
        memberships.insert(group.to_owned(), is_member);
        is_member
    }
}

fn group_id(name: &str) -> Option<u32> {
    // The line is NAME:PASSWORD:ID:MEMBERS.
    let line = output_of("getent", &["group", "--", name])?;
    line.split(':').nth(2)?.parse().ok()
}

fn process_has_group(id: u32) -> bool {
    let mut groups = getgroups().unwrap_or_default();
    groups.push(getegid());
    groups.iter().any(|group| group.as_raw() == id)
}

/// What one of the system's programs prints, if it succeeds.
fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program)
        .args(arguments)
        .env_clear()
        .env("PATH", SYSTEM_PATH)
        .stderr(Stdio::null())
        .output()
        .ok()?;
    if !output.status.success() {
        return None;
    }
    let text = String::from_utf8_lossy(&output.stdout);
    Some(text.trim_end().to_owned())
}
