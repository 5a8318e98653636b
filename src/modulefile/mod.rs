//! The contract between the languages and the engine.
//!
//! A language turns a file into calls on a [`Host`]. The host may load other modules before a call
//! returns, so the next line of the file sees what they set.

mod directive;
mod effects;
mod file;
mod rule;

use std::rc::Rc;

use crate::diagnostic::Result;
use crate::env::{Environment, Value};
use crate::name::{Fit, ModuleId, Request, VersionOrder};
pub use directive::{Bond, Container, ContainerGpu, Directive, Moment, Needs};
pub use effects::{Access, Effect, Effects, Evaluation};
pub use file::{ModuleFile, read_source, read_with};
pub use rule::{Audience, Hiding, Rule, Subject, Verdict};

/// Why a file is being evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Load,
    /// The ledger undoes the load; this is for the file's own unload code.
    Unload,
    Show,
    Help,
    Whatis,
    Spider,
    CheckSyntax,
}

impl Mode {
    pub fn acts(self) -> bool {
        matches!(self, Mode::Load | Mode::Unload)
    }
}

pub trait Host {
    fn mode(&self) -> Mode;

    fn perform(&mut self, directive: Directive) -> Result<()>;

    /// A variable as it stands at this point of the command.
    fn variable(&mut self, name: &str) -> Option<Value>;

    fn environment(&self) -> Environment;

    fn is_folder(&self, path: &Value) -> bool {
        path.as_path().is_dir()
    }

    /// The file's changes are in the environment already, and it is run only to learn what they were.
    fn is_reconstructing(&self) -> bool {
        false
    }

    /// The request that led to this file.
    fn asked(&self) -> Option<Request>;

    /// The loaded module that answers a request.
    fn loaded(&mut self, request: &Request) -> Option<ModuleId>;

    fn all_loaded(&self) -> Vec<ModuleFile>;

    /// The modules whose files are being evaluated, the innermost last.
    fn loading(&self) -> Vec<ModuleId>;

    /// The module that a request would load.
    fn available(&self, request: &Request) -> Option<ModuleId>;

    /// The file of the same name that this one hides, in a later tree.
    fn shadowed(&self, file: &ModuleFile) -> Option<Rc<ModuleFile>>;
}

/// A need for any one of some modules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    pub any_of: Rc<[Request]>,
    pub line: Option<u32>,
}

impl From<Request> for Requirement {
    fn from(request: Request) -> Self {
        Requirement {
            any_of: Rc::new([request]),
            line: None,
        }
    }
}

impl std::fmt::Display for Requirement {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(
            &self
                .any_of
                .iter()
                .map(Request::text)
                .collect::<Vec<_>>()
                .join(" | "),
        )
    }
}

/// What a file declares, and so what can be known of it without running it. Scripts have none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    pub depends: Vec<Requirement>,
    /// The module cannot stand beside any of these.
    pub conflicts: Vec<Requirement>,
    pub families: Vec<String>,
    pub changes_modulepath: bool,
}

/// What a request means on the present MODULEPATH.
#[derive(Debug)]
pub struct Meaning {
    /// With aliases followed.
    pub request: Request,
    /// The best first. Only the best has been read, so others may not be modulefiles at all.
    pub files: Vec<Rc<ModuleFile>>,
    /// The fit, short of `Sure`, with which a module also answers the request.
    pub loose_fit: Option<Fit>,
    pub order: VersionOrder,
}

impl Meaning {
    pub fn accepts(&self, id: &ModuleId) -> bool {
        let fit = self.request.fit(id, self.order);
        fit == Fit::Sure || Some(fit) == self.loose_fit
    }

    pub fn best(&self) -> Option<&Rc<ModuleFile>> {
        self.files.first()
    }
}
