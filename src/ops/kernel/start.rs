//! How a kernel starts: its Python, its command line and its variables.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::error::Error;
use crate::config::installation;
use crate::container::commands;
use crate::diagnostic::Result;
use crate::env::{Environment, Kind};
use crate::state::Recording;

/// The names by which Python is looked for.
pub const PYTHONS: [&str; 2] = ["python3", "python"];

/// Jupyter replaces this word with the path of a file that the kernel must read.
const CONNECTION_FILE: &str = "{connection_file}";

/// The connection file may lie outside the directories that a container sees. Its directory is
/// known only when the kernel starts, so a shell works it out. The arguments are that file, rmod,
/// and the rest of a `container exec`.
const BIND_CONNECTION: &str = r#"directory=$(dirname -- "$(realpath -- "$1")") rmod=$2; shift 2; exec "$rmod" container exec --bind="$directory" "$@""#;

/// These would show the server's packages to the kernel's Python. It takes an empty one as unset.
const SERVER_VARIABLES: [&str; 2] = ["PYTHONHOME", "PYTHONPATH"];

/// These say where the runtime and the pulled images are, and the server may lack them.
const CONTAINER_VARIABLES: [&str; 4] = [
    "RMOD_CONTAINER_RUNTIME",
    "RMOD_CONTAINER_RUNTIME_MODULE",
    "RMOD_IMAGE_STORE",
    "XDG_DATA_HOME",
];

/// The Python that this shell would run. It is fixed now, because the server has another PATH.
pub fn find_python(env: &Environment, loaded: &Recording) -> Option<PathBuf> {
    // Some sites' modules wrap a container in a shell function, which `run` calls by its name.
    let is_function = |name: &&str| {
        let mut keys = loaded.steps.iter().map(|(_, key, _)| key);
        keys.any(|key| key.kind() == Kind::Function && key.name() == *name)
    };
    if let Some(name) = PYTHONS.into_iter().find(is_function) {
        return Some(name.into());
    }
    std::env::split_paths(env.get("PATH")?.as_path())
        .filter(|directory| directory.is_absolute())
        .flat_map(|directory| PYTHONS.map(|name| directory.join(name)))
        .find(|program| which::which(program).is_ok())
}

/// The command that Jupyter runs.
///
/// It replays the lock's recorded effects. Reading the modulefiles again would give values that
/// depend on the server's variables.
pub fn command(lock: &Path, python: &Path) -> Result<Vec<String>> {
    let rmod = OsString::from(installation::own_path()?);
    let mut words = vec![rmod.clone(), "run".into(), "--lock".into(), lock.into()];
    words.extend(["--frozen", "--"].map(OsString::from));
    match container_arguments(python) {
        Some(arguments) => {
            let shell = ["/bin/sh", "-c", BIND_CONNECTION, "sh", CONNECTION_FILE];
            words.extend(shell.map(OsString::from));
            words.push(rmod);
            words.extend(arguments);
        }
        None => words.push(python.into()),
    }
    words.extend(["-m", "ipykernel_launcher", "-f", CONNECTION_FILE].map(OsString::from));

    let as_text = |word: OsString| {
        let text = word.into_string();
        text.map_err(|word| Error::NotUtf8 { path: word.into() }.into())
    };
    words.into_iter().map(as_text).collect()
}

/// The variables that Jupyter sets before it runs the command.
pub fn variables(env: &Environment, python: &Path) -> BTreeMap<String, String> {
    let mut variables = BTreeMap::new();
    for name in SERVER_VARIABLES {
        variables.insert(name.to_owned(), String::new());
    }
    if container_arguments(python).is_some() {
        for name in CONTAINER_VARIABLES {
            if let Some(value) = env.text(name) {
                // Jupyter expands `$NAME` in these values.
                variables.insert(name.to_owned(), value.replace('$', "$$"));
            }
        }
    }
    variables
}

/// What follows `container exec`, if the program is a command of a container module.
fn container_arguments(program: &Path) -> Option<Vec<OsString>> {
    if !commands::is_directory(program.parent()?.as_os_str().as_bytes()) {
        return None;
    }
    Some(commands::arguments(program)?.into_iter().skip(2).collect())
}
