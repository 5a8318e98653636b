//! What the helper itself asks and reports, to serve a file's `env`, `exec` and file commands.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::{BString, ByteSlice};

use super::helper::Helper;
use super::{Answer, Call, messages, nothing, word};
use crate::env::{Environment, Value};
use crate::lang::error::Error;
use crate::lang::script::Script;
use crate::modulefile::{Access, Directive, Effect, Host};

/// Answers a request that is not a modulefile command.
pub(super) fn call(script: &mut Script, call: &Call) -> Answer {
    match (call.name, call.arguments) {
        // To be answered at all is what the helper waits for.
        ("catch-up", _) => nothing(),
        ("puts", [channel, text]) => messages::puts(script, channel, text),
        ("tested", [verdict]) => {
            let passed = verdict == "1";
            script.host.perform(Directive::Tested { passed })?;
            nothing()
        }
        ("variable", [name]) => match script.env_element(&name.to_str_lossy()) {
            Some(value) => word(&*value),
            None => nothing(),
        },
        ("private", [name, value @ ..]) => {
            script.set_private(&name.to_str_lossy(), value.first().map(Value::from));
            nothing()
        }
        ("environment", _) => {
            script.note(Effect::ListsEnvironment);
            Ok(names_and_values(&script.child_environment()))
        }
        ("start-program", _) => {
            script.before_program()?;
            Ok(names_and_values(&script.child_environment()))
        }
        ("wait", _) => {
            script.before_waiting()?;
            nothing()
        }
        ("write", paths) => {
            for path in paths {
                script.note_path(as_path(path), Access::Write);
            }
            script.before_writing()?;
            nothing()
        }
        (name, _) => Err(Error::UnsupportedCommand(name.to_owned()).into()),
    }
}

/// Records an effect that a trace has seen.
pub(super) fn note(script: &mut Script, helper: &Helper, note: &Call) {
    match (note.name, note.arguments) {
        ("test", [path]) => script.note_path(as_path(path), Access::Test),
        ("read", [path]) => script.note_path(as_path(path), Access::Read),
        ("include", [path]) => script.note_path(as_path(path), Access::Include),
        ("clock", _) => script.note(Effect::Clock),
        ("random", _) => script.note(Effect::Randomness),
        ("user", _) => script.note(Effect::User),
        ("machine", _) => script.note(Effect::Machine),
        ("location", _) => script.note(Effect::OwnLocation),
        ("reserve", _) => helper.is_reserved.set(true),
        _ => script.note(Effect::ReadsUnlistedFiles),
    }
}

fn as_path(word: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(word))
}

fn names_and_values(env: &Environment) -> Vec<BString> {
    let mut words = Vec::new();
    for (name, value) in env.iter() {
        words.push(name.into());
        words.push(BString::from(&**value));
    }
    words
}
