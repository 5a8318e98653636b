//! What `posix` and Lmod's helpers ask of the system: programs, users, the clock and the log.

use std::ffi::OsStr;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixDatagram;
use std::time::{Duration, SystemTime};

use bstr::{BStr, BString};
use mlua::Value;
use rustix::process;

use crate::glob;
use crate::lang::lua::arguments::Call;
use crate::lang::lua::{Answer, nothing};
use crate::lang::script::{Script, WAIT_LIMIT};
use crate::modulefile::{Effect, Host, Mode};

/// Where the C library's `syslog` sends its messages.
const LOG_SOCKET: &str = "/dev/log";

/// Runs a line with the given input and, if there is a table of them, some variables of its own.
pub(super) fn run(script: &mut Script, call: &Call) -> Answer {
    let mut variables: Vec<(String, BString)> = match call.value(2) {
        Value::Table(table) => table.pairs().collect::<mlua::Result<_>>()?,
        _ => Vec::new(),
    };
    variables.sort();
    let finished = script.run_shell_with(&call.bytes(0)?, &call.bytes(1)?, &variables)?;
    call.give((BString::from(finished.stdout), finished.status))
}

pub(super) fn environment(script: &mut Script, call: &Call) -> Answer {
    script.note(Effect::ListsEnvironment);
    let table = call.lua.create_table()?;
    for (name, value) in script.child_environment().iter() {
        let name: &OsStr = name.as_ref();
        table.raw_set(BStr::new(name.as_bytes()), BStr::new(&value[..]))?;
    }
    call.give(table)
}

pub(super) fn user_name(script: &mut Script, call: &Call) -> Answer {
    call.give(script.ask_user().name())
}

pub(super) fn user_groups(script: &mut Script, call: &Call) -> Answer {
    call.give(script.ask_user().group_names())
}

pub(super) fn group_ids(script: &mut Script, call: &Call) -> Answer {
    script.note(Effect::User);
    let groups = process::getgroups().unwrap_or_default();
    let ids: Vec<_> = groups.iter().map(|group| group.as_raw()).collect();
    call.give(ids)
}

/// Gives a line of the system's list of users or of groups.
pub(super) fn getent(script: &mut Script, call: &Call) -> Answer {
    call.give(script.ask_user().look_up(&call.text(0)?, &call.text(1)?))
}

/// Gives the ids of rmod's process and of its parent.
pub(super) fn process_ids(script: &mut Script, call: &Call) -> Answer {
    script.note(Effect::Randomness);
    call.give((std::process::id(), std::os::unix::process::parent_id()))
}

/// Gives the seconds since 1970, and the nanoseconds beyond those.
pub(super) fn now(script: &mut Script, call: &Call) -> Answer {
    script.note(Effect::Clock);
    let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    call.give((time.as_secs(), time.subsec_nanos()))
}

pub(super) fn sleep(script: &mut Script, call: &Call) -> Answer {
    script.before_waiting()?;
    let seconds: u64 = call.lua.unpack(call.value(0))?;
    std::thread::sleep(Duration::from_secs(seconds).min(WAIT_LIMIT));
    call.give(0)
}

pub(super) fn wildcard(_: &mut Script, call: &Call) -> Answer {
    call.give(glob::matches(&call.bytes(0)?, &call.bytes(1)?))
}

/// Gives the width of the terminal that shows messages, or nil if they go elsewhere.
pub(super) fn terminal(script: &mut Script, call: &Call) -> Answer {
    // What goes into the index is shown later, and anywhere.
    if script.host.mode() == Mode::Spider {
        return call.give(Value::Nil);
    }
    #[expect(clippy::disallowed_methods, reason = "nothing is printed")]
    let messages = std::io::stderr();
    let window = rustix::termios::tcgetwinsize(messages.as_fd());
    call.give(window.ok().map(|window| window.ws_col))
}

/// As with the C library's `syslog`, a message is lost in silence on a node that keeps no log.
pub(super) fn syslog(script: &mut Script, call: &Call) -> Answer {
    script.before_writing()?;
    let message = call.bytes(0)?;
    if script.may_log() {
        let _ = UnixDatagram::unbound().and_then(|socket| socket.send_to(&message, LOG_SOCKET));
    }
    nothing()
}
