//! What a name means on MODULEPATH: its files, defaults, aliases and hiding.
//!
//! Only the files and folders that a question needs are read, and nothing is kept between commands.

mod error;
pub mod example;
mod folder;
mod listing;
mod lookup;
mod missing;
mod policy;
mod rank;
mod reader;
mod recorder;
mod rules;
mod tree;
mod workers;

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use crate::config::Settings;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Entries, Environment, Op, Value};
use crate::lang::{self, Invocation, Languages};
use crate::machine::User;
use crate::modulefile::{Manifest, Meaning, ModuleFile};
use crate::name::{Request, VersionOrder};
use crate::solve::Universe;
use crate::state::Loaded;
pub use error::NotFound;
pub use folder::{Contents, is_ignored, without_extension};
pub use recorder::Recorder;
use rules::Rules;
pub use tree::Tree;
#[allow(deprecated)]
pub use workers::thread_count;

#[deprecated = "use `parallel::Progress`"]
pub type Progress<'a> = crate::parallel::Progress<'a>;

pub struct Catalog {
    user: Arc<User>,
    env: Rc<Environment>,
    settings: Rc<Settings>,
    languages: Languages,
    /// What was loaded when the command began, for files that are only being described.
    loaded: RefCell<Vec<Rc<Loaded>>>,
    reader: Rc<reader::Reader>,
    global_rules: OnceCell<Rc<Rules>>,
    modulepath: RefCell<Option<Value>>,
    /// The trees of `modulepath`, once they are needed.
    trees: RefCell<Option<Rc<[Rc<Tree>]>>>,
    /// Every tree that has been on MODULEPATH, with what was read of it.
    opened: RefCell<HashMap<OsString, Rc<Tree>>>,
    meanings: RefCell<HashMap<Request, Result<Rc<Meaning>>>>,
    default_path: OnceCell<Value>,
    /// Aliases are looked for in every name's folder.
    widened: Cell<bool>,
    warnings: RefCell<Vec<Diagnostic>>,
}

impl Catalog {
    pub fn new(env: Rc<Environment>, settings: Settings, invocation: Invocation) -> Self {
        let modulepath = RefCell::new(env.get("MODULEPATH").cloned());
        let (loaded, global_rules, trees, opened, meanings, default_path, widened, warnings) =
            Default::default();
        let settings = Rc::new(settings);
        let languages = Languages::new(env.clone(), settings.clone(), invocation);
        let reader = Rc::new(reader::Reader::new(
            settings.read_ahead,
            languages.may_have_written.clone(),
        ));
        Catalog {
            user: Arc::default(),
            env,
            settings,
            languages,
            loaded,
            reader,
            global_rules,
            modulepath,
            trees,
            opened,
            meanings,
            default_path,
            widened,
            warnings,
        }
    }

    /// The environment that the command was started in.
    pub fn env(&self) -> &Rc<Environment> {
        &self.env
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The interpreters that evaluate modulefiles.
    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    /// The user who runs the command.
    pub fn user(&self) -> &User {
        &self.user
    }

    /// Says which modules count as loaded for a file that is only being described.
    pub fn set_loaded(&self, modules: Vec<Rc<Loaded>>) {
        self.loaded.replace(modules);
    }

    /// False if it was that already.
    pub fn set_modulepath(&self, value: Option<Value>) -> bool {
        let changed = *self.modulepath.borrow() != value;
        if changed {
            self.modulepath.replace(value);
            self.trees.take();
            self.meanings.take();
        }
        changed
    }

    /// What an unset MODULEPATH stands for: the configured trees, or else the example site.
    pub fn default_path(&self) -> &Value {
        self.default_path.get_or_init(|| {
            let example = || {
                example::install(&self.env)
                    .map_err(|error| self.warn(error))
                    .into_iter()
                    .collect()
            };
            let trees: Vec<PathBuf> = self.settings.modulepath.clone().unwrap_or_else(example);
            trees
                .iter()
                .map(|tree| tree.as_os_str().as_bytes())
                .collect::<Vec<_>>()
                .join(&b':')
                .into()
        })
    }

    /// The step that keeps the default trees on a MODULEPATH that is edited while it is unset.
    pub fn seed(&self) -> Op {
        let entries = Entries::colon_separated(self.default_path().clone());
        Op::Seed {
            entries,
            stays_last: self.settings.modulepath.is_none(),
        }
    }

    pub fn trees(&self) -> Rc<[Rc<Tree>]> {
        let build = || {
            let path = self
                .modulepath
                .borrow()
                .clone()
                .unwrap_or_else(|| self.default_path().clone());
            let mut trees: Vec<Rc<Tree>> = Vec::new();
            for entry in
                std::env::split_paths(path.as_path()).filter(|entry| !entry.as_os_str().is_empty())
            {
                let tree = self.tree(&entry);
                if !trees.iter().any(|earlier| Rc::ptr_eq(earlier, &tree)) {
                    trees.push(tree);
                }
            }
            trees.into()
        };
        self.trees.borrow_mut().get_or_insert_with(build).clone()
    }

    /// The tree at a path, whether or not it is on MODULEPATH.
    pub fn tree(&self, path: &Path) -> Rc<Tree> {
        let root = normal(path);
        self.opened
            .borrow_mut()
            .entry(root.clone().into())
            .or_insert_with(|| Rc::new(Tree::new(root, self.reader.clone())))
            .clone()
    }

    /// Runs `look` as if the tree were on MODULEPATH, so that its rules count.
    pub fn within<T>(&self, tree: &Rc<Tree>, look: impl FnOnce() -> T) -> T {
        let usual = self.trees();
        let others = usual.iter().filter(|other| !Rc::ptr_eq(other, tree));
        self.trees
            .replace(Some([tree].into_iter().chain(others).cloned().collect()));
        let found = look();
        self.trees.replace(Some(usual));
        found
    }

    pub fn warn(&self, warning: Diagnostic) {
        let mut warnings = self.warnings.borrow_mut();
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.warnings.take()
    }
}

/// A folder's path made absolute, with no doubled or trailing slash.
pub fn normal(path: &Path) -> PathBuf {
    std::path::absolute(path)
        .as_deref()
        .unwrap_or(path)
        .components()
        .collect()
}

impl Universe for Catalog {
    fn order(&self) -> VersionOrder {
        self.settings.dialect.order
    }

    fn meaning(&self, request: &Request) -> Result<Rc<Meaning>> {
        if let Some(known) = self.meanings.borrow().get(request) {
            return known.clone();
        }
        let meaning = self.look_up(request).map(Rc::new);
        self.meanings
            .borrow_mut()
            .insert(request.clone(), meaning.clone());
        meaning
    }

    fn is_modulefile(&self, file: &ModuleFile) -> bool {
        lang::is_modulefile(file)
    }

    fn manifest(&self, file: &ModuleFile) -> Option<Rc<Manifest>> {
        self.languages.manifest(file)
    }
}
