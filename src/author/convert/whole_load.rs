//! Loads converted modules with their dependencies, before and after the conversion, and takes back
//! the conversions that give the shell something else.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use foldhash::HashSet;

use super::outline::{Graph, Outline, Reach};
use super::{Fate, Item, yaml_path};
use crate::author::Reason;
use crate::catalog::{Catalog, Programs};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Change, Environment, Kind};
use crate::name::{ModuleId, Request};
use crate::parallel::Progress;

/// How the names of the variables start that record the loaded modules and their files.
const RECORDS: [&str; 6] = [
    "__RMOD_",
    "__LMOD_",
    "__MODULES_",
    "_ModuleTable",
    "_LMFILES_",
    "LOADEDMODULES",
];

/// The variables that a load changes, or the message with which it fails.
type Loaded = Result<BTreeMap<String, Option<Vec<u8>>>, String>;

/// Loads a module into a shell that has none, and gives the changes. A higher layer supplies it.
pub type Loader = fn(&Catalog, &Request) -> Result<Vec<Change>>;

/// The surroundings in which a tree's modules are loaded.
pub struct Bench<'a> {
    pub catalog: &'a Catalog,
    pub env: &'a Environment,
    /// The tree that is being converted.
    pub source: &'a Path,
    pub loader: Loader,
    pub progress: Progress<'a>,
}

impl Bench<'_> {
    /// Keeps the scripts whose whole load would change. `converted` pairs each outline with the
    /// position of its item.
    pub fn keep_what_differs(
        &self,
        items: &mut [Item],
        converted: Vec<(usize, Outline)>,
    ) -> Result<()> {
        let (positions, outlines): (Vec<usize>, Vec<Outline>) = converted.into_iter().unzip();
        let graph = Graph::new(&outlines);
        let in_doubt = |&module: &usize| graph.reach(module).is_in_doubt;
        let mut pending: Vec<usize> = (0..outlines.len()).filter(in_doubt).collect();
        let names = |modules: &[usize]| -> Vec<String> {
            let outlines = modules.iter().map(|&module| &outlines[module]);
            outlines.map(|outline| outline.module.clone()).collect()
        };
        let loads = self.load_each(&names(&pending), self.source);
        let mut before: BTreeMap<_, _> = pending.iter().copied().zip(loads).collect();
        // A script that does not load here shows nothing about its YAML.
        before.retain(|_, loaded| loaded.is_ok());
        pending.retain(|module| before.contains_key(module));

        while !pending.is_empty() {
            let copy = tempfile::tempdir()
                .and_then(|copy| lay_out(items, copy.path()).map(|()| copy))
                .map_err(|error| Diagnostic::io("make a trial copy of", self.source, error))?;
            let loads = self.load_each(&names(&pending), copy.path());
            let mut reasons = BTreeMap::new();
            for (module, after) in pending.iter().zip(loads) {
                reasons.extend(difference(&before[module], after).map(|why| (*module, why)));
            }
            let differing: HashSet<usize> = reasons.keys().copied().collect();
            pending.clear();
            for (module, reason) in reasons {
                let Reach {
                    members, reloaded, ..
                } = graph.reach(module);
                // Keeping a dependency may be enough, so its dependents are tried again.
                let is_below = |&other: &usize| !graph.reach(other).members.contains(&module);
                if members.intersection(&differing).any(is_below) {
                    pending.push(module);
                    continue;
                }
                if let Reason::WholeLoadDiffers { name } = &reason {
                    for dependency in reloaded {
                        items[positions[dependency]].fate = Fate::Kept(Reason::Reloaded);
                    }
                    for sharer in graph.sharing_entries(&members, name) {
                        items[positions[sharer]].fate = Fate::Kept(Reason::SharesEntry);
                    }
                }
                items[positions[module]].fate = Fate::Kept(reason);
            }
        }
        Ok(())
    }

    /// Loads each module into a shell of its own, in which `tree` comes first. No program is run.
    fn load_each(&self, modules: &[String], tree: &Path) -> Vec<Loaded> {
        let mut trees = vec![
            tree.as_os_str().as_bytes(),
            self.source.as_os_str().as_bytes(),
        ];
        trees.dedup();
        trees.extend(self.env.get("MODULEPATH").map(|others| &others[..]));
        let mut env = self.env.clone();
        env.set("MODULEPATH", Some(trees.join(&b':').into()));
        let loader = self.loader;
        let work = |catalog: &Catalog, module: &String| {
            let request = Request::exactly(&ModuleId::from_full(module));
            loader(catalog, &request)
                .map(variables_of)
                .map_err(|error| error.message.clone())
        };
        let catalog = self.catalog;
        catalog.map_files_without_site_code(Programs::Forbidden, &env, modules, self.progress, work)
    }
}

fn variables_of(changes: Vec<Change>) -> BTreeMap<String, Option<Vec<u8>>> {
    let mut variables = BTreeMap::new();
    for change in changes {
        let name = change.key.name();
        // MODULEPATH holds the tree itself.
        let is_record = name == "MODULEPATH" || RECORDS.iter().any(|start| name.starts_with(start));
        if change.key.kind() == Kind::Variable && !is_record {
            variables.insert(name.to_owned(), change.value.map(|value| value.to_vec()));
        }
    }
    variables
}

/// Why the load after the conversion is not the one before it.
fn difference(before: &Loaded, after: Loaded) -> Option<Reason> {
    let before = before.as_ref().ok()?;
    let after = match after {
        Ok(after) => after,
        Err(message) => return Some(Reason::WholeLoadFails { message }),
    };
    let mut names = before.keys().chain(after.keys());
    let name = names.find(|name| before.get(*name) != after.get(*name))?;
    Some(Reason::WholeLoadDiffers { name: name.clone() })
}

/// Writes the tree as it would be. What is not converted is a link to its source.
fn lay_out(items: &[Item], copy: &Path) -> std::io::Result<()> {
    let mut made = HashSet::default();
    for item in items {
        let path = copy.join(&item.target);
        if let Some(directory) = path.parent()
            && made.insert(directory.to_owned())
        {
            fs::create_dir_all(directory)?;
        }
        match &item.fate {
            Fate::Directory => {}
            Fate::Converted(yaml) => fs::write(copy.join(yaml_path(&item.target)), yaml)?,
            Fate::Default(yaml) => fs::write(path, yaml)?,
            Fate::Kept(_) | Fate::Copied => {
                let own_link = fs::read_link(&item.source);
                std::os::unix::fs::symlink(own_link.as_ref().unwrap_or(&item.source), path)?;
            }
        }
    }
    Ok(())
}
