//! The runtime's own variables, each of which has one name for Apptainer and one for Singularity.
//!
//! `APPTAINER_NAME` is a setting of the runtime. `APPTAINERENV_NAME` sets NAME in the container.

use crate::env::{Environment, Key, Value};

const PREFIXES: [&str; 2] = ["APPTAINER", "SINGULARITY"];

/// The settings that hold lists of binds.
pub const BIND_SETTINGS: [&str; 2] = ["BIND", "BINDPATH"];

/// The value of a setting such as `CACHEDIR`, under either name.
pub fn get<'a>(env: &'a Environment, setting: &str) -> Option<&'a str> {
    let mut prefixes = PREFIXES.iter();
    prefixes.find_map(|prefix| env.text(&format!("{prefix}_{setting}")))
}

/// Sets or removes a setting under both names.
pub fn set(env: &mut Environment, setting: &str, value: Option<Value>) {
    for prefix in PREFIXES {
        env.set(&format!("{prefix}_{setting}"), value.clone());
    }
}

/// Whether the runtime has been told to set a variable in the container.
pub fn is_set_inside(env: &Environment, key: &Key) -> bool {
    get_inside(env, key).is_some()
}

/// The value that the runtime has been told to give a variable in the container.
pub fn get_inside<'a>(env: &'a Environment, key: &Key) -> Option<&'a Value> {
    let mut prefixes = PREFIXES.iter();
    prefixes.find_map(|prefix| env.get(&format!("{prefix}ENV_{key}")))
}

/// Tells the runtime to set a variable in the container.
pub fn set_inside(env: &mut Environment, key: &Key, value: &Value) {
    for prefix in PREFIXES {
        env.set(&format!("{prefix}ENV_{key}"), Some(value.clone()));
    }
}

/// Whether a variable is the runtime's own, or one that it needs and does not pass on.
pub fn is_for_runtime(name: &str) -> bool {
    matches!(name, "PATH" | "LD_LIBRARY_PATH")
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// Copies Apptainer's variables to Singularity's names. Apptainer reads both, but Singularity not.
pub fn copy_for_singularity(env: &mut Environment) {
    let mut copies = Vec::new();
    for (name, value) in env.iter() {
        let Some(rest) = name.strip_prefix("APPTAINER") else {
            continue;
        };
        let setting = rest.strip_prefix('_');
        if setting.is_none() && !rest.starts_with("ENV_") {
            continue;
        }
        let copy = format!("SINGULARITY{rest}");
        let is_bind_list = setting.is_some_and(|setting| BIND_SETTINGS.contains(&setting));
        let value = match env.get(&copy) {
            // A site's module often sets one of the two lists, and the user the other.
            Some(list) if is_bind_list && !list.is_empty() && list != value => {
                [&**list, value].join(&b',').into()
            }
            _ => value.clone(),
        };
        copies.push((copy, value));
    }
    for (name, value) in copies {
        env.set(&name, Some(value));
    }
}
