//! Puts the versions of a name in order of preference.

use std::cmp::Reverse;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::error::Error;
use super::rule_list::About;
use super::rules::virtual_files;
use super::{Catalog, Tree};
use crate::config::Marker;
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::{Hiding, ModuleFile};
use crate::name::{ModuleId, VersionKey, below, leads};
use crate::solve::Universe;

/// Whether a marked default comes before higher versions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ranking {
    DefaultFirst,
    HighestFirst,
}

/// How strongly a default names one part of a version.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Marked {
    No,
    ByLeadingPart,
    Exactly,
}

/// How much one part of a version is preferred. The mark counts before the version does.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Weight {
    marked: Marked,
    version: VersionKey,
}

/// A file's place in the order. The lowest comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The tree's position on MODULEPATH, or 0 where that does not matter.
    tree: usize,
    /// One weight for each part of the file's name below the directory.
    weights: Reverse<Vec<Weight>>,
}

struct Candidate {
    rank: Rank,
    file: Rc<ModuleFile>,
}

impl Catalog {
    /// The files below a directory in all trees, the best first and each name once. Hidden ones
    /// are left out, unless they are marked as the default.
    pub(super) fn ranked(&self, directory: &str, ranking: Ranking) -> Result<Vec<Rc<ModuleFile>>> {
        let rules = self.rules_about(&format!("{directory}/"));
        let mut virtual_modules = virtual_files(&rules, About::Below(directory));
        let virtual_names: HashSet<_> =
            virtual_modules.iter().map(|file| file.id.clone()).collect();

        let mut candidates = Vec::new();
        for (position, tree) in self.trees().iter().enumerate() {
            // Virtual modules count as the first tree's.
            let mut files = std::mem::take(&mut virtual_modules);
            files.append(&mut tree.files_below(self, directory));
            tree.rules(self, directory).check()?;

            let mut ranker = Ranker {
                catalog: self,
                tree,
                directory,
                ranking,
                virtual_names: &virtual_names,
                defaults: HashMap::default(),
            };
            ranker.add_candidates(files, position, &mut candidates);
            ranker.warn_of_missing_default(&candidates);
        }
        candidates.sort_by(|one, other| one.rank.cmp(&other.rank));

        let mut seen = HashSet::default();
        let files = candidates.into_iter().map(|candidate| candidate.file);
        Ok(files.filter(|file| seen.insert(file.id.clone())).collect())
    }
}

/// Ranks the files below one directory of one tree.
struct Ranker<'a> {
    catalog: &'a Catalog,
    tree: &'a Tree,
    directory: &'a str,
    ranking: Ranking,
    virtual_names: &'a HashSet<ModuleId>,
    /// The marked default of each directory that has been asked about.
    defaults: HashMap<String, Option<String>>,
}

impl Ranker<'_> {
    fn add_candidates(
        &mut self,
        files: Vec<Rc<ModuleFile>>,
        position: usize,
        candidates: &mut Vec<Candidate>,
    ) {
        // Lmod, too, takes the first tree's version when versions have several parts.
        let first_tree_wins = self.catalog.settings().dialect.first_tree_wins
            || files.iter().any(|file| has_deep_version(file));
        let tree = if first_tree_wins { position } else { 0 };
        for file in files {
            let weights = self.weigh(file.id.full());
            let marked = weights.last().map_or(Marked::No, |weight| weight.marked);
            if self.may_choose(&file, marked) {
                let tree = if self.is_last_resort(&file, marked) {
                    usize::MAX
                } else {
                    tree
                };
                let weights = Reverse(weights);
                let rank = Rank { tree, weights };
                candidates.push(Candidate { rank, file });
            }
        }
    }

    /// Lmod takes a virtual module that is not marked only if there is no real one.
    fn is_last_resort(&self, file: &ModuleFile, marked: Marked) -> bool {
        self.catalog.settings().dialect.rules_like_lmod
            && self.ranking == Ranking::DefaultFirst
            && marked == Marked::No
            && self.virtual_names.contains(&file.id)
    }

    fn may_choose(&self, file: &ModuleFile, marked: Marked) -> bool {
        let dialect = &self.catalog.settings().dialect;
        let is_marked = marked == Marked::Exactly;
        let may_be_default = dialect.implicit_defaults || (is_marked && dialect.marked_defaults);
        if self.ranking == Ranking::DefaultFirst && !may_be_default {
            return false;
        }
        match self.catalog.hiding(file) {
            None | Some(Hiding::Soft) => true,
            Some(Hiding::Plain) => is_marked,
            Some(Hiding::Hard) => false,
        }
    }

    fn weigh(&mut self, full_name: &str) -> Vec<Weight> {
        let version = below(full_name, self.directory).unwrap_or_default();
        let mut weights = Vec::new();
        let mut parent = self.directory;
        let mut default: Option<String> = None;
        for part in version.split('/') {
            let path = &full_name[..parent.len() + 1 + part.len()];
            // A default such as `a/b/1`, which is given in `a`, goes on to mark `1` in `a/b`.
            let reaches_here = |target: &String| below(target, parent).is_some();
            let own_default = self.default_of(parent);
            default = default.filter(reaches_here).or(own_default);
            weights.push(Weight {
                marked: self.mark(default.as_deref(), path, part),
                version: self.catalog.order().key(part),
            });
            parent = path;
        }
        weights
    }

    /// How strongly `default` marks `path`, whose last part is `part`.
    fn mark(&self, default: Option<&str>, path: &str, part: &str) -> Marked {
        match default {
            Some(target) if target == path || below(target, path).is_some() => Marked::Exactly,
            Some(target) if leads(target, path) => Marked::ByLeadingPart,
            None if part == "default" && self.ranking == Ranking::DefaultFirst => Marked::Exactly,
            _ => Marked::No,
        }
    }

    fn default_of(&mut self, directory: &str) -> Option<String> {
        if self.ranking == Ranking::HighestFirst {
            return None;
        }
        if let Some(known) = self.defaults.get(directory) {
            return known.clone();
        }
        let default = self.catalog.marked_default(self.tree, directory);
        self.defaults.insert(directory.to_owned(), default.clone());
        default
    }

    /// The older tools pass over such a default in silence, so only YAML rules get the warning.
    fn warn_of_missing_default(&self, candidates: &[Candidate]) {
        let Some(Some(target)) = self.defaults.get(self.directory) else {
            return;
        };
        let rules = self.tree.rules(self.catalog, self.directory);
        let Some(yaml_rules) = rules.file(Marker::YamlRules) else {
            return;
        };
        let is_target = |candidate: &Candidate| leads(target, candidate.file.id.full());
        if !candidates.iter().any(is_target) {
            let target = target.clone();
            let warning = Diagnostic::from(Error::MissingDefault { target });
            self.catalog.warn(warning.at(&yaml_rules.path, None));
        }
    }
}

fn has_deep_version(file: &ModuleFile) -> bool {
    let version = file.id.version().unwrap_or_default();
    version.contains('/')
}
