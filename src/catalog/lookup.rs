//! From a request to its files: aliases, then the exact name, then a folder, then a leading part.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::folder::without_extension;
use super::rank::Ranking;
use super::rules::virtual_files;
use super::{Catalog, Tree};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::{EXTENSIONS, is_modulefile};
use crate::modulefile::{Hiding, Meaning, ModuleFile, Rule, read_source};
use crate::name::{Fit, ModuleId, Request, below};
use crate::solve::Universe;

impl Catalog {
    pub(super) fn look_up(&self, typed: &Request) -> Result<Meaning> {
        self.global_rules();
        self.reader.expect(
            typed.path(),
            self.trees().iter().map(|tree| tree.root.clone()),
        );
        let request = self.follow_aliases(typed)?;
        let order = self.order();
        let exactly = |file: Rc<ModuleFile>| {
            Ok(Meaning {
                request: Request::exactly(&file.id),
                files: vec![file],
                loose_fit: None,
                order,
            })
        };
        let path = request.path();
        if path.starts_with('/') {
            return by_path(path).map_or(
                Ok(Meaning {
                    request,
                    files: Vec::new(),
                    loose_fit: None,
                    order,
                }),
                exactly,
            );
        }
        let (parent, last) = path.rsplit_once('/').unwrap_or(("", path));
        let is_default = last == "default" && !parent.is_empty();
        let literal = (request.text() != path)
            .then(|| self.exact(request.text()))
            .flatten();
        if let Some(file) = literal.or_else(|| {
            (!request.has_range() && !is_default)
                .then(|| self.exact(path))
                .flatten()
        }) {
            return exactly(file);
        }

        let mut meaning = Meaning {
            request: request.clone(),
            files: Vec::new(),
            loose_fit: None,
            order,
        };
        let is_virtual = || {
            !virtual_files(&self.rules_about(path), |name| below(name, path).is_some()).is_empty()
        };
        if request.has_range()
            || self.trees().iter().any(|tree| tree.has_folder(path))
            || is_virtual()
        {
            meaning.loose_fit = self
                .settings
                .dialect
                .categories_load
                .then_some(Fit::Category);
            meaning.files = self.ranked(path, Ranking::DefaultFirst)?;
        } else if !parent.is_empty() {
            meaning.loose_fit = self.settings.dialect.leading_parts.then_some(Fit::Leading);
            meaning.files = self.ranked(
                parent,
                if last == "latest" {
                    Ranking::HighestFirst
                } else {
                    Ranking::DefaultFirst
                },
            )?;
            if is_default || last == "latest" {
                let Some(best) = meaning.files.iter().find(|file| is_modulefile(file)) else {
                    return Ok(Meaning {
                        files: Vec::new(),
                        ..meaning
                    });
                };
                return exactly(best.clone());
            }
        }
        let files = std::mem::take(&mut meaning.files);
        meaning.files = files
            .into_iter()
            .filter(|file| meaning.accepts(&file.id))
            .skip_while(|file| !is_modulefile(file))
            .collect();
        match without_extension(path) {
            bare if meaning.files.is_empty() && bare != path => {
                self.exact(bare).map_or(Ok(meaning), exactly)
            }
            _ => Ok(meaning),
        }
    }

    /// The first tree's file of this name, unless an earlier tree has a folder of it.
    pub(super) fn exact(&self, full: &str) -> Option<Rc<ModuleFile>> {
        let trees = self.trees_with(full);
        let file = match trees
            .iter()
            .enumerate()
            .find_map(|(index, tree)| Some((index, tree.probe(self, full)?)))
        {
            Some((index, file)) => {
                (!trees[..index].iter().any(|tree| tree.has_folder(full))).then_some(file)
            }
            None => virtual_files(&self.rules_about(full), |name| name == full)
                .into_iter()
                .next(),
        };
        file.filter(|file| self.hiding_by_rule(file) != Some(Hiding::Hard))
    }

    pub fn available(&self, request: &Request) -> Option<ModuleId> {
        Some(self.meaning(request).ok()?.best()?.id.clone())
    }

    /// The file of the same name in a tree after this file's own.
    pub fn shadowed(&self, file: &ModuleFile) -> Option<Rc<ModuleFile>> {
        let trees = self.trees();
        let later = trees
            .iter()
            .skip_while(|tree| !tree.holds(&file.id, &file.path))
            .skip(1);
        later
            .into_iter()
            .find_map(|tree| tree.probe(self, file.id.full()))
    }

