//! A host that pretends to be a shell. It gives a script a placeholder for each variable, and
//! notes whatever else the script asks about the shell.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::author::Reason;
use crate::author::placeholder::{self, IF_DIRECTORY};
use crate::diagnostic::Result;
use crate::env::{Environment, Op, Value};
use crate::modulefile::{Directive, Effect, Host, Mode, ModuleFile};
use crate::name::{ModuleId, Request};

/// These are set in every shell, and by no module.
const CONSTANT_VARIABLES: [&str; 2] = ["HOME", "USER"];

/// The shell that a probe pretends to be.
#[derive(Clone, PartialEq, Eq)]
pub enum Shell {
    /// Every variable is set, and no module is loaded.
    Usual,
    /// The same, but every module is loaded.
    AllLoaded,
    /// The same as the usual one, but this variable is not set.
    Without(String),
    /// The same as the usual one, but Tcl finds the site's packages by this TCLLIBPATH.
    WithPackages(Value),
}

/// One run of a script, and what it asked for.
pub struct Probe {
    mode: Mode,
    shell: Shell,
    pub directives: Vec<Directive>,
    /// Whether it read any variable that it had not set itself.
    pub reads_variables: bool,
    /// Those of them that a shell may lack.
    pub variables: Vec<String>,
    /// How many directives came before it read the first of those.
    pub first_read: Option<usize>,
    /// The modules of which it asked whether they are loaded.
    pub asked_about: Vec<Request>,
    /// The first thing that it asked, and that YAML cannot ask.
    pub unanswerable: OnceCell<Reason>,
}

impl Probe {
    /// A probe that has seen nothing yet.
    pub fn new(mode: Mode, shell: Shell) -> Self {
        Probe {
            mode,
            shell,
            directives: Vec::new(),
            reads_variables: false,
            variables: Vec::new(),
            first_read: None,
            asked_about: Vec::new(),
            unanswerable: OnceCell::new(),
        }
    }

    fn cannot_answer(&self, reason: Reason) {
        self.unanswerable.get_or_init(|| reason);
    }

    fn last_change_to(&self, name: &str) -> Option<&Op> {
        let mut newest_first = self.directives.iter().rev();
        newest_first.find_map(|directive| match directive {
            Directive::Edit(key, op) if key.is_variable(name) => Some(op),
            _ => None,
        })
    }

    /// Whether rmod changes the variable in the course of this very load.
    fn is_load_state(&self, name: &str) -> bool {
        let is_family = |directive: &Directive| matches!(directive, Directive::Family(_));
        name == "LOADEDMODULES"
            || name.starts_with("LMOD_FAMILY_") && self.directives.iter().any(is_family)
    }

    fn note_read(&mut self, name: &str) {
        self.reads_variables = true;
        if CONSTANT_VARIABLES.contains(&name) || self.variables.iter().any(|known| known == name) {
            return;
        }
        self.first_read.get_or_insert(self.directives.len());
        self.variables.push(name.to_owned());
    }
}

impl Host for Probe {
    fn mode(&self) -> Mode {
        self.mode
    }

    fn perform(&mut self, directive: Directive) -> Result<()> {
        self.directives.push(directive);
        Ok(())
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        match self.last_change_to(name) {
            Some(Op::Set(value)) if !value.starts_with(IF_DIRECTORY.as_bytes()) => {
                return Some(value.clone());
            }
            Some(_) => self.cannot_answer(Reason::ReadsOwnChange),
            None if self.is_load_state(name) => self.cannot_answer(Reason::ReadsLoadState),
            None => self.note_read(name),
        }
        match &self.shell {
            Shell::Without(missing) if missing == name => None,
            Shell::WithPackages(path) if name == "TCLLIBPATH" => Some(path.clone()),
            _ => Some(placeholder::for_variable(name).into()),
        }
    }

    fn is_directory(&self, _: &Value) -> bool {
        true
    }

    fn environment(&self) -> Environment {
        self.cannot_answer(Reason::HadEffect(Effect::ListsEnvironment));
        Environment::default()
    }

    fn asked(&self) -> Option<Request> {
        self.cannot_answer(Reason::AsksRequestedName);
        None
    }

    fn loaded(&mut self, request: &Request) -> Option<ModuleId> {
        self.asked_about.push(request.clone());
        (self.shell == Shell::AllLoaded).then(|| ModuleId::from_full(request.path()))
    }

    fn all_loaded(&self) -> Vec<ModuleFile> {
        self.cannot_answer(Reason::HadEffect(Effect::LoadedModules));
        Vec::new()
    }

    fn loading(&self) -> Vec<ModuleId> {
        Vec::new()
    }

    fn available(&self, _: &Request) -> Option<ModuleId> {
        self.cannot_answer(Reason::HadEffect(Effect::AvailableModules));
        None
    }

    fn shadowed(&self, _: &ModuleFile) -> Option<Rc<ModuleFile>> {
        None
    }
}
