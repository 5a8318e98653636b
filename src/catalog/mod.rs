//! What a name means on MODULEPATH: its files, defaults, aliases and hiding.
//!
//! The catalog reads only the files and directories that a question needs, and keeps nothing
//! between commands. Start at `lookup.rs` to follow a request to its files.

mod aliases;
mod bans;
mod by_path;
mod by_tree;
mod cache;
mod context;
mod copies;
mod defaults;
mod directory;
mod elsewhere;
mod error;
pub mod example;
mod extension;
mod global_rules;
mod guess;
mod hooks;
pub mod inventory;
mod layout;
mod lookup;
mod markers;
mod missing;
mod modulepath;
mod names;
mod policy;
mod rank;
mod read_ahead;
mod reader;
mod recorder;
mod rule_list;
mod rules;
mod scene;
mod spellings;
mod standing;
mod start_files;
mod stray;
mod tree;
mod verdicts;
mod view;
mod warnings;
mod workers;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use crate::config::Settings;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::lang::{Invocation, Languages};
use crate::machine::User;
use crate::modulefile::{Manifest, Meaning, ModuleFile};
use crate::name::{Request, VersionOrder};
use crate::solve::Universe;
use crate::state::Loaded;
use cache::Cache;
use context::Context;
pub use directory::{Listing, is_ignored, join};
pub use error::{Advice, Error, NotFound};
pub use extension::{Extension, without_extension};
pub use modulepath::normal;
pub use names::NamesWithRules;
pub use policy::is_hidden_by_name;
pub use recorder::Recorder;
pub use rules::Rules;
pub use tree::Tree;
use view::View;
use warnings::Warnings;
pub use workers::Programs;

/// Answers questions about the modules on MODULEPATH, for one command on one thread.
pub struct Catalog {
    /// What is fixed for the whole command.
    context: Context,
    /// What follows MODULEPATH and the loaded modules, as the command changes them.
    view: View,
    /// What has been read from disk, which holds whatever MODULEPATH becomes.
    cache: Cache,
    /// Faults that were met on the way to an answer, and did not stop it.
    warnings: RefCell<Warnings>,
    hooks: hooks::Hooks,
    scene: scene::Scene,
}

impl Catalog {
    /// A catalog of the trees on the MODULEPATH of `env`. It reads nothing until it is asked.
    pub fn new(env: Rc<Environment>, settings: Settings, invocation: Invocation) -> Self {
        Self::in_context(Context::new(env, settings, invocation, Arc::default()))
    }

    /// The same catalog under other settings. It forgets all but its warnings and the site's code.
    pub fn with_settings(mut self, settings: Settings) -> Self {
        self.context.set_settings(settings);
        Catalog {
            warnings: self.warnings,
            hooks: self.hooks,
            ..Catalog::in_context(self.context)
        }
    }

    /// A new catalog for a trial in another environment. Neither of the two evaluates a file of
    /// rules again that the other has found to depend on nothing.
    pub fn for_trial(&self, env: Rc<Environment>, settings: Settings) -> Self {
        let mut catalog = Catalog::new(env, settings, self.languages().invocation);
        catalog.cache.fixed_rules = self.cache.fixed_rules.clone();
        catalog
    }

    fn in_context(context: Context) -> Self {
        Catalog {
            view: View::new(context.env.get("MODULEPATH").cloned()),
            cache: Cache::new(&context),
            warnings: RefCell::default(),
            hooks: hooks::Hooks::default(),
            scene: scene::Scene::default(),
            context,
        }
    }

    /// The environment that the command was started in.
    pub fn env(&self) -> &Rc<Environment> {
        &self.context.env
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.context.settings
    }

    /// The interpreters that evaluate modulefiles.
    pub fn languages(&self) -> &Languages {
        &self.context.languages
    }

    /// The user who runs the command.
    pub fn user(&self) -> &User {
        &self.context.user
    }

    /// Says which modules count as loaded for a file that is only being described.
    pub fn set_loaded(&self, modules: Vec<Rc<Loaded>>) {
        self.view.set_loaded(modules);
    }

    /// Keeps a warning for the end of the command, unless the same one is already kept.
    pub fn warn(&self, warning: Diagnostic) {
        self.warnings.borrow_mut().add(warning);
    }

    /// Hands over the warnings that have been kept so far.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.warnings.take().in_order
    }
}

impl Universe for Catalog {
    fn order(&self) -> VersionOrder {
        self.settings().dialect.order
    }

    fn meaning(&self, request: &Request) -> Result<Rc<Meaning>> {
        self.view.meaning(request, || self.look_up(request))
    }

    fn is_modulefile(&self, file: &ModuleFile) -> bool {
        self.counts_as_module(file)
    }

    fn manifest(&self, file: &ModuleFile) -> Option<Rc<Manifest>> {
        self.languages().manifest(file)
    }
}