    /// The root of the innermost tree on MODULEPATH that a file lies in.
    pub fn tree_holding(&self, file: &Path) -> Option<PathBuf> {
        self.trees()
            .iter()
            .map(|tree| tree.root.clone())
            .filter(|root| file.starts_with(root))
            .max()
    }

    /// With many trees, one look for the name's folder saves several for files in it.
    pub(super) fn trees_with(&self, full: &str) -> Vec<Rc<Tree>> {
        let trees = self.trees();
        let first = full
            .split_once('/')
            .map(|(first, _)| first)
            .filter(|_| trees.len() > 1);
        trees
            .iter()
            .filter(|tree| first.is_none_or(|first| tree.has_folder(first)))
            .cloned()
            .collect()
    }

    pub(super) fn follow_aliases(&self, typed: &Request) -> Result<Request> {
        let mut trail = vec![typed.clone()];
        loop {
            let last = &trail[trail.len() - 1];
            let mut sources = self.rules_about(last.path());
            if self.widened.get() {
                sources.extend(self.rules_of_every_name());
            }
            let alias = sources
                .iter()
                .flat_map(|rules| rules.iter())
                .find_map(|(path, rule)| match rule {
                    Rule::Alias { name, target, line }
                        if name == last.path() && !last.has_range() =>
                    {
                        Some((path, target, line))
                    }
                    _ => None,
                });
            let Some((path, target, line)) = alias else {
                return Ok(last.clone());
            };
            let is_cycle = trail.contains(target);
            trail.push(target.clone());
            if is_cycle {
                let trail: Vec<_> = trail.iter().map(Request::text).collect();
                return Err(Diagnostic::fault(format!(
                    "aliases form a cycle: {}",
                    trail.join(" -> ")
                ))
                .at(path, *line));
            }
        }
    }

    /// An alias may be given in another name's folder. That is too much to read for every load, so it is
    /// done only for a name that is otherwise missing. True if there is now more to find.
    pub fn widen(&self) -> bool {
        let is_alias = |(_, rule): (_, &Rule)| matches!(rule, Rule::Alias { .. });
        let is_news = !self.widened.replace(true)
            && self
                .rules_of_every_name()
                .iter()
                .any(|r| r.iter().any(is_alias));
        if is_news {
            self.meanings.take();
        }
        is_news
    }

    /// The meaning of a request that must be found if it can be.
    pub fn meaning_anywhere(&self, request: &Request) -> Result<Rc<Meaning>> {
        match self.meaning(request)? {
            meaning if meaning.best().is_none() && self.widen() => self.meaning(request),
            meaning => Ok(meaning),
        }
    }

    pub fn best(&self, request: &Request) -> Result<Rc<ModuleFile>> {
        self.meaning_anywhere(request)?
            .best()
            .cloned()
            .ok_or_else(|| self.missing(request))
    }

    /// The visible names, as far as the first slash.
    pub fn first_parts(&self) -> Vec<String> {
        let mut names = Vec::new();
        for tree in self.trees().iter() {
            let Some(root) = tree.contents(self, "") else {
                continue;
            };
            names.extend(
                root.folders
                    .iter()
                    .chain(root.files.iter().map(|(stem, _)| stem))
                    .cloned(),
            );
            names.extend(
                tree.rules(self, "")
                    .iter()
                    .filter_map(|(_, rule)| match rule {
                        Rule::Alias { name, .. } => name.split('/').next().map(String::from),
                        _ => None,
                    }),
            );
        }
        names.retain(|name| !name.starts_with('.'));
        names
    }
}

/// A file named by its own path. That is a script's name too, as in Environment Modules; a YAML file is
/// named as it would be in a tree, since `${name}` and `${version}` come from that.
fn by_path(path: &str) -> Option<Rc<ModuleFile>> {
    let full = without_extension(path);
    let open = |file: String| {
        let mut parts = full.rmatch_indices('/').map(|(at, _)| &full[at + 1..]);
        let last = parts.next()?;
        let id = match file.ends_with(".yaml") || file.ends_with(".yml") {
            true if last.starts_with(|first: char| first.is_ascii_digit()) => {
                ModuleId::from_full(parts.next()?)
            }
            true => ModuleId::from_full(last),
            false => ModuleId::new(full, full.len())?,
        };
        let source = read_source(file.as_ref()).ok()?;
        Some(ModuleFile::already_read(id, file.into(), Ok(source))).filter(is_modulefile)
    };
    [path.to_owned()]
        .into_iter()
        .chain(EXTENSIONS.map(|extension| format!("{full}{extension}")))
        .find_map(open)
        .map(Rc::new)
}
