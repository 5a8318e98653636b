//! Runs the site's and the user's rc files before a command, where the dialect lets them act.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::error::Error;
use super::global_rules::files_at;
use super::{Catalog, Recorder, Rules};
use crate::config::Marker;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::is_modulefile;
use crate::modulefile::{Directive, Host};

impl Catalog {
    /// Reads the global rules, and keeps the changes that they ask for. Each file sees what the
    /// earlier ones have set, and the catalog follows a change to MODULEPATH at once.
    pub fn run_global_rules(&self) -> Result<()> {
        if !self.settings().dialect.naming.global_rules_act {
            return Ok(());
        }
        let (rules, mut host) = self.read_acting_rules();
        let outcome = rules.check();
        self.cache.global_rules.get_or_init(|| Rc::new(rules));
        let mut changes = self.pass_on_messages(std::mem::take(&mut host.directives));
        outcome?;
        changes.retain(needs_no_module);
        if !changes.is_empty() {
            self.set_modulepath(host.variable("MODULEPATH"));
            self.set_present_env(host.environment());
            self.hooks.changes_of_rules.replace(changes);
        }
        Ok(())
    }

    /// The changes to the shell that the global rules have asked for.
    pub fn changes_of_global_rules(&self) -> Vec<Directive> {
        self.hooks.changes_of_rules.borrow().clone()
    }

    /// The global rules, and the host that has heard what else their files ask for.
    pub(super) fn read_acting_rules(&self) -> (Rules, Recorder<'_>) {
        let mut host = Recorder::for_site_code(self);
        let mut rules = Rules::default();
        // The strongest file is the last to run.
        let places = self.settings().rule_files.iter().rev();
        for path in places.flat_map(|place| rc_files_at(place)) {
            let Some(file) = self.open_rules(path, "") else {
                continue;
            };
            if !is_modulefile(&file) && file.source().is_ok_and(|text| !text.is_empty()) {
                self.warn(Diagnostic::from(Error::RulesLackMagicLine).at(&file.path, 1));
            }
            rules.evaluate(self, file, Marker::TclRules, None, &mut host);
        }
        rules.files.reverse();
        (rules, host)
    }
}

/// A directory stands for the file `modulerc` in it, or else for all its files.
fn rc_files_at(place: &Path) -> Vec<PathBuf> {
    let mut files = files_at(place);
    let usual = place.join("modulerc");
    if files.contains(&usual) {
        return vec![usual];
    }
    files.reverse();
    files
}

/// An rc file is no module, so it has no use for a description or a conflict.
fn needs_no_module(directive: &Directive) -> bool {
    matches!(
        directive,
        Directive::Edit(..)
            | Directive::Lasting(..)
            | Directive::Require(..)
            | Directive::Try(..)
            | Directive::Unload(_)
            | Directive::Purge { .. }
            | Directive::Code(..)
    )
}
