//! The table of what the runtime asks rmod, in order to give site code Lmod's packages and objects.

use super::{json, modules, system};
use crate::lang::lua::Answer;
use crate::lang::lua::arguments::Call;
use crate::lang::lua::verbs::Verb;
use crate::lang::script::Script;
use crate::modulefile::{Effect, Host};

/// None of these is a global.
pub const VERBS: &[Verb] = &[
    ("depth", modules::depth),
    ("frame", modules::frame),
    ("modules", modules::modules),
    ("find", modules::find),
    ("standing", modules::standing),
    ("command", command),
    ("prompt", prompt),
    ("run", system::run),
    ("now", system::now),
    ("syslog", system::syslog),
    ("environment", system::environment),
    ("user name", system::user_name),
    ("user groups", system::user_groups),
    ("group ids", system::group_ids),
    ("getent", system::getent),
    ("pid", system::process_ids),
    ("sleep", system::sleep),
    ("wildcard", system::wildcard),
    ("terminal", system::terminal),
    ("from json", json::decode),
    ("to json", json::encode),
];

/// Gives the command's options, with its other arguments under `pargs`, and then its name.
fn command(script: &mut Script, call: &Call) -> Answer {
    script.note(Effect::Command);
    let typed = &script.languages.settings.typed;
    let table = call.lua.create_table()?;
    table.set("pargs", typed.arguments.as_slice())?;
    for (key, value) in &typed.options {
        match value {
            Some(value) => table.set(*key, value.as_str())?,
            None => table.set(*key, true)?,
        }
    }
    call.give((table, typed.name))
}

/// Gives the messages that are waiting for the command's end. They may be the question that the
/// user is about to be asked.
fn prompt(script: &mut Script, call: &Call) -> Answer {
    call.give(script.host.take_output())
}
