//! Named collections of modules, kept as YAML in the user's settings folder.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::config::{folders, yaml_fault};
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::env::Environment;
use crate::state::{Loaded, State};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Collection {
    format: u32,
    /// With all the modules loaded. `None` if it was unset.
    pub modulepath: Option<Vec<String>>,
    /// In the order in which they were loaded.
    pub modules: Vec<Member>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    pub module: String,
    pub asked: String,
    pub automatic: bool,
}

#[derive(Deserialize)]
struct Header {
    format: u32,
}

fn path(env: &Environment, name: &str) -> Result<PathBuf> {
    if name.is_empty() || name.starts_with('.') || name.contains(|c: char| c == '/' || c.is_control()) {
        return Err(Diagnostic::fault(format!(
            "{name:?} is not a name for a collection: it cannot hold `/` or start with `.`"
        )));
    }
    let folder =
        folders::config(env).ok_or_else(|| Diagnostic::fault("collections are kept under HOME, which is not set"))?;
    Ok(folder.join("collections").join(format!("{name}.yaml")))
}

impl Collection {
    pub fn of(state: &State, env: &Environment) -> Result<Self> {
        let modulepath = env.get("MODULEPATH").map(|path| std::str::from_utf8(path)).transpose();
        let modulepath = modulepath.map_err(|_| Diagnostic::fault("MODULEPATH is not UTF-8, so it cannot be saved"))?;
        let member = |module: &Rc<Loaded>| Member {
            module: module.exactly().to_string(),
            asked: module.asked.to_string(),
            automatic: module.automatic,
        };
        let modulepath = modulepath.map(|path| path.split(':').map(String::from).collect());
        Ok(Collection { format: FORMAT, modulepath, modules: state.active.iter().map(member).collect() })
    }

    pub fn save(&self, env: &Environment, name: &str) -> Result<()> {
        let path = path(env, name)?;
        let text = serde_saphyr::to_string(self).map_err(|error| Diagnostic::fault(error.to_string()))?;
        folders::write_whole(&path, text.as_bytes()).map_err(|error| Diagnostic::io("write", &path, error))
    }

    pub fn read(env: &Environment, name: &str) -> Result<Self> {
        let path = path(env, name)?;
        let text = std::fs::read_to_string(&path).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Diagnostic::new(Cause::Missing, format!("there is no collection {name}")),
            _ => Diagnostic::io("read", &path, error),
        })?;
        if let Ok(Header { format: format @ 2.. }) = serde_saphyr::from_str(&text) {
            return Err(
                Diagnostic::fault(format!("a newer rmod saved this collection, in format {format}")).at(&path, None)
            );
        }
        serde_saphyr::from_str(&text).map_err(|error| yaml_fault(&error, &path))
    }
}
