//! Finds the faults in a tree's directories and their files of rules.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::SystemTime;

use foldhash::HashSet;

use super::rule_lines::RuleLines;
use super::site::Site;
use super::{Check, Finding, Level, Problem};
use crate::catalog::{self, Catalog, Listing};
use crate::config::Marker;
use crate::env::Value;
use crate::modulefile::{Rule, Subject};
use crate::name::{Fit, ModuleId, Request};
use crate::solve::Universe;

/// shpc makes this the default on purpose, so that users must name a version.
const NO_DEFAULT: &str = "/please_specify_a_version_number";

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
    let roots: HashSet<&Path> = site.checked_roots().collect();
    parents.retain(|parent| !parent.ancestors().any(|above| roots.contains(above)));
    // With the sticky bit, as on /tmp, nobody can replace what another user owns.
    parents.retain(|parent| {
        parent
            .metadata()
            .is_ok_and(|found| found.mode() & 0o1002 == 0o002)
    });
    let report = |path: &Path| Problem::WritableParent { path: path.into() }.at(path, None);
    parents.iter().map(|path| report(path)).collect()
}

/// Checks the directories of a site, a tree at a time.
pub struct Checker<'a> {
    catalog: &'a Catalog,
    site: &'a Site,
    /// The names of all the site's modules, sorted. Only a rule that finds no module needs them.
    ids: OnceCell<Vec<&'a ModuleId>>,
    tree: usize,
    /// Where the present tree's rules are looked up. Most trees of a hierarchy have none.
    modulepath: OnceCell<Value>,
    findings: Vec<Finding>,
}

impl<'a> Checker<'a> {
    /// A checker that has found nothing yet.
    pub fn new(catalog: &'a Catalog, site: &'a Site) -> Self {
        Checker {
            catalog,
            site,
            ids: OnceCell::new(),
            tree: 0,
            modulepath: OnceCell::new(),
            findings: Vec::new(),
        }
    }

    /// Checks every directory of a tree. It may leave the catalog with another MODULEPATH.
    pub fn check_tree(&mut self, tree: usize) -> Vec<Finding> {
        self.tree = tree;
        self.modulepath.take();
        self.check_directory("");
        std::mem::take(&mut self.findings)
    }

    /// Checks a directory, given by its path under the root, and all below it.
    fn check_directory(&mut self, directory: &str) {
        let tree = &self.site.trees[self.tree].tree;
        let Some(listing) = tree.listing(self.catalog, directory) else {
            return;
        };
        let path = tree.root.join(directory);
        let rules = tree.rules(self.catalog, directory);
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
        for file in &rules.files {
            let lines = RuleLines::new(&file.path);
            for rule in file.rules.all() {
                self.check_rule(&file.path, &lines, rule);
            }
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

    fn check_rule(&mut self, file: &Path, lines: &RuleLines, rule: &Rule) {
        let finding = match rule {
            Rule::Default { target, .. } if target.ends_with(NO_DEFAULT) => return,
            Rule::Judge {
                subject: Subject::Modules(request),
                ..
            } if self.fits_nothing(request) => {
                let subject = request.to_string();
                let line = lines.with_word(&subject);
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
                let line = lines.naming(target);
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
                problem.at(file, lines.naming(name))
            }
            _ => return,
        };
        self.findings.push(finding);
    }

    /// A lookup does not find a module that the rule itself hides, so the files are tried too.
    fn fits_nothing(&self, request: &Request) -> bool {
        if self.has_answer(request) {
            return false;
        }
        let ids = self.ids.get_or_init(|| {
            let mut ids = Vec::from_iter(self.site.modules.iter().map(|module| &module.file.id));
            ids.sort_unstable_by_key(|id| id.full());
            ids
        });
        let starting_with = |start| {
            let from_start = ids[ids.partition_point(|id| id.full() < start)..].iter();
            from_start.take_while(move |id| id.full().starts_with(start))
        };
        // The text counts as well as the path, because a file may have `@` in its name.
        let mut alike = starting_with(request.path()).chain(starting_with(request.text()));
        alike.all(|id| request.fit(id, self.catalog.order()) == Fit::No)
    }

    fn is_missing(&self, module: &str) -> bool {
        let request = module.parse();
        !request.is_ok_and(|request| self.has_answer(&request))
    }

    fn has_answer(&self, request: &Request) -> bool {
        let widest = || self.site.widest_modulepath(self.tree);
        let modulepath = self.modulepath.get_or_init(widest);
        self.catalog.set_modulepath(Some(modulepath.clone()));
        let meaning = self.catalog.meaning_anywhere(request);
        meaning.is_ok_and(|meaning| meaning.best().is_some())
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
