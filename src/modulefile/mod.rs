//! The contract between the languages and the engine.
//!
//! A language turns a file into calls on a [`Host`]. The host may load other modules before a call
//! returns, so the next line of the file sees what they set.

mod directive;
mod effects;
mod error;
mod file;
pub mod inventory;
mod properties;
mod relations;
mod rule;
mod standing;
mod terms;
mod trace;
mod variant;
mod written;

use std::fmt;
use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Environment, Value};
use crate::name::{Fit, ModuleId, Request, VersionOrder};
pub use directive::{Bond, Container, ContainerGpu, ContainerMpi, Directive, Moment, Needs};
pub use effects::{Access, Effect, Effects, Evaluation, PathUse};
pub use file::{ModuleFile, read_source, read_with};
use inventory::Inventory;
pub use properties::Properties;
pub use relations::{Need, Relations};
pub use rule::{AliasKind, Audience, Hiding, Rule, Subject, Verdict};
pub use standing::{Ban, Standing};
pub use terms::{Terms, Urgency};
pub use trace::Trace;
pub use variant::VariantOffer;
pub use written::{Argument, Form, WrittenCall};

/// Why a file is being evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The module is being loaded.
    Load,
    /// The module is being unloaded. The ledger undoes the load, so only the file's own unload code acts.
    Unload,
    /// The user wants to see what a load would do.
    Show,
    /// The user wants the module's help.
    Help,
    /// The user wants the module's description.
    Whatis,
    /// The module is loaded, and a new shell wants its code again.
    Refresh,
    /// The file is read for the index.
    Spider,
    /// The file is run only to see whether it fails.
    CheckSyntax,
    /// The user wants the module's own test to run.
    Test,
}

impl Mode {
    /// Whether the file's directives change the user's shell, and are not just recorded.
    pub fn acts(self) -> bool {
        matches!(self, Mode::Load | Mode::Unload)
    }

    /// Whether the user is looking at this one file, so that its calls are worth reporting.
    pub fn displays(self) -> bool {
        matches!(self, Mode::Show | Mode::Help | Mode::Whatis)
    }
}

/// Whatever a file is evaluated for: it performs the file's directives, and answers its questions.
pub trait Host {
    /// Why the file is being evaluated.
    fn mode(&self) -> Mode;

    /// Does what the file asks. An error stops the file.
    fn perform(&mut self, directive: Directive) -> Result<()>;

    /// Requires a module with options. They matter only to a host that really loads modules.
    fn require(&mut self, requirement: Requirement, bond: Bond, terms: &Terms) -> Result<()> {
        self.perform(terms.directive(requirement, bond))
    }

    /// Unloads a module in order to load `new`. Without `old`, it is the one that is most like `new`.
    fn switch_off(&mut self, old: Option<&Request>, _new: &Request) -> Result<()> {
        old.map_or(Ok(()), |old| self.perform(Directive::Unload(old.clone())))
    }

    /// Reports an error that does not stop the file, but gives the command a failing status.
    fn report_error(&mut self, error: Diagnostic) -> Result<()> {
        self.perform(Directive::Warn(error))
    }

    /// Hears of a script's call as it was written, before it is performed, if the mode displays.
    fn witness(&mut self, _call: WrittenCall) {}

    /// A variable as it stands at this point of the command.
    fn variable(&mut self, name: &str) -> Option<Value>;

    /// All the variables as they stand at this point of the command.
    fn environment(&self) -> Environment;

    /// Whether a directory exists, as YAML's `if_folder` asks.
    fn is_directory(&self, path: &Value) -> bool {
        path.as_path().is_dir()
    }

    /// Whether the file's changes are in the environment already, and it runs only to show what they were.
    fn is_reconstructing(&self) -> bool {
        false
    }

    /// Whether `getenv` and `getvariant` give `$NAME` and `{NAME}`, as in Environment Modules' `show`.
    fn shows_placeholders(&self) -> bool {
        false
    }

    /// The tags of the module whose file this is.
    fn tags(&self, _file: &ModuleFile) -> Vec<String> {
        Vec::new()
    }

    /// The request that led to this file.
    fn asked(&self) -> Option<Request>;

    /// The loaded module that answers a request.
    fn loaded(&mut self, request: &Request) -> Option<ModuleId>;

    /// The loaded modules, in order.
    fn all_loaded(&self) -> Vec<ModuleFile>;

    /// The modules whose files are being evaluated, the innermost last.
    fn loading(&self) -> Vec<ModuleId>;

    /// How many of those there are.
    fn loading_depth(&self) -> usize {
        self.loading().len()
    }

    /// The outermost of those that has this name or full name.
    fn loading_named(&self, name: &str) -> Option<ModuleId> {
        let mut loading = self.loading().into_iter();
        loading.find(|id| id.name() == name || id.full() == name)
    }

    /// The module that a request would load.
    fn available(&self, request: &Request) -> Option<ModuleId>;

    /// The file of the same name, in a later tree, that this one hides.
    fn shadowed(&self, file: &ModuleFile) -> Option<Rc<ModuleFile>>;

    /// What site code may ask about modules, if the host knows of any.
    fn inventory(&self) -> Option<&dyn Inventory> {
        None
    }

    /// Hands over the messages that are waiting for the command's end, so that they are shown now.
    fn take_output(&mut self) -> String {
        String::new()
    }
}

/// A need for any one of some modules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    pub any_of: Rc<[Request]>,
    /// The line of the modulefile that states it.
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

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let texts: Vec<_> = self.any_of.iter().map(Request::spec).collect();
        f.write_str(&texts.join(" | "))
    }
}

/// What a file declares, and so what can be known of it without running it. Scripts have none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    /// The module needs every one of these.
    pub depends: Vec<Requirement>,
    /// The module cannot stand beside any of these.
    pub conflicts: Vec<Requirement>,
    /// The module cannot stand beside another member of any of these families.
    pub families: Vec<String>,
    /// Loading the module may change what other requests mean.
    pub changes_modulepath: bool,
}

/// What a request means on the present MODULEPATH.
#[derive(Debug)]
pub struct Meaning {
    /// The request, with its aliases followed.
    pub request: Request,
    /// The candidates, best first. Only the best has been read, so others may not be modulefiles.
    pub files: Vec<Rc<ModuleFile>>,
    /// A fit, short of `Sure`, with which a module also answers the request.
    pub loose_fit: Option<Fit>,
    /// How versions are compared.
    pub order: VersionOrder,
}

impl Meaning {
    /// Whether a module answers the request.
    pub fn accepts(&self, id: &ModuleId) -> bool {
        let fit = self.request.fit(id, self.order);
        fit == Fit::Sure || Some(fit) == self.loose_fit
    }

    /// The file that the request would load.
    pub fn best(&self) -> Option<&Rc<ModuleFile>> {
        self.files.first()
    }
}
