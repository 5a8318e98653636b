//! What site code may ask about modules, beyond what a modulefile's own functions tell it.

use std::path::Path;
use std::rc::Rc;

use super::{Hiding, ModuleFile, Properties, Rule};
use crate::name::Request;

/// Answers for Lmod's objects `MT`, `FrameStk` and `MName`.
pub trait Inventory {
    /// The modules in load order, or only the one with the given name.
    fn entries(&self, moment: When, name: Option<&str>) -> Vec<Entry>;

    /// The module whose file is being evaluated at a level. Level 1 is the innermost.
    fn frame(&self, level: usize) -> Option<Entry>;

    /// The file that a request would load.
    fn find(&self, request: &Request) -> Option<Rc<ModuleFile>>;

    /// How well a module is hidden, and who has made it the default.
    fn rating(&self, file: &ModuleFile) -> (Option<Hiding>, Option<DefaultMark>);

    /// The name at the end of a chain of aliases, symbols and marked defaults.
    fn resolved_name(&self, name: &str) -> String;

    /// The symbolic versions that lead to a name.
    fn symbols_of(&self, name: &str) -> Vec<String>;

    /// Takes the rules that a modulefile states. Those of a file that is only described do not count.
    fn declare_rules(&self, _file: &Path, _rules: Vec<Rule>) {}

    /// The properties so far of a file that is only being described, and so has no frame.
    fn described_properties(&self) -> Properties {
        Properties::default()
    }
}

/// A point in a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Start,
    Now,
}

/// A module that is loaded, or on its way in or out.
pub struct Entry {
    pub file: ModuleFile,
    /// The name by which it was asked for.
    pub asked: String,
    pub status: Status,
    /// How many modules stand between it and the user's request.
    pub depth: usize,
    /// How many modules keep it loaded, unless the user has asked for it.
    pub dependents: Option<usize>,
    pub families: Vec<String>,
    pub properties: Properties,
}

/// How far a module is loaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Active,
    /// It waits for a MODULEPATH on which it can be found.
    Inactive,
    /// Its file is being evaluated.
    Pending,
}

/// Where a version is marked as the default.
#[derive(Clone, Copy)]
pub enum DefaultMark {
    /// Beside the modulefiles.
    InTree,
    /// In the site's own file of rules.
    BySite,
    /// In the user's file of rules.
    ByUser,
}
