//! A host that gives a file a mark in place of each variable, and notes whatever else it asks about the shell.

use std::cell::Cell;
use std::rc::Rc;

use crate::author::draft::{IF_FOLDER, VARIABLE};
use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::env::{Environment, Op, Value};
use crate::modulefile::{Directive, Host, Mode, ModuleFile};
use crate::name::{ModuleId, Request};

pub fn mark(name: &str) -> Value {
    format!("{}{name}{}", VARIABLE[0], VARIABLE[1]).into()
}

/// These are set in every shell, and by no module.
const CONSTANT: [&str; 2] = ["HOME", "USER"];

/// What the shell is made out to have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shell {
    Variables,
    VariablesAndModules,
    Nothing,
}

pub struct Probe {
    mode: Mode,
    shell: Shell,
    /// How many directives came before it first read a variable that a module may set.
    pub first_read: Option<usize>,
    /// Those variables.
    pub read: Vec<String>,
    tcl_packages: Value,
    pub directives: Vec<Directive>,
    pub reads_variables: bool,
    pub asked_about: Vec<Request>,
    /// Something else that it asked, and that YAML cannot.
    pub question: Cell<Option<&'static str>>,
}

impl Probe {
    pub fn run(catalog: &Catalog, file: &ModuleFile, mode: Mode, shell: Shell) -> Result<Self> {
        let (directives, reads_variables, asked_about, question) = Default::default();
        let tcl_packages = catalog.env().get("TCLLIBPATH").cloned().unwrap_or_default();
        let mut probe = Probe {
            mode,
            shell,
            first_read: None,
            read: Vec::new(),
            tcl_packages,
            directives,
            reads_variables,
            asked_about,
            question,
        };
        catalog
            .languages()
            .evaluate(file, &mut probe)
            .map(|()| probe)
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
        if name == "TCLLIBPATH" {
            return Some(self.tcl_packages.clone());
        }
        let own = self
            .directives
            .iter()
            .rev()
            .find_map(|directive| match directive {
                Directive::Edit(key, op) if key.is_variable(name) => Some(op),
                _ => None,
            });
        match own {
            Some(Op::Set(value)) if !value.starts_with(IF_FOLDER.as_bytes()) => {
                return Some(value.clone());
            }
            Some(_) => self
                .question
                .set(Some("it reads a variable that it has changed")),
            None if name == "LOADEDMODULES"
                || name.starts_with("LMOD_FAMILY_")
                    && self
                        .directives
                        .iter()
                        .any(|done| matches!(done, Directive::Family(_))) =>
            {
                self.question
                    .set(Some("it reads what rmod sets while it loads"))
            }
            None => self.reads_variables = true,
        }
        if CONSTANT.contains(&name) {
            return Some(mark(name));
        }
        self.first_read.get_or_insert(self.directives.len());
        self.read
            .extend(Some(name.to_owned()).filter(|name| !self.read.contains(name)));
        (self.shell != Shell::Nothing).then(|| mark(name))
    }

    fn is_folder(&self, _: &Value) -> bool {
        true
    }

    fn environment(&self) -> Environment {
        self.question.set(Some("it looks through the environment"));
        Environment::default()
    }

    fn asked(&self) -> Option<Request> {
        self.question.set(Some("it asks by what name it is loaded"));
        None
    }

    fn loaded(&mut self, request: &Request) -> Option<ModuleId> {
        self.asked_about.push(request.clone());
        (self.shell == Shell::VariablesAndModules).then(|| ModuleId::from_full(request.path()))
    }

    fn all_loaded(&self) -> Vec<ModuleFile> {
        self.question.set(Some("it asks what is loaded"));
        Vec::new()
    }

    fn loading(&self) -> Vec<ModuleId> {
        Vec::new()
    }

    fn available(&self, _: &Request) -> Option<ModuleId> {
        self.question.set(Some("it asks what is available"));
        None
    }

    fn shadowed(&self, _: &ModuleFile) -> Option<Rc<ModuleFile>> {
        None
    }
}
