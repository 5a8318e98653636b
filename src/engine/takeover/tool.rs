//! What the engine must know about an older tool in order to take over a shell from it.

use std::path::Path;

use crate::catalog::Catalog;
use crate::collection::{Collection, TrialCopy};
use crate::diagnostic::Result;
use crate::env::{Environment, Value};
use crate::modulefile::Properties;
use crate::name::{ModuleId, Request, Variants};
use crate::state::{Loaded, State};

/// A module tool that may have changed the shell before rmod did, and the state that it keeps.
pub trait OlderTool {
    /// What the tool's own variables say of its part in the shell.
    fn presence(&self, _env: &Environment) -> Presence {
        Presence::Absent
    }

    /// The modules that the tool has a record of, beyond their names in LOADEDMODULES.
    fn records(&self, catalog: &Catalog) -> Vec<ToolRecord>;

    /// MODULEPATH before any `use` or any module changed it, if the tool kept that.
    fn site_modulepath(&self, _catalog: &Catalog) -> Option<Value> {
        None
    }

    /// The value that a variable had before its last `pushes` calls of `pushenv`, if it had one.
    fn value_before(&self, catalog: &Catalog, variable: &str, pushes: usize) -> Option<Value>;

    /// The priority with which an entry was put into a list variable, if it had one.
    fn priority(&self, _env: &Environment, _variable: &str, _entry: &[u8]) -> Option<i32> {
        None
    }

    /// How many times an entry was put into a list variable, counting the user's own copy.
    fn reference_count(&self, env: &Environment, variable: &str, entry: &[u8]) -> Option<usize>;

    /// The `PREFIX` of the `PREFIX_FAMILY_NAME` variables that the tool sets.
    fn family_prefix(&self) -> &'static str;

    /// Whether a variable holds the tool's own state, which is obsolete once rmod has taken over.
    fn is_bookkeeping(&self, env: &Environment, variable: &str) -> bool;

    /// Whether rmod has written this file, for the tool to read in place of one that it cannot.
    fn is_stand_in(&self, _file: &Path) -> bool {
        false
    }
}

/// The tool that a site may go back to, and whose records rmod keeps up during a trial.
pub trait FormerTool {
    /// The tool's name, for messages.
    fn name(&self) -> &'static str;

    /// The languages that the tool cannot read, for messages.
    fn foreign_languages(&self) -> &'static str;

    /// Whether the tool can run a module's file.
    fn can_read(&self, module: &Loaded) -> bool;

    /// The variables in which the tool would record a shell that has this state and these variables.
    fn variables(
        &self,
        catalog: &Catalog,
        state: &State,
        env: &Environment,
    ) -> Result<Vec<(String, Value)>>;

    /// The collection that the tool would save of a shell with this state, unless it cannot take
    /// the name. `saved` is rmod's own collection of that shell.
    fn collection(
        &self,
        catalog: &Catalog,
        state: &State,
        saved: &Collection,
        name: &str,
    ) -> Option<TrialCopy>;
}

/// The part that an older tool has had in a shell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// It has left no state, or its state matters only for the modules that it has loaded.
    Absent,
    /// It has a state of its own making, which knows nothing of rmod's modules.
    Alone,
    /// rmod has written its state during a trial, and it has not run since.
    Waiting,
    /// It has run since rmod wrote its state.
    TookATurn,
}

/// What an older tool has recorded about one module.
pub struct ToolRecord {
    pub id: ModuleId,
    /// What the user asked for, if the tool kept that.
    pub asked: Option<Request>,
    /// All its variants, if the tool has such things.
    pub variants: Variants,
    /// Another module pulled it in.
    pub automatic: bool,
    /// It is loaded, and is not waiting for MODULEPATH to reach it again.
    pub active: bool,
    pub properties: Properties,
    /// The tags that `--tag` has given it.
    pub tags: Vec<String>,
}
