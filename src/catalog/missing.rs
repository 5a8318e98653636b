//! Says that nothing answers a request, and what may have been meant.

use std::path::Path;
use std::rc::Rc;

use super::rank::Ranking;
use super::{Catalog, Tree, without_extension};
use crate::diagnostic::{Diagnostic, nearest};
use crate::lang::is_modulefile;
use crate::name::Request;

const VERSIONS_SHOWN: usize = 8;

impl Catalog {
    pub fn missing(&self, typed: &Request) -> Diagnostic {
        let request = self.follow_aliases(typed).unwrap_or_else(|_| typed.clone());
        let mut error = Diagnostic::from(super::NotFound {
            request: typed.to_string(),
            alias_of: (request != *typed).then(|| request.to_string()),
            advice: self.advice(request.path()),
        });
        error.missing = Some(typed.to_string());
        error
    }

    fn advice(&self, path: &str) -> String {
        if path.starts_with('/') {
            return "check the path; the file must be a modulefile that you can read".to_owned();
        }
        if self.trees().is_empty() {
            return "MODULEPATH is empty: add a tree with `module use FOLDER`".to_owned();
        }
        let is_there =
            |tree: &&Rc<Tree>| tree.root.join(path).is_file() && tree.probe(self, path).is_none();
        if let Some(tree) = self.trees().iter().find(is_there) {
            return format!(
                "{} is no modulefile: one in Tcl starts with `#%Module`, and other names end in .yaml or .lua",
                tree.root.join(path).display()
            );
        }
        let (first, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        let names = self.first_parts();
        if let Some(advice) = (!names.iter().any(|name| name == first))
            .then(|| self.slip(path, &names))
            .flatten()
        {
            return advice;
        }
        let folder = nearest(first, names.iter().map(String::as_str)).unwrap_or(first);
        let mut versions = self
            .ranked(folder, Ranking::HighestFirst)
            .unwrap_or_default();
        if folder != first {
            let corrected = format!("{folder}{rest}");
            let exists = versions.iter().any(|file| file.id.full() == corrected);
            return format!("did you mean {}?", if exists { &corrected } else { folder });
        }
        let shared = |full: &str| {
            full.bytes()
                .zip(path.bytes())
                .take_while(|(a, b)| a == b)
                .count()
        };
        versions.sort_by_key(|file| std::cmp::Reverse(shared(file.id.full())));
        let mut others = versions
            .iter()
            .filter(|file| is_modulefile(file))
            .map(|file| file.id.full());
        let closest = others
            .by_ref()
            .take(VERSIONS_SHOWN)
            .collect::<Vec<_>>()
            .join(", ");
        match others.next() {
            _ if closest.is_empty() => {
                format!("`module spider {first}` also looks behind other modules")
            }
            Some(_) => format!("there is {closest}, and more in `module avail {first}`"),
            None => format!("there is {closest}"),
        }
    }

    /// For a request that is written as other tools have it, or is for a file outside the trees.
    fn slip(&self, path: &str, names: &[String]) -> Option<String> {
        let is_version = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
        let with_slash = |name: &String| {
            let version = path
                .strip_prefix(name)?
                .strip_prefix(['-', '='])?
                .trim_start_matches('=');
            is_version(version).then(|| format!("did you mean {name}/{version}?"))
        };
        let is_at_home = || {
            Some(
                self.env
                    .path("HOME")?
                    .join("modulefiles")
                    .join(path.split('/').next()?)
                    .is_dir(),
            )
        };
        Some(match () {
            _ if without_extension(path) != path && Path::new(path).is_file() => {
                format!("for the file, write ./{path}")
            }
            _ if is_at_home() == Some(true) => {
                "it is in a tree that is not in use: module use ~/modulefiles".to_owned()
            }
            _ if is_version(path) && !path.contains(char::is_alphabetic) => {
                format!("write NAME/{path}, as one word")
            }
            _ => return names.iter().find_map(with_slash),
        })
    }
}
