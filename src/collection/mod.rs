//! Named collections of modules, which `save` writes and `restore` loads.
//!
//! rmod keeps its own as YAML in the user's settings directory. Those that an older tool has saved
//! are read through a [`Format`]. Only a trial writes them.

mod aside;
mod by_path;
mod error;
mod find;
mod store;
mod trees;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::config::Settings;
use crate::diagnostic::Result;
use crate::env::Environment;
use crate::lang::Languages;
use crate::state::State;
pub use aside::Aside;
pub use by_path::path_in;
pub use error::Error;
pub use store::{Collections, TrialCopy};
pub use trees::{Overlay, Trees, has as has_tree};

/// A list of modules, with the MODULEPATH on which to find them.
pub struct Collection {
    /// The entries of MODULEPATH with all the modules loaded, or `None` if it was unset.
    pub modulepath: Option<Vec<String>>,
    /// Whose each of those entries was, if the format says.
    pub trees: Option<Trees>,
    /// The modules, in the order in which they were loaded.
    pub modules: Vec<Member>,
    pub details: Details,
    pub omissions: Omissions,
    /// The file that it was read from.
    pub path: PathBuf,
    /// When that file was written.
    pub saved_at: Option<SystemTime>,
}

/// What it means that a listed module asks for one that is not listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Omissions {
    /// The details name each module that the user had unloaded, so any other is new.
    Recorded,
    /// The user had unloaded it, unless the modulefile has changed since.
    Meant,
    /// The format does not say.
    Unknown,
}

/// What finding and reading collections depends on.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub env: &'a Environment,
    pub settings: &'a Settings,
    pub languages: &'a Languages,
}

/// One module of a collection.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    /// A request for the very module that was loaded.
    pub module: String,
    /// The request that found it.
    pub asked: String,
    /// Whether another module pulled it in.
    pub automatic: bool,
}

/// What the list of modules cannot tell, and an exact restore needs. Most collections have none.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    /// The modules in the order in which their files start, if a file did something before it
    /// loaded another.
    pub starts: Vec<String>,
    /// For a variable or an alias, the module behind each change, where that is not the order of
    /// the list.
    pub changes: BTreeMap<String, Vec<String>>,
    /// For a module, its file, where the saved MODULEPATH does not lead to it.
    pub files: BTreeMap<String, String>,
    /// For a module, the rules of its own that the shell broke.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub waivers: BTreeMap<String, Waivers>,
    /// For a module whose file asks what is loaded, a digest of the changes that it made.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub digests: BTreeMap<String, String>,
    /// For a module, the other versions of it whose files loaded it, with the outermost first.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub wrappers: BTreeMap<String, Vec<String>>,
    /// For a module, the tags that it is to be loaded with.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tags: BTreeMap<String, Vec<String>>,
}

/// The rules of one module that are not to be enforced, since the user has overruled them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Waivers {
    /// The requirements that it goes without.
    pub requirements: Vec<String>,
    /// The conflicts that do not keep it apart from the other listed modules.
    pub conflicts: Vec<String>,
    /// The families that it may share with other listed modules.
    pub families: Vec<String>,
}

/// The way in which one tool stores collections.
pub trait Format {
    /// Where the tool keeps this user's collections, in the order in which it looks.
    fn locations(&self, place: Place) -> Vec<Location>;

    /// Reads the text of the file at `path`, which lies in one of those locations.
    fn parse(&self, path: &Path, text: &str, place: Place) -> Result<Collection>;

    /// Whether this format comes before the other older ones, because the dialect follows its tool.
    fn is_followed(&self, _place: Place) -> bool {
        false
    }

    /// Whether a file that the user has named by its path is in this format.
    fn recognises(&self, _text: &str) -> bool {
        false
    }

    /// How one of the tool's files is kept, once rmod has disabled or replaced it.
    fn aside(&self, _place: Place) -> Aside {
        Aside::Suffixed
    }

    /// Whether the tool leaves no file behind when it removes a collection.
    fn deletes_outright(&self) -> bool {
        false
    }

    /// The text that the tool would save at a path that the user names, if it can do so.
    fn text_to_share(&self, _collection: &Collection, _place: Place) -> Option<String> {
        None
    }

    /// The collection that the tool keeps of a shell's login, if this shell has one.
    fn initial(&self, _place: Place) -> Option<Result<Collection>> {
        None
    }
}

/// A directory of collections.
pub struct Location {
    pub directory: PathBuf,
    /// What follows a collection's name in the name of its file.
    pub suffix: String,
}

impl Collection {
    /// A collection with no details.
    pub fn new(modulepath: Option<Vec<String>>, modules: Vec<Member>) -> Self {
        Collection {
            modulepath,
            modules,
            trees: None,
            details: Details::default(),
            omissions: Omissions::Unknown,
            path: PathBuf::new(),
            saved_at: None,
        }
    }

    /// The collection of the modules that are active in a shell.
    pub fn of(state: &State, env: &Environment) -> Result<Self> {
        let mut modulepath = None;
        if let Some(value) = env.get("MODULEPATH") {
            let text = str::from_utf8(value).map_err(|_| Error::ModulepathNotUtf8)?;
            modulepath = Some(text.split(':').map(String::from).collect());
        }
        let members = state.active.iter().map(|module| Member {
            module: module.exactly().to_string(),
            asked: module.asked.to_string(),
            automatic: module.automatic,
        });
        Ok(Collection::new(modulepath, members.collect()))
    }
}
