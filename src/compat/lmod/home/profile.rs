//! What `init/profile` does beyond defining `module`: it builds MODULEPATH, once for each login.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::files::NAME;
use crate::compat::lmod::companions::addto::PathList;
use crate::config::Settings;
use crate::env::{End, Environment, Value};
use crate::glob;

const SITE_LIST_OF_TREES: &str = "/etc/lmod/.modulespath";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The login profile of one site.
pub struct Profile<'a> {
    env: &'a Environment,
    settings: &'a Settings,
    /// The LMOD_ROOT that rmod gives a shell that has none.
    own_root: &'a Path,
}

/// Whether the site keeps `module` from root, and this is root.
pub fn excludes_user(env: &Environment, settings: &Settings) -> bool {
    let is_root = rustix::process::geteuid().is_root();
    let is_said_to_be_root = env.text("USER_IS_ROOT").is_some();
    is_said_to_be_root || (is_root && settings.older.is_off("LMOD_ALLOW_ROOT_USE"))
}

impl<'a> Profile<'a> {
    pub fn new(env: &'a Environment, settings: &'a Settings, own_root: &'a Path) -> Self {
        Profile {
            env,
            settings,
            own_root,
        }
    }

    /// Whether the site has told Lmod's profile of any tree.
    pub fn is_used_by_site(&self) -> bool {
        !self.site_trees().is_empty() || self.list_of_trees().is_file()
    }

    /// The variables to export. There are none if a profile has run already, in an outer shell.
    pub fn variables(&self) -> Vec<(&'static str, Value)> {
        if self.env.text("MODULEPATH_ROOT").is_some() {
            return Vec::new();
        }
        let mut variables = vec![
            ("MODULEPATH_ROOT", Value::of_path(&self.modulepath_root())),
            ("LMOD_sys", Value::from(&system_name())),
        ];
        let modulepath = self.modulepath();
        if !modulepath.is_empty() {
            variables.push(("MODULEPATH", modulepath));
        }
        if let (None, Some(name)) = (self.env.get("USER"), self.env.get("LOGNAME")) {
            variables.push(("USER", name.clone()));
        }
        variables.extend(self.manpath().map(|path| ("MANPATH", path)));
        variables
    }

    fn root(&self) -> &Path {
        self.env.path("LMOD_ROOT").unwrap_or(self.own_root)
    }

    fn modulepath_root(&self) -> PathBuf {
        match self.settings.older.path("MODULEPATH_ROOT") {
            Some(built_in) => built_in.to_owned(),
            None => self.root().with_file_name("modulefiles"),
        }
    }

    /// The file that names the site's trees. It need not exist.
    fn list_of_trees(&self) -> PathBuf {
        if let Some(named) = self.env.text("LMOD_MODULEPATH_INIT") {
            return named.into();
        }
        if Path::new(SITE_LIST_OF_TREES).is_file() {
            return SITE_LIST_OF_TREES.into();
        }
        match self.settings.older.path("LMOD_MODULEPATH_INIT") {
            Some(built_in) => built_in.to_owned(),
            None => self.root().join(NAME).join("init/.modulespath"),
        }
    }

    fn site_trees(&self) -> Vec<PathBuf> {
        let trees = self.settings.older.paths("LMOD_SITE_MODULEPATH");
        trees.unwrap_or_default()
    }

    fn modulepath(&self) -> Value {
        let present = self.env.get("MODULEPATH").filter(|path| !path.is_empty());
        let mut list = PathList::new(present);
        let trees = match std::fs::read(self.list_of_trees()) {
            Ok(text) => listed_trees(&text),
            Err(_) => self.usual_trees(),
        };
        for tree in trees {
            list.add(tree.as_os_str().as_bytes(), End::Back);
        }
        // As under Lmod, the last of these comes first.
        for tree in self.site_trees() {
            list.add(tree.as_os_str().as_bytes(), End::Front);
        }
        Value::from(list.joined(b":"))
    }

    /// The trees of a site that has no list of them.
    fn usual_trees(&self) -> Vec<PathBuf> {
        if let Some(configured) = &self.settings.modulepath {
            return configured.clone();
        }
        let root = self.modulepath_root();
        let system = root.join(OsStr::from_bytes(&system_name()));
        let mut trees = vec![system, root.join("Core")];
        let of_lmod_itself = self.root().join(NAME).join("modulefiles/Core");
        if of_lmod_itself.is_dir() {
            trees.push(of_lmod_itself);
        }
        trees
    }

    /// MANPATH with rmod's own pages in front, if it was installed with any.
    fn manpath(&self) -> Option<Value> {
        let pages = self.own_root.with_file_name("man");
        if !pages.is_dir() {
            return None;
        }
        // An empty entry stands for the system's pages.
        let only_the_systems = Value::from(":");
        let present = self.env.get("MANPATH").unwrap_or(&only_the_systems);
        let mut list = PathList::new(Some(present));
        list.add(pages.as_os_str().as_bytes(), End::Front);
        Some(Value::from(list.joined(b":")))
    }
}

fn system_name() -> Vec<u8> {
    rustix::system::uname().sysname().to_bytes().to_vec()
}

/// The directories that a `.modulespath` names. Its words are patterns, and `#` starts a comment.
fn listed_trees(text: &[u8]) -> Vec<PathBuf> {
    let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    let mut trees = Vec::new();
    for line in text.lines() {
        let before_comment = line.split_str("#").next().unwrap_or_default();
        for word in before_comment.fields_with(char::is_whitespace) {
            // Lmod's manual once showed the star with a backslash in front.
            let pattern = word.replace("\\*", "*");
            trees.extend(expand_pattern(Path::new(OsStr::from_bytes(&pattern))));
        }
    }
    trees.retain(|tree| tree.is_dir());
    trees
}

/// The paths that match a pattern, in order.
pub fn expand_pattern(pattern: &Path) -> Vec<PathBuf> {
    let mut paths = vec![PathBuf::new()];
    for part in pattern.iter() {
        let below = |directory: &PathBuf| matches_in(directory, part);
        paths = paths.iter().flat_map(below).collect();
    }
    paths
}

fn matches_in(directory: &Path, part: &OsStr) -> Vec<PathBuf> {
    let pattern = part.as_bytes();
    if pattern.find_byteset("*?").is_none() {
        return vec![directory.join(part)];
    }
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(directory).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_hidden = name.as_bytes().starts_with(b".") && !pattern.starts_with(b".");
        if !is_hidden && glob::matches(pattern, name.as_bytes()) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    paths
}
