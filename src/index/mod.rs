//! Every module that can be reached, through any branch of a hierarchy, with what it says of itself.

use std::path::PathBuf;
use std::rc::Rc;

use crate::catalog::{Catalog, Recorder, Tree};
use crate::env::{Op, Value};
use crate::modulefile::{Directive, Mode, ModuleFile};
use crate::name::ModuleId;

/// More routes than this to one tree are of no use to a reader.
const ROUTE_LIMIT: usize = 64;

pub struct Survey {
    pub entries: Vec<Entry>,
    trees: Vec<Rc<Tree>>,
    /// The first so many trees are on MODULEPATH now.
    in_reach: usize,
    /// For each tree, the entries that put it on MODULEPATH.
    openers: Vec<Vec<usize>>,
}

pub struct Entry {
    pub file: Rc<ModuleFile>,
    pub whatis: Vec<String>,
    pub help: String,
    pub provides: Vec<String>,
    tree: usize,
}

impl Entry {
    pub fn description(&self) -> &str {
        let titled = self.whatis.iter().find_map(|line| line.strip_prefix("Description:"));
        titled.unwrap_or_default().trim()
    }
}

impl Survey {
    pub fn walk(catalog: &Catalog, with_hidden: bool) -> Self {
        let trees = catalog.trees().to_vec();
        let mut survey =
            Survey { entries: Vec::new(), in_reach: trees.len(), openers: vec![Vec::new(); trees.len()], trees };
        let mut next = 0;
        while let Some(tree) = survey.trees.get(next).cloned() {
            for listed in catalog.within(&tree, || catalog.modules_in(&tree, with_hidden)) {
                let (entry, opened) = read(catalog, listed.file, next);
                for tree in opened.iter().map(|path| catalog.tree(path)) {
                    let known = survey.trees.iter().position(|other| Rc::ptr_eq(other, &tree));
                    if known.is_none() {
                        survey.trees.push(tree);
                        survey.openers.push(Vec::new());
                    }
                    survey.openers[known.unwrap_or(survey.trees.len() - 1)].push(survey.entries.len());
                }
                survey.entries.push(entry);
            }
            next += 1;
        }
        survey
    }

    /// Each list of modules that, loaded in order, puts the entry within reach. An empty one means that it is.
    pub fn routes(&self, entry: &Entry) -> Vec<Vec<&ModuleId>> {
        self.routes_to(entry.tree, &mut Vec::new())
    }

    fn routes_to(&self, tree: usize, visiting: &mut Vec<usize>) -> Vec<Vec<&ModuleId>> {
        if tree < self.in_reach {
            return vec![Vec::new()];
        }
        visiting.push(tree);
        let mut routes = Vec::new();
        for opener in self.openers[tree].iter().map(|&index| &self.entries[index]) {
            if !visiting.contains(&opener.tree) && routes.len() < ROUTE_LIMIT {
                let to_opener = self.routes_to(opener.tree, visiting);
                routes.extend(to_opener.into_iter().map(|route| [route, vec![&opener.file.id]].concat()));
            }
        }
        visiting.pop();
        routes
    }
}

/// Also gives the trees that the file opens.
fn read(catalog: &Catalog, file: Rc<ModuleFile>, tree: usize) -> (Entry, Vec<PathBuf>) {
    let mut recorder = Recorder::new(catalog, Mode::Spider);
    let unread = ModuleFile::new(file.id.clone(), file.path.clone());
    catalog.languages.evaluate(&unread, &mut recorder).unwrap_or_else(|error| catalog.warn(error));
    let mut entry = Entry { file, whatis: Vec::new(), help: String::new(), provides: Vec::new(), tree };
    let mut opened = Vec::new();
    for directive in recorder.directives {
        match directive {
            Directive::Whatis(line) => entry.whatis.push(line),
            Directive::Help(text) => entry.help.push_str(&text),
            Directive::Provides(names) => entry.provides.extend(names),
            Directive::Edit(key, Op::Add { entries, .. }) if key.is_variable("MODULEPATH") => {
                opened.extend(entries.iter().map(|tree| Value::from(tree).as_path().to_owned()));
            }
            _ => {}
        }
    }
    (entry, opened)
}
