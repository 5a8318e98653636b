//! The versions of a name in order of preference.

use std::cmp::Reverse;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::rules::{Rules, virtual_files};
use super::{Catalog, Tree};
use crate::config::Marker;
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::{Hiding, ModuleFile};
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
    /// default.
    pub(super) fn ranked(&self, folder: &str, ranking: Ranking) -> Result<Vec<Rc<ModuleFile>>> {
        let mut ranked = Vec::new();
        let mut made_up = virtual_files(&self.rules_about(&format!("{folder}/")), |name| {
            below(name, folder).is_some()
        });
        for (position, tree) in self.trees().iter().enumerate() {
            let mut files = std::mem::take(&mut made_up);
            tree.files(self, folder, &mut files);
            tree.rules(self, folder).check()?;
            // Lmod too takes the first tree's when versions have several parts.
            let is_deep = files.iter().any(|file| {
                file.id
                    .version()
                    .is_some_and(|version| version.contains('/'))
            });
            let position = if self.settings.dialect.first_tree_wins || is_deep {
                position
            } else {
                0
            };
            let mut defaults = HashMap::default();
            for file in files {
                let weight = self.weigh(tree, folder, &file, ranking, &mut defaults);
                let is_marked = weight
                    .last()
                    .is_some_and(|(marked, _)| *marked == Marked::Exactly);
                let dialect = &self.settings.dialect;
                let may_be_default =
                    dialect.implicit_defaults || is_marked && dialect.marked_defaults;
                if (may_be_default || ranking == Ranking::HighestFirst)
                    && self.hiding(&file)
                        <= Some(if is_marked {
                            Hiding::Plain
                        } else {
                            Hiding::Soft
                        })
                {
                    ranked.push(((position, Reverse(weight)), file));
                }
            }
            let is_yaml = tree
                .rules(self, folder)
                .files
                .iter()
                .any(|file| file.marker == Marker::YamlRules);
            if let Some(Some(target)) = defaults.get(folder).filter(|_| is_yaml)
                && !ranked.iter().any(|(_, file)| leads(target, file.id.full()))
            {
                let place = tree.root.join(folder).join(".modulerc.yaml");
                self.warn(
                    Diagnostic::fault(format!("the default, {target}, does not exist"))
                        .at(&place, None),
                );
            }
        }
        ranked.sort_by(|a, b| a.0.cmp(&b.0));
        let mut seen = HashSet::default();
        Ok(ranked
            .into_iter()
            .map(|(_, file)| file)
            .filter(|file| seen.insert(file.id.clone()))
            .collect())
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
            inherited = inherited
                .take()
                .filter(|target| below(target, parent).is_some());
            inherited = inherited
                .take()
                .or_else(|| defaults.get(parent).cloned().flatten());
            let marked = match &inherited {
                Some(target) if target == path || below(target, path).is_some() => Marked::Exactly,
                Some(target) if leads(target, path) => Marked::ByLeadingPart,
                None if part == "default" && ranking == Ranking::DefaultFirst => Marked::Exactly,
                _ => Marked::No,
            };
            (marked, self.order().key(part))
        };
        below(full, folder)
            .unwrap_or_default()
            .split('/')
            .map(weigh_part)
            .collect()
    }

    /// A marker in the folder wins over a rule above it in any tree. Rules that stand outside the folder
    /// speak of many trees, so there the first default that exists counts.
    fn default_of(&self, tree: &Tree, folder: &str) -> Option<String> {
        let followed = |target: &String| {
            let request = target
                .parse()
                .ok()
                .and_then(|request| self.follow_aliases(&request).ok());
            request.map_or_else(|| target.clone(), |request| request.path().to_owned())
        };
        let exists = |target: &String| {
            let mut files = Vec::new();
            self.trees()
                .iter()
                .for_each(|tree| tree.files(self, folder, &mut files));
            files.iter().any(|file| leads(target, file.id.full()))
        };
        let given_in = |rules: &Rules| {
            rules
                .files
                .iter()
                .flat_map(|file| file.defaults_of(folder))
                .map(followed)
                .find(exists)
        };
        let own = || {
            let in_folder = tree.default_of(self, folder).as_ref().map(followed);
            let above = || {
                self.rules_about(folder)
                    .into_iter()
                    .filter(|rules| !Rc::ptr_eq(rules, self.global_rules()))
            };
            in_folder.or_else(|| above().find_map(|rules| given_in(&rules)))
        };
        let global = || given_in(self.global_rules());
        if self.settings.dialect.global_defaults_win {
            global().or_else(own)
        } else {
            own().or_else(global)
        }
    }
}
