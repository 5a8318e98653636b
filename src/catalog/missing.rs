//! Works out what the user may have meant by a request that nothing answers.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::error::{Advice, NotFound};
use super::rank::Ranking;
use super::{Catalog, without_extension};
use crate::diagnostic::{Diagnostic, nearest};
use crate::lang::is_modulefile;
use crate::name::{Request, top_directory};

const VERSIONS_SHOWN: usize = 8;
const NAMES_SHOWN: usize = 5;
/// A shorter word is a part of too many names.
const SHORTEST_PART: usize = 3;

impl Catalog {
    /// The error for a request that nothing answers. Its cause is a [`NotFound`].
    pub fn missing(&self, typed: &Request) -> Diagnostic {
        let target = self.follow_aliases(typed).unwrap_or_else(|_| typed.clone());
        let is_by_tree = self.settings().dialect.naming.tree_by_tree && !typed.is_path();
        let of_rules = is_by_tree.then(|| self.advice_by_tree(typed)).flatten();
        Diagnostic::from(NotFound {
            request: typed.to_string(),
            alias_of: (target != *typed).then(|| target.to_string()),
            advice: of_rules.unwrap_or_else(|| self.advice(target.path())),
        })
    }

    fn advice(&self, path: &str) -> Advice {
        if path.starts_with('/') {
            return Advice::CheckThePath;
        }
        if self.trees().is_empty() {
            return Advice::EmptyModulepath;
        }
        if let Some(file) = self.file_that_is_no_modulefile(path) {
            return Advice::NoModulefile { file };
        }
        let typed_name = top_directory(path);
        let names = self.first_parts();
        let is_known = names.iter().any(|name| name == typed_name);
        if !is_known && let Some(advice) = self.advice_on_a_slip(path, &names) {
            return advice;
        }
        let rest = &path[typed_name.len()..];
        let similar = if is_known {
            Vec::new()
        } else {
            self.similar_names(typed_name, &names)
        };
        let modules = similar.iter().map(|name| self.corrected(name, rest));
        let mut others: Vec<String> = modules.collect();
        match others.pop() {
            None => self.other_versions(path),
            Some(module) if others.is_empty() => Advice::DidYouMean { module },
            Some(last) => Advice::DidYouMeanOneOf { others, last },
        }
    }

    /// The names that a word is a slip for or a part of, with the likeliest first.
    fn similar_names<'a>(&self, word: &str, names: &'a [String]) -> Vec<&'a str> {
        let word = word.to_lowercase();
        let names = || names.iter().map(String::as_str);
        let closest = nearest(&word, names());
        let distance = closest.map(|name| strsim::osa_distance(&word, &name.to_lowercase()));
        if distance == Some(0) || word.len() < SHORTEST_PART {
            return Vec::from_iter(closest);
        }

        let mut containing: Vec<&str> = names().collect();
        containing.retain(|name| name.to_lowercase().contains(&word));
        containing.sort_by_key(|name| (name.len(), *name));
        containing.dedup();
        // The software that a site has installed most often is the likeliest to be meant.
        containing.sort_by_cached_key(|name| {
            let versions = self.ranked(name, Ranking::HighestFirst);
            Reverse(versions.unwrap_or_default().len())
        });
        let loadable = containing
            .into_iter()
            .filter(|name| self.can_be_loaded(name));
        let mut containing: Vec<&str> = loadable.take(NAMES_SHOWN).collect();

        // A name that differs in several letters is only a last resort.
        let slip = closest.filter(|_| distance == Some(1) || containing.is_empty());
        containing.retain(|name| Some(*name) != slip);
        slip.into_iter()
            .chain(containing)
            .take(NAMES_SHOWN)
            .collect()
    }

    fn can_be_loaded(&self, module: &str) -> bool {
        module
            .parse()
            .is_ok_and(|request| self.available(&request).is_some())
    }

    fn file_that_is_no_modulefile(&self, path: &str) -> Option<PathBuf> {
        self.trees().iter().find_map(|tree| {
            let file = tree.root.join(path);
            (file.is_file() && tree.probe(self, path).is_none()).then_some(file)
        })
    }

    /// For a request that is written as other tools have it, or is for a file outside the trees.
    fn advice_on_a_slip(&self, path: &str, names: &[String]) -> Option<Advice> {
        if without_extension(path) != path && Path::new(path).is_file() {
            let file = path.to_owned();
            return Some(Advice::RelativeFile { file });
        }
        if let Some(home) = self.env().path("HOME")
            && home.join("modulefiles").join(top_directory(path)).is_dir()
        {
            return Some(Advice::UnusedPersonalTree);
        }
        if starts_with_digit(path) && !path.contains(char::is_alphabetic) {
            let version = path.to_owned();
            return Some(Advice::VersionAlone { version });
        }
        let module = names.iter().find_map(|name| with_slash(path, name))?;
        if !self.can_be_loaded(&module) {
            return Some(self.other_versions(&module));
        }
        Some(Advice::DidYouMean { module })
    }

    /// Gives `name`, with the `rest` of the request if the two together name a module.
    fn corrected(&self, name: &str, rest: &str) -> String {
        let full_name = format!("{name}{rest}");
        let files = self.ranked(name, Ranking::HighestFirst).unwrap_or_default();
        let exists = files.iter().any(|file| file.id.full() == full_name);
        if exists { full_name } else { name.to_owned() }
    }

    /// Lists the name's versions, starting with those that are most like the request.
    fn other_versions(&self, path: &str) -> Advice {
        let name = top_directory(path).to_owned();
        let mut files = self
            .ranked(&name, Ranking::HighestFirst)
            .unwrap_or_default();
        files.sort_by_key(|file| Reverse(common_prefix_len(file.id.full(), path)));

        let mut modules = files.iter().filter(|file| is_modulefile(file));
        let shown = modules.by_ref().take(VERSIONS_SHOWN);
        let closest: Vec<_> = shown.map(|file| file.id.to_string()).collect();
        if closest.is_empty() {
            Advice::TrySpider { name }
        } else if modules.next().is_some() {
            Advice::SomeVersions { closest, name }
        } else {
            Advice::AllVersions { versions: closest }
        }
    }
}

/// Turns `NAME-1.2`, `NAME=1.2` and `NAME==1.2` into `NAME/1.2`.
fn with_slash(path: &str, name: &str) -> Option<String> {
    let after_separator = path.strip_prefix(name)?.strip_prefix(['-', '='])?;
    let version = after_separator.trim_start_matches('=');
    starts_with_digit(version).then(|| format!("{name}/{version}"))
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

fn common_prefix_len(one: &str, other: &str) -> usize {
    let pairs = one.bytes().zip(other.bytes());
    pairs.take_while(|(one, other)| one == other).count()
}
