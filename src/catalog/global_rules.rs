//! The site's and the user's files of rules, which stand outside any tree.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::directory::marker_of;
use super::{Catalog, Rules};
use crate::config::Marker;
use crate::env::Value;

impl Catalog {
    /// The site's and the user's rules, which stand outside any tree.
    pub fn global_rules(&self) -> Rc<Rules> {
        let read = || {
            if self.settings().dialect.naming.global_rules_act {
                return Rc::new(self.read_acting_rules().0);
            }
            self.read_global_rules(&self.settings().rule_files)
        };
        let configured = || self.cache.global_rules.get_or_init(read).clone();
        self.view.changed_rules().unwrap_or_else(configured)
    }

    fn read_global_rules(&self, places: &[PathBuf]) -> Rc<Rules> {
        let mut rules = Rules::default();
        for file in places.iter().flat_map(|place| files_at(place)) {
            rules.read(self, file, Marker::TclRules, None, "");
        }
        Rc::new(rules)
    }

    /// Follows the variables that name the site's files of rules, which a module may change. Returns
    /// true if the rules are now others than they were.
    pub fn follow_rule_variables(&self, variable: &dyn Fn(&str) -> Option<Value>) -> bool {
        let names = self.settings().dialect.rule_variables;
        let changed = |name: &&&str| variable(name).as_ref() != self.env().get(name);
        let list = names
            .iter()
            .find(changed)
            .map(|name| variable(name).unwrap_or_default());
        self.view.set_rule_list(list, |list| {
            let home = self.env().path("HOME");
            let mut places = self.settings().rule_files.clone();
            places.retain(|file| file.parent() == home && is_rule_file_name(file));
            places.extend(std::env::split_paths(list.as_path()));
            self.read_global_rules(&places)
        })
    }
}

/// The files that a configured path stands for: itself, or the files in it if it is a directory.
pub(super) fn files_at(path: &Path) -> Vec<PathBuf> {
    // A path such as ~/.modulerc is never a directory, and is not worth a call to find that out.
    if is_rule_file_name(path) {
        return vec![path.to_owned()];
    }
    let mut files = match fs::read_dir(path) {
        Ok(entries) => {
            let paths = entries.flatten().map(|entry| entry.path());
            paths.filter(|path| path.is_file()).collect()
        }
        Err(_) => vec![path.to_owned()],
    };
    let is_backup = |file: &Path| file.as_os_str().as_bytes().ends_with(b"~");
    files.retain(|file| !is_backup(file));
    files.sort();
    files
}

fn is_rule_file_name(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str());
    name.and_then(marker_of).is_some()
}
