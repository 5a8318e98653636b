//! Named collections of modules, kept as YAML in the user's settings folder.

mod foreign;

use std::path::PathBuf;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::config::{folders, yaml_fault};
use crate::diagnostic::{Category, Diagnostic, Result, nearest};
use crate::env::Environment;
use crate::lang::Languages;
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
    if name.is_empty()
        || name.starts_with('.')
        || name.contains(|c: char| c == '/' || c.is_control())
    {
        return Err(Diagnostic::fault(format!(
            "{name:?} is not a name for a collection: it cannot hold `/` or start with `.`"
        )));
    }
    let folder = folders::config(env).ok_or_else(|| {
        Diagnostic::new(
            Category::Missing,
            "collections are kept under HOME, which is not set",
        )
    })?;
    Ok(folder.join("collections").join(format!("{name}.yaml")))
}

/// Where collections may be, rmod's own first: each folder with its files' ending.
fn places(env: &Environment) -> Vec<(PathBuf, String)> {
    let own = folders::config(env).map(|folder| (folder.join("collections"), ".yaml".to_owned()));
    own.into_iter().chain(foreign::places(env)).collect()
}

pub fn names(env: &Environment) -> Vec<String> {
    let mut names = Vec::new();
    for (folder, ending) in places(env) {
        let files = std::fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| entry.path().is_file());
        let files = files.filter_map(|entry| entry.file_name().into_string().ok());
        let in_use = files.filter(|file| !file.starts_with('.') && !file.ends_with('~'));
        names.extend(in_use.filter_map(|file| file.strip_suffix(&ending).map(String::from)));
    }
    names.sort();
    names.dedup();
    names
}

fn files(env: &Environment, name: &str) -> Result<Vec<PathBuf>> {
    path(env, name)?;
    let found: Vec<_> = places(env)
        .into_iter()
        .map(|(folder, ending)| folder.join(format!("{name}{ending}")))
        .filter(|path| path.is_file())
        .collect();
    if found.is_empty() {
        let names = names(env);
        let hint = nearest(name, names.iter().map(String::as_str))
            .map_or("`module savelist` lists them".into(), |name| {
                format!("did you mean {name}?")
            });
        return Err(
            Diagnostic::new(Category::Missing, format!("there is no collection {name}")).hint(hint),
        );
    }
    Ok(found)
}

/// As in Lmod, the file is kept, with `~` after its name. Gives the new paths.
pub fn disable(env: &Environment, name: &str) -> Result<Vec<PathBuf>> {
    let rename = |path: PathBuf| {
        let mut kept = path.clone().into_os_string();
        kept.push("~");
        std::fs::rename(&path, &kept)
            .map(|()| kept.into())
            .map_err(|error| Diagnostic::io("rename", &path, error))
    };
    files(env, name)?.into_iter().map(rename).collect()
}

impl Collection {
    pub fn of(state: &State, env: &Environment) -> Result<Self> {
        let modulepath = env
            .get("MODULEPATH")
            .map(|path| std::str::from_utf8(path))
            .transpose();
        let modulepath = modulepath
            .map_err(|_| Diagnostic::fault("MODULEPATH is not UTF-8, so it cannot be saved"))?;
        let member = |module: &Rc<Loaded>| Member {
            module: module.exactly().to_string(),
            asked: module.asked.to_string(),
            automatic: module.automatic,
        };
        let modulepath = modulepath.map(|path| path.split(':').map(String::from).collect());
        Ok(Collection {
            format: FORMAT,
            modulepath,
            modules: state.active.iter().map(member).collect(),
        })
    }

    pub fn save(&self, env: &Environment, name: &str) -> Result<()> {
        let path = path(env, name)?;
        let text =
            serde_saphyr::to_string(self).map_err(|error| Diagnostic::fault(error.to_string()))?;
        folders::save(&path, text.as_bytes()).map_err(|error| Diagnostic::io("write", &path, error))
    }

    pub fn read(env: &Environment, name: &str, languages: &Languages) -> Result<Self> {
        let (own, path) = (path(env, name)?, files(env, name)?.swap_remove(0));
        let text =
            std::fs::read_to_string(&path).map_err(|error| Diagnostic::io("read", &path, error))?;
        if path != own {
            return foreign::read(&path, &text, languages);
        }
        if let Ok(Header {
            format: format @ 2..,
        }) = serde_saphyr::from_str(&text)
        {
            return Err(Diagnostic::fault(format!(
                "a newer rmod saved this collection, in format {format}"
            ))
            .at(&path, None));
        }
        serde_saphyr::from_str(&text).map_err(|error| yaml_fault(&error, &path))
    }
}
