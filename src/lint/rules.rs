//! Faults in a tree's folders and their files of rules.

use std::rc::Rc;

use super::{Linter, is_open_to_all};
use crate::catalog::Tree;
use crate::config::Marker;
use crate::diagnostic::Diagnostic;
use crate::modulefile::Rule;

impl Linter<'_> {
    pub(super) fn check_folder(&mut self, tree: &Rc<Tree>, folder: &str) {
        let (catalog, path) = (self.catalog, tree.root.join(folder));
        let Some(contents) = tree.contents(catalog, folder) else {
            return;
        };
        let rules = tree.rules(catalog, folder);
        for path in rules
            .files
            .iter()
            .map(|file| &file.path)
            .chain([&path])
            .filter(|path| is_open_to_all(path))
        {
            self.report_writable(path);
        }
        if contents.has_dangling_link {
            self.report(
                false,
                "alias",
                Diagnostic::refused("a symbolic link in this folder leads nowhere").at(&path, None),
            );
        }
        let converted = contents
            .files
            .iter()
            .filter(|(_, ending)| *ending == 0)
            .map(|(stem, _)| stem.as_str());
        for stem in converted.chain(
            contents
                .markers
                .contains(&Marker::YamlRules)
                .then_some(".modulerc"),
        ) {
            let changed = |name: &str| {
                path.join(name)
                    .metadata()
                    .and_then(|found| found.modified())
                    .ok()
            };
            let others = [format!("{stem}.lua"), stem.to_owned()]
                .into_iter()
                .chain((stem == ".modulerc").then(|| ".version".to_owned()));
            for other in others.filter(|other| {
                path.join(other).is_file() && changed(other) > changed(&format!("{stem}.yaml"))
            }) {
                let stale = Diagnostic::refused(format!(
                    "it is newer than {stem}.yaml, which wins over it"
                ));
                self.report(
                    false,
                    "stale",
                    stale
                        .at(&path.join(other), None)
                        .hint("change the YAML too, or remove it".to_owned()),
                );
            }
        }
        if let Err(fault) = rules.check() {
            self.report(true, "syntax", fault);
        }
        let is_missing = |target: &str| {
            target
                .parse()
                .map_or(true, |request| catalog.best(&request).is_err())
        };
        let dangling = |what: String| Diagnostic::refused(format!("{what} does not exist"));
        if let Some(version) = contents
            .default_link
            .as_ref()
            .filter(|version| is_missing(&format!("{folder}/{version}")))
        {
            self.report(
                true,
                "default",
                dangling(format!("the default, {folder}/{version},"))
                    .at(&path.join("default"), None),
            );
        }
        for (file, rule) in rules.iter() {
            let line_of = |word: &str| {
                let text = std::fs::read_to_string(file).ok()?;
                text.lines()
                    .zip(1..)
                    .find(|(line, _)| line.contains(word) && !line.starts_with('#'))
                    .map(|(_, number)| number)
            };
            match rule {
                Rule::Default { target, .. } if is_missing(target) => {
                    let line = line_of(target.rsplit('/').next().unwrap_or(target));
                    self.report(
                        true,
                        "default",
                        dangling(format!("the default, {target},")).at(file, line),
                    );
                }
                Rule::Alias { name, target, line } if is_missing(target.text()) => {
                    self.report(
                        true,
                        "alias",
                        dangling(format!("{target}, of which {name} is an alias,")).at(file, *line),
                    );
                }
                Rule::Virtual { name, file: own } if !own.exists() => {
                    self.report(
                        true,
                        "alias",
                        dangling(format!("{}, the file of {name},", own.display()))
                            .at(file, line_of(name)),
                    );
                }
                _ => {}
            }
        }
        for name in &contents.folders {
            let below = if folder.is_empty() {
                name.clone()
            } else {
                format!("{folder}/{name}")
            };
            if self
                .shelves
                .iter()
                .all(|shelf| shelf.tree.root != tree.root.join(&below))
            {
                self.check_folder(tree, &below);
            }
        }
    }
}
