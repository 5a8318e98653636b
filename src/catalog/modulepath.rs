//! Turns the value of MODULEPATH into trees.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashSet;

use super::view::Trees;
use super::{Catalog, Tree, example};
use crate::config::Origin;
use crate::env::{Entries, Environment, Op, Value};

impl Catalog {
    /// Makes the catalog follow a new MODULEPATH. Returns false if it already had this value.
    pub fn set_modulepath(&self, value: Option<Value>) -> bool {
        self.view.set_modulepath(value)
    }

    /// What an unset MODULEPATH stands for: the configured trees, or else the example site.
    pub fn default_path(&self) -> &Value {
        self.cache.default_path.get_or_init(|| {
            let roots = self.default_roots();
            let entries = roots.iter().map(|root| root.as_os_str().as_bytes());
            Value::from(bstr::join(":", entries))
        })
    }

    fn default_roots(&self) -> Vec<PathBuf> {
        if let Some(configured) = &self.settings().modulepath {
            return configured.clone();
        }
        if self.has_real_site() {
            return Vec::new();
        }
        match example::install(self.env()) {
            Ok(site) => vec![site],
            Err(error) => {
                self.warn(error);
                Vec::new()
            }
        }
    }

    /// A site that names its dialect, or has set an older tool up, has no use for the example site.
    fn has_real_site(&self) -> bool {
        let settings = self.settings();
        let mut older = settings.older.iter();
        settings.origins.contains_key("dialect")
            || !settings.package_path.is_empty()
            || older.any(|(_, made)| !matches!(made.origin, Origin::Variable | Origin::CommandLine))
    }

    /// The step that keeps the default trees on a MODULEPATH that is edited while it is unset.
    pub fn seed(&self) -> Op {
        Op::Seed {
            entries: Entries::colon_separated(self.default_path().clone()),
            stays_last: self.settings().modulepath.is_none(),
        }
    }

    /// The trees on MODULEPATH, in order and each once.
    pub fn trees(&self) -> Rc<[Rc<Tree>]> {
        self.view.trees(|value| match value {
            Some(value) if self.has_variables_in_modulepath() => {
                self.open_trees(&with_values(&value, &self.present_env()))
            }
            Some(value) => self.open_trees(&value),
            None => self.open_trees(self.default_path()),
        })
    }

    /// Whether the trees on MODULEPATH depend on other variables.
    pub(super) fn has_variables_in_modulepath(&self) -> bool {
        self.settings().dialect.naming.expands_modulepath && self.view.has_dollar_sign()
    }

    fn open_trees(&self, modulepath: &Value) -> Trees {
        let mut trees: Vec<Rc<Tree>> = Vec::new();
        let mut seen = HashSet::default();
        for entry in std::env::split_paths(modulepath.as_path()) {
            if entry.as_os_str().is_empty() {
                continue;
            }
            let tree = self.tree(&entry);
            if seen.insert(Rc::as_ptr(&tree)) {
                trees.push(tree);
            }
        }
        trees.into()
    }

    /// The tree at a path, whether or not it is on MODULEPATH.
    pub fn tree(&self, path: &Path) -> Rc<Tree> {
        self.cache.tree(normal(path))
    }

    /// The root of the innermost tree on MODULEPATH that a file lies in.
    pub fn tree_holding(&self, file: &Path) -> Option<PathBuf> {
        let trees = self.trees();
        let roots = trees.iter().map(|tree| &tree.root);
        roots.filter(|root| file.starts_with(root)).max().cloned()
    }

    /// The trees that may hold a module of this name. With several trees, one look for the name's
    /// directory saves several looks for files in it.
    pub(super) fn trees_that_may_hold(&self, full_name: &str) -> Trees {
        let trees = self.trees();
        match full_name.split_once('/') {
            Some((first, _)) if trees.len() > 1 => {
                let with_directory = trees.iter().filter(|tree| tree.has_directory(first));
                with_directory.cloned().collect()
            }
            _ => trees,
        }
    }

    /// Runs `ask` as if MODULEPATH had only this tree.
    pub fn with_modulepath<T>(&self, tree: &Path, ask: impl FnOnce() -> T) -> T {
        let usual = self.view.modulepath();
        self.set_modulepath(Some(tree.as_os_str().as_bytes().into()));
        let answer = ask();
        self.set_modulepath(usual);
        answer
    }

    /// Runs `ask` as if the tree were first on MODULEPATH, so that its rules count. `ask` must not
    /// look a request up, because the answer would be kept.
    pub fn with_tree_first<T>(&self, tree: &Rc<Tree>, ask: impl FnOnce() -> T) -> T {
        let usual = self.trees();
        if usual.first().is_some_and(|first| Rc::ptr_eq(first, tree)) {
            return ask();
        }
        let others = usual.iter().filter(|other| !Rc::ptr_eq(other, tree));
        let reordered = std::iter::once(tree).chain(others).cloned().collect();
        self.view.set_trees(reordered);
        let answer = ask();
        self.view.set_trees(usual);
        answer
    }
}

/// Puts each variable's value in the place of `$NAME` or `${NAME}`. One that is unset is empty.
fn with_values(text: &[u8], env: &Environment) -> Value {
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let mut pieces = text.split(|byte| *byte == b'$');
    let mut expanded = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        let inner = piece.strip_prefix(b"{").unwrap_or(piece);
        let (name, mut rest) = inner.split_at(inner.iter().take_while(is_in_name).count());
        if name.first().is_none_or(u8::is_ascii_digit) {
            expanded.push(b'$');
            expanded.extend(piece);
            continue;
        }
        if inner.len() < piece.len() {
            rest = rest.strip_prefix(b"}").unwrap_or(rest);
        }
        if let Some(value) = env.get(&String::from_utf8_lossy(name)) {
            expanded.extend_from_slice(value);
        }
        expanded.extend(rest);
    }
    expanded.into()
}

/// A directory's path made absolute, with no doubled or trailing slash.
pub fn normal(path: &Path) -> PathBuf {
    match std::path::absolute(path) {
        Ok(absolute) => absolute.components().collect(),
        Err(_) => path.components().collect(),
    }
}
