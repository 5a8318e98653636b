//! Finds the faults in a tree's directories and their files of rules.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::SystemTime;

use super::site::Site;
use super::{Check, Finding, Level, Problem, rule_lines};
use crate::catalog::{self, Catalog, Listing, Tree};
use crate::config::Marker;
use crate::modulefile::Rule;

/// Checks every directory of a tree. Names are looked up on the catalog's present MODULEPATH.
pub fn check(catalog: &Catalog, site: &Site, tree: &Tree) -> Vec<Finding> {
    let mut checker = Checker {
        catalog,
        site,
        tree,
        findings: Vec::new(),
    };
    checker.check_directory("");
    checker.findings
}

/// Whether any user may write to the file or directory.
pub fn is_world_writable(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.mode() & 0o002 != 0)
}

struct Checker<'a> {
    catalog: &'a Catalog,
    site: &'a Site,
    tree: &'a Tree,
    findings: Vec<Finding>,
}

impl Checker<'_> {
    /// Checks a directory, given by its path under the root, and all below it.
    fn check_directory(&mut self, directory: &str) {
        let Some(listing) = self.tree.listing(self.catalog, directory) else {
            return;
        };
        let path = self.tree.root.join(directory);
        let rules = self.tree.rules(self.catalog, directory);
        for file in &rules.files {
            self.check_mode(&file.path);
        }
        self.check_mode(&path);
        if listing.has_dangling_link() {
            self.findings.push(Problem::DanglingLink.at(&path, None));
        }
        self.check_ages(&path, &listing);
        if let Err(fault) = rules.check() {
            self.findings
                .push(Finding::new(Level::Error, Check::Syntax, fault));
        }
        if let Some(version) = &listing.default_link {
            self.check_default_link(&path.join("default"), format!("{directory}/{version}"));
        }
        for (file, rule) in rules.iter() {
            self.check_rule(file, rule);
        }
        for name in &listing.subdirectories {
            // A tree inside this one is checked in its own turn.
            if !self.site.has_tree_at(&path.join(name)) {
                self.check_directory(&catalog::join(directory, name));
            }
        }
    }

    fn check_mode(&mut self, path: &Path) {
        if is_world_writable(path) {
            let problem = Problem::WorldWritable { path: path.into() };
            self.findings.push(problem.at(path, None));
        }
    }

    /// After a conversion in place, someone may go on editing a script that rmod no longer reads.
    fn check_ages(&mut self, directory: &Path, listing: &Listing) {
        for file in &listing.files {
            if file.extension.is_yaml() {
                let yaml = format!("{}{}", file.stem, file.extension.as_str());
                let scripts = [&format!("{}.lua", file.stem), file.stem.as_str()];
                self.check_age(directory, &yaml, &scripts);
            }
        }
        if listing.markers.contains(&Marker::YamlRules) {
            let scripts = [".modulerc.lua", ".modulerc", ".version"];
            self.check_age(directory, ".modulerc.yaml", &scripts);
        }
    }

    fn check_age(&mut self, directory: &Path, yaml: &str, scripts: &[&str]) {
        for script in scripts {
            let script = directory.join(script);
            if script.is_file() && modified(&script) > modified(&directory.join(yaml)) {
                let problem = Problem::NewerThanYaml { yaml: yaml.into() };
                self.findings.push(problem.at(&script, None));
            }
        }
    }

    fn check_default_link(&mut self, link: &Path, target: String) {
        if self.is_missing(&target) {
            self.findings
                .push(Problem::MissingDefault { target }.at(link, None));
        }
    }

    fn check_rule(&mut self, file: &Path, rule: &Rule) {
        let finding = match rule {
            Rule::Default { target, .. } if self.is_missing(target) => {
                let line = rule_lines::line_naming(file, target);
                let target = target.clone();
                Problem::MissingDefault { target }.at(file, line)
            }
            Rule::Alias {
                name, target, line, ..
            } if self.is_missing(target.text()) => {
                let problem = Problem::MissingAliasTarget {
                    alias: name.clone(),
                    target: target.to_string(),
                };
                problem.at(file, *line)
            }
            Rule::Virtual { name, file: own } if !own.exists() => {
                let problem = Problem::MissingVirtualFile {
                    module: name.clone(),
                    file: own.clone(),
                };
                problem.at(file, rule_lines::line_naming(file, name))
            }
            _ => return,
        };
        self.findings.push(finding);
    }

    fn is_missing(&self, module: &str) -> bool {
        let request = module.parse();
        !request.is_ok_and(|request| self.catalog.best(&request).is_ok())
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
