//! What the markers in one directory of a tree say: its rules, its default, and where names end.
//!
//! A marker is a `.modulerc` or `.version` file, or a link called `default`.

use std::rc::Rc;

use super::directory::RULE_FILES;
use super::rules::Rules;
use super::tree::Directory;
use super::{Catalog, Tree};
use crate::config::Marker;
use crate::name::ModuleId;

impl Directory {
    /// False if what is already known rules the marker out, which saves looking for it.
    fn may_have(&self, marker: Marker) -> bool {
        match self.listing.get() {
            Some(Some(listing)) => listing.markers.contains(&marker),
            Some(None) => false,
            None => self.exists.get() != Some(&false),
        }
    }
}

impl Tree {
    /// The rules that stand in a directory.
    ///
    /// `.version` only gives a default, and a default matters only once the directory has been
    /// listed. So until then that file is looked for only if someone has said that it is needed.
    pub fn rules(&self, catalog: &Catalog, name: &str) -> Rc<Rules> {
        let directory = self.directory(name);
        let rules = directory.rules.get_or_init(|| {
            let wanted = |marker| marker != Marker::VersionFile && directory.may_have(marker);
            self.add_rules(Rules::default(), catalog, name, &wanted)
        });
        let is_needed = directory.listing.get().is_some() || directory.needs_version_file.get();
        if !is_needed || !directory.may_have(Marker::VersionFile) {
            return rules.clone();
        }
        let all_rules = directory.rules_with_version_file.get_or_init(|| {
            let wanted = |marker| marker == Marker::VersionFile;
            self.add_rules(Rules::clone(rules), catalog, name, &wanted)
        });
        all_rules.clone()
    }

    fn add_rules(
        &self,
        mut rules: Rules,
        catalog: &Catalog,
        directory: &str,
        wanted: &dyn Fn(Marker) -> bool,
    ) -> Rc<Rules> {
        // Lmod reads no Tcl rules beside Lua ones, and so a Lua tree never needs Tcl.
        let lua_excludes_tcl = catalog.settings().dialect.tcl_like_lmod;
        for (file_name, marker) in RULE_FILES {
            if lua_excludes_tcl && rules.file(Marker::LuaRules).is_some() {
                break;
            }
            if wanted(marker) {
                let path = self.path_in(directory, file_name);
                rules.read(catalog, path, marker, Some(&self.root), directory);
            }
        }
        Rc::new(rules)
    }

    /// The full name that a directory's strongest marker gives as its default.
    pub fn default_of(&self, catalog: &Catalog, directory: &str) -> Option<String> {
        let listing = self.listing(catalog, directory)?;
        let rules = self.rules(catalog, directory);
        let given_by = |marker: &Marker| {
            if *marker == Marker::Link {
                let version = listing.default_link.as_ref()?;
                return Some(format!("{directory}/{version}"));
            }
            rules.file(*marker)?.defaults_of(directory).next().cloned()
        };
        let strongest_first = &catalog.settings().dialect.markers;
        strongest_first.iter().find_map(given_by)
    }

    /// Splits a full name into a name and a version. The version is the last part, unless a
    /// directory higher up has a marker. Then the version is all that lies below that directory.
    pub fn identify(&self, catalog: &Catalog, full_name: &str) -> ModuleId {
        let (parent, _) = full_name.rsplit_once('/').unwrap_or_default();
        for (slash, _) in parent.match_indices('/') {
            if self.ends_a_name(catalog, &parent[..slash]) {
                return ModuleId::split_at(full_name, slash);
            }
        }
        ModuleId::from_full(full_name)
    }

    fn ends_a_name(&self, catalog: &Catalog, directory: &str) -> bool {
        if catalog.settings().dialect.categories_load {
            return false;
        }
        if catalog.name_depth(self) == Some(directory.split('/').count()) {
            return true;
        }
        let Some(listing) = self.listing(catalog, directory) else {
            return false;
        };
        // A YAML file of rules counts only if it gives a default.
        listing.markers.iter().any(|marker| {
            *marker != Marker::YamlRules || self.default_of(catalog, directory).is_some()
        })
    }
}
