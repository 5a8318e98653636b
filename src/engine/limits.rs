//! Refuses an environment that is so large that the shell could start no program, not even rmod.

use rustix::process::{Resource, getrlimit};

use super::error::Error;
use crate::diagnostic::Result;
use crate::env::{Change, Environment, Kind, Value};

/// Linux's limit on one `NAME=VALUE`. An environment of this size always fits, too.
const VARIABLE_LIMIT: usize = 128 << 10;
/// The most that Linux gives to a program's arguments and environment together.
const KERNEL_LIMIT: u64 = 6 << 20;

/// Checks the environment that the changes would give.
pub fn check_size(env: &Environment, changes: &[Change]) -> Result<()> {
    let before: usize = env
        .iter()
        .map(|(name, value)| size(name, Some(value)))
        .sum();
    let mut after = before;
    for Change { key, value } in changes {
        if key.kind() != Kind::Variable {
            continue;
        }
        let bytes = size(key.name(), value.as_ref());
        if bytes > VARIABLE_LIMIT {
            let name = key.to_string();
            let limit = VARIABLE_LIMIT;
            return Err(Error::VariableTooLarge { name, bytes, limit }.into());
        }
        after = after + bytes - size(key.name(), env.get(key.name()));
    }

    if after <= before.max(VARIABLE_LIMIT) {
        return Ok(());
    }
    let limit = environment_limit();
    if after > limit {
        return Err(Error::EnvironmentTooLarge {
            bytes: after,
            limit,
        }
        .into());
    }
    Ok(())
}

/// The bytes of `NAME=VALUE`, with the NUL that ends it.
fn size(name: &str, value: Option<&Value>) -> usize {
    value.map_or(0, |value| name.len() + value.len() + 2)
}

/// The kernel allows a quarter of the stack. An eighth of that is left for arguments.
fn environment_limit() -> usize {
    let stack = getrlimit(Resource::Stack).current;
    let allowed = stack.map_or(KERNEL_LIMIT, |stack| (stack / 4).min(KERNEL_LIMIT));
    allowed as usize * 7 / 8
}
