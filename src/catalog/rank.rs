//! The versions of a name in order of preference.

use std::cmp::Reverse;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::{Catalog, Tree};
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::ModuleFile;
use crate::name::{VersionKey, below, leads};
use crate::solve::Universe;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ranking {
    DefaultFirst,
    HighestFirst,
}

/// How strongly a marker names one part of a version.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Marked {
    No,
    ByLeadingPart,
    Exactly,
}

impl Catalog {
    /// The files below a folder, in all trees. Hidden ones are left out unless they are marked as the
    /// default, and forbidden ones come last.
    pub(super) fn ranked(&self, folder: &str, ranking: Ranking) -> Result<Vec<Rc<ModuleFile>>> {
        let mut ranked = Vec::new();
        for (position, tree) in self.trees().iter().enumerate() {
            let mut files = Vec::new();
            tree.files(self, folder, true, &mut files);
            tree.rules(self, folder).check()?;
            let mut defaults = HashMap::default();
            for file in files {
                let weight = self.weigh(tree, folder, &file, ranking, &mut defaults);
                let is_marked = weight.last().is_some_and(|(marked, _)| *marked == Marked::Exactly);
                if is_marked || !self.is_hidden(&file) {
                    let position = if self.settings.dialect.first_tree_wins { position } else { 0 };
                    ranked.push(((!is_marked && self.forbidden(&file).is_some(), position, Reverse(weight)), file));
                }
            }
            if let Some(Some(target)) = defaults.get(folder) {
                let names = |file: &ModuleFile| leads(target, file.id.full());
                if !ranked.iter().any(|(_, file)| names(file)) && self.exact(target).is_none() {
                    let place = tree.root.join(folder);
                    self.warn(Diagnostic::fault(format!("the default, {target}, does not exist")).at(&place, None));
                }
            }
        }
        ranked.sort_by(|a, b| a.0.cmp(&b.0));
        let mut seen = HashSet::default();
        Ok(ranked.into_iter().map(|(_, file)| file).filter(|file| seen.insert(file.id.clone())).collect())
    }

    /// One weight for each part of the file's name below the folder.
    fn weigh(
        &self,
        tree: &Tree,
        folder: &str,
        file: &ModuleFile,
        ranking: Ranking,
        defaults: &mut HashMap<String, Option<String>>,
    ) -> Vec<(Marked, VersionKey)> {
        let full = file.id.full();
        let mut end = folder.len();
        let mut inherited: Option<String> = None;
        let weigh_part = |part: &str| {
            let (parent, path) = (&full[..end], &full[..end + 1 + part.len()]);
            end = path.len();
            if ranking == Ranking::DefaultFirst && !defaults.contains_key(parent) {
                defaults.insert(parent.to_owned(), self.default_of(tree, parent));
            }
            // A default of several parts marks each of them.
            inherited = inherited.take().filter(|target| below(target, parent).is_some());
            inherited = inherited.take().or_else(|| defaults.get(parent).cloned().flatten());
            let marked = match &inherited {
                Some(target) if target == path || below(target, path).is_some() => Marked::Exactly,
                Some(target) if leads(target, path) => Marked::ByLeadingPart,
                None if part == "default" && ranking == Ranking::DefaultFirst => Marked::Exactly,
                _ => Marked::No,
            };
            (marked, self.order().key(part))
        };
        below(full, folder).unwrap_or_default().split('/').map(weigh_part).collect()
    }

    /// A marker in the folder wins over a rule at the root of any tree.
    fn default_of(&self, tree: &Tree, folder: &str) -> Option<String> {
        let in_root = |tree: &Rc<Tree>| tree.rules(self, "").files.iter().find_map(|file| file.default_of(folder));
        let target = tree.default_of(self, folder).or_else(|| self.trees().iter().find_map(in_root))?;
        let followed = target.parse().ok().and_then(|request| self.follow_aliases(&request).ok());
        Some(followed.map_or(target, |request| request.path().to_owned()))
    }
}
