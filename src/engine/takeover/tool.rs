//! What the engine must know about an older tool in order to take over a shell from it.

use crate::catalog::Catalog;
use crate::env::{Environment, Value};
use crate::name::{ModuleId, Request};

/// A module tool that may have changed the shell before rmod did, and the state that it keeps.
pub trait OlderTool {
    /// The modules that the tool has a record of, beyond their names in LOADEDMODULES.
    fn records(&self, catalog: &Catalog) -> Vec<ToolRecord>;

    /// The value that a variable had before modules set it `times` times, if the tool kept it.
    fn value_before(&self, env: &Environment, variable: &str, times: usize) -> Option<Value>;

    /// How many times an entry was put into a list variable, counting the user's own copy.
    fn reference_count(&self, env: &Environment, variable: &str, entry: &[u8]) -> Option<usize>;

    /// The `PREFIX` of the `PREFIX_FAMILY_NAME` variables that the tool sets.
    fn family_prefix(&self) -> &'static str;

    /// Whether a variable holds the tool's own state, which is obsolete once rmod has taken over.
    fn is_bookkeeping(&self, env: &Environment, variable: &str) -> bool;
}

/// What an older tool has recorded about one module.
pub struct ToolRecord {
    pub id: ModuleId,
    /// What the user asked for, if the tool kept that.
    pub asked: Option<Request>,
    /// Another module pulled it in.
    pub automatic: bool,
    /// It is loaded, and is not waiting for MODULEPATH to reach it again.
    pub active: bool,
}
