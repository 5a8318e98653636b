//! Turns a file into calls on a host. Nothing above this module asks which language a file is in.

mod yaml;

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::Path;
use std::rc::Rc;

use foldhash::HashMap;

use crate::diagnostic::Result;
use crate::modulefile::{Host, Manifest, ModuleFile, Rule};

/// The endings of modulefiles' names. Side by side, the earlier wins.
pub const EXTENSIONS: [&str; 2] = [".yaml", ".yml"];

#[derive(Default)]
pub struct Languages {
    /// The solver and the executor both read a YAML file; it is parsed once.
    documents: RefCell<HashMap<OsString, Result<Rc<yaml::Document>>>>,
}

impl Languages {
    fn document(&self, file: &ModuleFile) -> Result<Rc<yaml::Document>> {
        if let Some(known) = self.documents.borrow().get(file.path.as_os_str()) {
            return known.clone();
        }
        let document = yaml::Document::read(file).map(Rc::new);
        self.documents.borrow_mut().insert(file.path.clone().into(), document.clone());
        document
    }

    /// `None` also for a file that cannot be read: evaluating it will say why.
    pub fn manifest(&self, file: &ModuleFile) -> Option<Rc<Manifest>> {
        self.document(file).ok().map(|document| document.manifest.clone())
    }

    pub fn evaluate(&self, file: &ModuleFile, host: &mut dyn Host) -> Result<()> {
        self.document(file)?.evaluate(file, host)
    }

    /// Reads a `.modulerc` file that stands in `folder`, a path under a MODULEPATH entry.
    pub fn rules(&self, path: &Path, source: &[u8], folder: &str) -> Result<Vec<Rule>> {
        yaml::rules(path, source, folder)
    }
}
