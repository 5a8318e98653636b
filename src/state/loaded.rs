//! What is remembered about one loaded module, so that later commands need not read its file.

use std::path::PathBuf;

use super::Ties;
use crate::env::Owner;
use crate::modulefile::{Bond, ModuleFile, Properties, Requirement, Standing, Trace};
use crate::name::{Fit, ModuleId, Request, Variants, VersionOrder};

/// A module that has been loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loaded {
    pub id: ModuleId,
    pub file: PathBuf,
    /// The request that found it, which is made again when MODULEPATH changes.
    pub asked: Request,
    /// Every variant that its file declared, with the value that it got.
    pub variants: Variants,
    /// The owner of its steps in the ledger.
    pub owner: Owner,
    /// Another module pulled it in, so it is unloaded when none needs it.
    pub automatic: bool,
    /// Its file has a manifest, which means the same in both dialects.
    pub declared: bool,
    /// Only `--force` unloads it.
    pub sticky: bool,
    /// Its file has to be run again at unload.
    pub has_unload_code: bool,
    /// Its file asked what is loaded, so at unload it may not undo all the loads that it made.
    pub guarded: bool,
    /// Its file read a variable that was unset or another module's, so it may open a tree together
    /// with a module that is loaded later.
    pub watchful: bool,
    /// It is a hidden version that LOADEDMODULES shows without its dot, as it was asked for.
    pub undotted: bool,
    /// The families that it belongs to. A family has one loaded member at a time.
    pub families: Vec<String>,
    /// The modules that it cannot stand beside.
    pub conflicts: Vec<Requirement>,
    /// The modules that it requires.
    pub edges: Vec<Edge>,
    /// The names of the modules whose variables went into its values, and the full name of each
    /// other version of it that loaded it and whose changes it holds, with the innermost first.
    pub reads: Vec<String>,
    /// What its file has labelled it with, apart from being sticky.
    pub properties: Properties,
    /// What the rules made of it when it was loaded.
    pub standing: Standing,
    /// What Lmod would have to know in order to unload it.
    pub traces: Vec<Trace>,
    /// Its optional requirements, its other names and its tags.
    pub ties: Ties,
}

/// A requirement of a loaded module, and the module that met it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub requirement: Requirement,
    pub bond: Bond,
    /// The module that met it, or `None` once the user has been told that it is broken.
    pub target: Option<ModuleId>,
}

impl Loaded {
    /// A module that the user has asked for, and whose file has not yet said anything.
    pub fn new(id: ModuleId, file: PathBuf, asked: Request, owner: Owner) -> Self {
        Loaded {
            id,
            file,
            asked,
            variants: Variants::default(),
            owner,
            automatic: false,
            declared: false,
            sticky: false,
            has_unload_code: false,
            guarded: false,
            watchful: false,
            undotted: false,
            families: Vec::new(),
            conflicts: Vec::new(),
            edges: Vec::new(),
            reads: Vec::new(),
            properties: Properties::default(),
            standing: Standing::default(),
            traces: Vec::new(),
            ties: Ties::default(),
        }
    }

    /// A request that finds this very module: its full name, or the path that it was loaded by.
    pub fn exactly(&self) -> Request {
        if self.asked.is_path() {
            self.asked.clone()
        } else {
            Request::exactly(&self.id).with_variants(self.asked.variants())
        }
    }

    /// Its entry in LOADEDMODULES.
    pub fn listed_name(&self) -> &str {
        if self.undotted {
            self.asked.path()
        } else {
            self.id.full()
        }
    }

    /// The file that it was loaded from, not yet read.
    pub fn modulefile(&self) -> ModuleFile {
        let mut file = ModuleFile::new(self.id.clone(), self.file.clone());
        file.variants = self.variants.clone();
        file
    }

    /// Whether a request means this module, by its name or by what it was asked for as. No tree is
    /// consulted.
    #[inline]
    pub fn answers(&self, request: &Request, order: VersionOrder) -> bool {
        let fits = request.fit(&self.id, order) == Fit::Sure;
        (fits && self.variants.meet(request.variants())) || *request == self.asked
    }
}
