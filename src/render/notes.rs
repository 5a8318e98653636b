//! The reports that are only a remark on what a command has done, or would do.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::ops::collections::{DisableReport, RemoveReport, SaveReport};
use crate::ops::context::Execution;
use crate::ops::index::{BuildReport, ClearReport};
use crate::ops::project::save::ProjectReport;
use crate::shell::ShellCode;

/// A report that is given as notes on stderr.
pub trait Announce {
    /// The notes, for a command that was run in this way.
    fn notes(&self, execution: Execution) -> Vec<String>;
}

/// The first words for what has happened, and the second for what would in a dry run.
fn tense(execution: Execution, real: &'static str, dry: &'static str) -> &'static str {
    if execution == Execution::Real {
        real
    } else {
        dry
    }
}

impl Announce for SaveReport {
    fn notes(&self, execution: Execution) -> Vec<String> {
        let are = tense(execution, "are", "would be");
        let mut note = format!("the loaded modules {are} saved as {}", self.name);
        if self.replaces {
            note.push_str(", in place of the earlier ones");
        }
        vec![note]
    }
}

impl Announce for ProjectReport {
    fn notes(&self, execution: Execution) -> Vec<String> {
        let are = tense(execution, "are", "would be");
        let mut note = format!(
            "the modules that you asked for {are} saved in {}",
            self.file
        );
        let lists = [
            ("removed", &self.removed),
            ("added", &self.added),
            ("left out, as the site's defaults", &self.left_out),
        ];
        for (heading, items) in lists.iter().filter(|(_, items)| !items.is_empty()) {
            note.push_str(&format!("\n  {heading}: {}", items.join(", ")));
        }
        if let Some(kept) = &self.kept_as {
            let is = tense(execution, "is", "would be");
            note.push_str(&format!("\n  the earlier file {is} kept as {kept}"));
        }
        vec![note]
    }
}

impl Announce for DisableReport {
    fn notes(&self, execution: Execution) -> Vec<String> {
        let is = tense(execution, "is", "would be");
        let mut notes = Vec::new();
        for path in &self.kept_as {
            notes.push(format!(
                "{} {is} disabled, and kept as {}",
                self.name,
                path.display()
            ));
        }
        notes
    }
}

impl Announce for RemoveReport {
    fn notes(&self, execution: Execution) -> Vec<String> {
        let is = tense(execution, "is", "would be");
        vec![format!("{} {is} deleted", self.name)]
    }
}

impl Announce for BuildReport {
    fn notes(&self, execution: Execution) -> Vec<String> {
        let indexed = tense(execution, "indexed", "that would be indexed");
        vec![format!(
            "modules {indexed}: {}; trees: {}",
            self.modules, self.trees
        )]
    }
}

impl Announce for ClearReport {
    fn notes(&self, execution: Execution) -> Vec<String> {
        let removed = tense(execution, "removed", "that would be removed");
        vec![format!("indexes {removed}: {}", self.indexes)]
    }
}

/// How to load a module that `new` has written. `tree_to_use` is not on MODULEPATH yet.
pub fn how_to_load(module: &str, tree_to_use: Option<&Path>) -> Vec<String> {
    let Some(tree) = tree_to_use else {
        return vec![format!("to load it: module load {module}")];
    };
    let mut quoted = ShellCode::default();
    quoted.word(tree.as_os_str().as_bytes());
    let tree = String::from_utf8_lossy(quoted.as_bytes());
    vec![
        format!("to load it: module use {tree}; module load {module}"),
        "new shells find it once that `module use` is in your start-up file".to_owned(),
    ]
}
