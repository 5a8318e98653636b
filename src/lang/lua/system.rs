//! The Lua functions that read variables, run programs, or ask about the user and the machine.

use bstr::{BStr, BString};
use rustix::process;

use super::arguments::Call;
use super::{Answer, nothing};
use crate::lang::script::{Finished, Script};
use crate::modulefile::Effect;

pub(super) fn getenv(script: &mut Script, call: &Call) -> Answer {
    let value = script.variable(&call.text(0)?);
    call.give(value.as_deref().map(BStr::new))
}

pub(super) fn set_private(script: &mut Script, call: &Call) -> Answer {
    let name = call.text(0)?;
    let value = call.optional(1)?.map(|value| Vec::from(value).into());
    script.set_private(&name, value);
    call.give(0)
}

/// Lua tells of success with `true`, and of failure with nil.
fn success(finished: &Finished) -> Option<bool> {
    (finished.status == 0).then_some(true)
}

pub(super) fn subprocess(script: &mut Script, call: &Call) -> Answer {
    let finished = script.run_shell(&call.bytes(0)?, b"")?;
    call.give(BString::from(finished.stdout))
}

/// With no argument, `os.execute` asks whether there is a shell.
pub(super) fn execute(script: &mut Script, call: &Call) -> Answer {
    if call.count() == 0 {
        return call.give(true);
    }
    let finished = script.run_shell(&call.bytes(0)?, b"")?;
    script.say(&finished.stdout)?;
    call.give((success(&finished), "exit", finished.status))
}

/// Lmod counts root as a member of every group.
pub(super) fn user_in_groups(script: &mut Script, call: &Call) -> Answer {
    let user = script.ask_user();
    if process::geteuid().is_root() {
        return call.give(true);
    }
    call.give(call.texts()?.iter().any(|group| user.is_in_group(group)))
}

pub(super) fn user_ids(script: &mut Script, call: &Call) -> Answer {
    script.note(Effect::User);
    let user = process::geteuid().as_raw();
    let group = process::getegid().as_raw();
    let ids = [
        ("uid", user),
        ("euid", user),
        ("gid", group),
        ("egid", group),
    ];
    call.give(call.lua.create_table_from(ids)?)
}

/// Gives each fact under the letter that `posix.uname` has for it.
pub(super) fn uname(script: &mut Script, call: &Call) -> Answer {
    script.note(Effect::Machine);
    let facts = rustix::system::uname();
    call.give(call.lua.create_table_from([
        ("s", facts.sysname()),
        ("n", facts.nodename()),
        ("r", facts.release()),
        ("v", facts.version()),
        ("m", facts.machine()),
    ])?)
}

/// Records an effect that a wrapper in `runtime/observed.lua` has seen.
pub(super) fn note(script: &mut Script, call: &Call) -> Answer {
    script.note(match call.text(0)?.as_str() {
        "clock" => Effect::Clock,
        "random" => Effect::Randomness,
        _ => Effect::ReadsUnlistedFiles,
    });
    nothing()
}

pub(super) fn begin_package(script: &mut Script, _: &Call) -> Answer {
    script.begin_shared_code();
    nothing()
}

/// A package that had run before has just done nothing, and its earlier effects count instead.
pub(super) fn end_package(script: &mut Script, call: &Call) -> Answer {
    let name = call.text(0)?;
    script.end_shared_code(&name);
    script.use_shared_code(&name);
    nothing()
}
