//! Decides which of the defaults that are given for a directory counts in one tree.

use super::scope::Scope;
use crate::catalog::rules::RuleFile;
use crate::catalog::{Extension, join};
use crate::config::Marker;
use crate::name::below;

impl Scope<'_> {
    /// The full name that is marked as a directory's default. YAML rules beside the versions come
    /// first, then `.version`, and then the first Tcl rule that is read.
    pub fn marked_default(&self, directory: &str) -> Option<String> {
        let catalog = self.catalog;
        let places = self.rules(directory);
        let files = || places.iter().flat_map(|rules| &rules.files);
        let own_path = self.tree.path(directory, Extension::NONE);
        let is_own = |file: &&RuleFile, marker| {
            file.marker == marker && file.path.parent() == Some(&own_path)
        };
        let of_version_file = || {
            let file = files().find(|file| is_own(file, Marker::VersionFile))?;
            file.defaults_of(directory).next().cloned()
        };
        let first_of_tcl = || {
            let in_tcl = files().filter(|file| file.is_tcl());
            let targets = in_tcl.flat_map(|file| file.defaults_of(directory));
            targets.last().cloned()
        };
        // Rules in the other languages are passed over if they name no version that exists.
        let of_other_languages = || {
            let others = files().filter(|file| !file.is_tcl());
            catalog.existing_default(others, directory)
        };
        let of_link = || {
            let listing = self.tree.directory(directory).listing.get()?.clone()?;
            Some(join(directory, listing.default_link.as_ref()?))
        };
        let own_yaml = files().filter(|file| is_own(file, Marker::YamlRules));
        catalog
            .existing_default(own_yaml, directory)
            .or_else(of_version_file)
            .or_else(first_of_tcl)
            .or_else(of_other_languages)
            .or_else(of_link)
            .filter(|target| below(target, directory).is_some_and(|part| part != "default"))
    }
}
