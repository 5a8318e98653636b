//! Finds the faults in a tree's directories and their files of rules.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::SystemTime;

use super::site::Site;
use super::{Check, Finding, Level, Problem, rule_lines};
use crate::catalog::{self, Catalog, Listing, Tree};
use crate::config::Marker;
use crate::modulefile::{Rule, Subject};
use crate::name::{Fit, Request};
use crate::solve::Universe;

/// shpc makes this the default on purpose, so that users must name a version.
const NO_DEFAULT: &str = "/please_specify_a_version_number";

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

/// Checks the directories above the trees, both as they are named and as links lead.
pub fn check_parents(site: &Site) -> Vec<Finding> {
    let mut parents = BTreeSet::new();
    for root in site.checked_roots() {
        let Ok(real) = root.canonicalize() else {
            continue;
        };
        let above = root.ancestors().skip(1).chain(real.ancestors().skip(1));
        parents.extend(above.filter_map(|parent| parent.canonicalize().ok()));
    }
    // A directory in a tree is checked with that tree.
    parents.retain(|parent| !site.checked_roots().any(|root| parent.starts_with(root)));
    // With the sticky bit, as on /tmp, nobody can replace what another user owns.
    parents.retain(|parent| {
        parent
            .metadata()
            .is_ok_and(|found| found.mode() & 0o1002 == 0o002)
    });
    let report = |path: &Path| Problem::WritableParent { path: path.into() }.at(path, None);
    parents.iter().map(|path| report(path)).collect()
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
            Rule::Default { target, .. } if target.ends_with(NO_DEFAULT) => return,
            Rule::Judge {
                subject: Subject::Modules(request),
                ..
            } if self.fits_nothing(request) => {
                let subject = request.to_string();
                let line = rule_lines::line_with_word(file, &subject);
                Problem::IdleRule { subject }.at(file, line)
            }
            Rule::Judge {
                subject: Subject::File(own),
                ..
            } if !own.exists() => {
                let subject = own.display().to_string();
                Problem::IdleRule { subject }.at(file, None)
            }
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

    /// A lookup does not find a module that the rule itself hides, so the files are tried too.
    fn fits_nothing(&self, request: &Request) -> bool {
        let mut ids = self.site.modules.iter().map(|module| &module.file.id);
        self.catalog.best(request).is_err()
            && ids.all(|id| request.fit(id, self.catalog.order()) == Fit::No)
    }

    fn is_missing(&self, module: &str) -> bool {
        let request = module.parse();
        !request.is_ok_and(|request| self.catalog.best(&request).is_ok())
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
