//! The mark by which rmod tells, during a trial, whether Environment Modules has changed the shell.

use crate::digest;
use crate::env::Environment;

/// Holds a digest of the records that rmod has written. If rmod has also made up the tool's record
/// of the login, a colon and a digest of that follow.
pub const TRIAL_MARK: &str = "__RMOD_TRIAL_MODULES";

/// Every command that loads, unloads or uses something changes one of these variables.
const WATCHED: [&str; 5] = [
    "LOADEDMODULES",
    "_LMFILES_",
    "MODULEPATH",
    "__MODULES_LMTAG",
    "__MODULES_LMVARIANT",
];

/// The mark for a shell that has these variables.
pub fn of(env: &Environment, made_up_login: Option<&str>) -> String {
    let values = WATCHED.map(|name| env.get(name).map_or(&[][..], |value| value));
    let records = short_digest(&values.join(&0));
    match made_up_login {
        Some(login) => format!("{records}:{}", short_digest(login.as_bytes())),
        None => records,
    }
}

/// Whether the records are still as rmod wrote them, or `None` if it wrote none.
pub fn holds(env: &Environment) -> Option<bool> {
    Some(env.text(TRIAL_MARK)?.starts_with(&of(env, None)))
}

/// Whether it was rmod that wrote this record of the login, only for the trial.
pub fn is_made_up(env: &Environment, login: &[u8]) -> bool {
    let halves = env.text(TRIAL_MARK).and_then(|mark| mark.split_once(':'));
    halves.is_some_and(|(_, digest)| digest == short_digest(login))
}

fn short_digest(bytes: &[u8]) -> String {
    const LENGTH: usize = 16;
    digest::of_bytes(bytes)[..LENGTH].to_owned()
}
