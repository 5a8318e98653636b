//! Reads what `conda activate` would do for an environment. conda itself is not needed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Activation;
use crate::author::Error;
use crate::author::scaffold::{entries, utf8};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Key, Kind};

/// What `conda env config vars unset` leaves in place of a value.
const UNSET: &str = "***unset***";

type Variables = BTreeMap<String, String>;

/// The file `conda-meta/state`.
#[derive(Deserialize)]
struct State {
    #[serde(default)]
    env_vars: Variables,
}

/// The variables are those of conda, then the packages', and then the user's. A later one wins.
pub fn activation(root: &Path) -> Result<Activation> {
    let mut variables = vec![
        (Key::own("CONDA_PREFIX"), utf8(root)?),
        (Key::own("CONDA_DEFAULT_ENV"), name(root)?),
    ];
    for file in sorted_files(&root.join("etc/conda/env_vars.d")) {
        add_variables(&mut variables, read_json(&file)?, &file)?;
    }
    let file = root.join("conda-meta/state");
    if file.exists() {
        let state: State = read_json(&file)?;
        add_variables(&mut variables, state.env_vars, &file)?;
    }

    let mut scripts = sorted_files(&root.join("etc/conda/activate.d"));
    scripts.retain(|script| script.extension().is_some_and(|ending| ending == "sh"));
    Ok(Activation { variables, scripts })
}

/// An environment has a short name only if it is conda's own, or lies in an `envs` directory.
fn name(root: &Path) -> Result<String> {
    match (root.parent(), root.file_name()) {
        (Some(parent), Some(name)) if parent.ends_with("envs") => utf8(name.as_ref()),
        _ if root.join("condabin").is_dir() => Ok("base".to_owned()),
        _ => utf8(root),
    }
}

fn add_variables(variables: &mut Vec<(Key, String)>, new: Variables, file: &Path) -> Result<()> {
    for (name, value) in new {
        let key = Key::new(Kind::Variable, &name).map_err(|why| {
            let why = why.to_string();
            Diagnostic::from(Error::BadCondaVariables { why }).at(file, None)
        })?;
        variables.retain(|(earlier, _)| *earlier != key);
        if value != UNSET {
            variables.push((key, value));
        }
    }
    Ok(())
}

fn sorted_files(directory: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = entries(directory).filter(|path| path.is_file()).collect();
    files.sort();
    files
}

fn read_json<T: DeserializeOwned>(file: &Path) -> Result<T> {
    let text = fs::read_to_string(file).map_err(|error| Diagnostic::io("read", file, error))?;
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        let why = error.to_string();
        let line = u32::try_from(error.line()).ok();
        Diagnostic::from(Error::BadCondaVariables { why }).at(file, line)
    })
}
