//! Lists the files and directories that a conversion covers.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Fate, Item, defaults};
use crate::catalog::{Catalog, Tree, normal};
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::ModuleFile;

/// What the user asked to convert.
pub struct Inventory {
    /// The directory or file, as an absolute path.
    pub source: PathBuf,
    /// The tree that gives the modules their names.
    pub tree: Rc<Tree>,
    /// Each directory comes before what it holds. No script has been tried yet.
    pub items: Vec<Item>,
    /// The files that the catalog takes for modules.
    pub modules: Vec<Rc<ModuleFile>>,
}

impl Inventory {
    /// Lists a whole tree, or one file of a tree.
    pub fn of(catalog: &Catalog, typed: &Path) -> Result<Self> {
        let found = fs::metadata(typed).map_err(|error| Diagnostic::io("read", typed, error))?;
        let source = normal(typed);
        let root = if found.is_dir() {
            source.clone()
        } else {
            tree_above(catalog, &source)
        };
        let target = source.strip_prefix(&root).unwrap_or(&source).to_owned();
        let mut inventory = Inventory {
            source,
            tree: catalog.tree(&root),
            items: Vec::new(),
            modules: Vec::new(),
        };
        if found.is_dir() {
            inventory.add_directory(catalog, &target)?;
        } else {
            inventory.add(inventory.source.clone(), target.clone(), Fate::Copied);
        }
        let directory = target.parent().and_then(Path::to_str).unwrap_or_default();
        inventory.modules = inventory.tree.files_below(catalog, directory);
        Ok(inventory)
    }

    fn add(&mut self, source: PathBuf, target: PathBuf, fate: Fate) {
        self.items.push(Item {
            source,
            target,
            fate,
            mentions: Default::default(),
        });
    }

    /// Adds all that lies below a directory, which is given relative to the tree's root.
    fn add_directory(&mut self, catalog: &Catalog, directory: &Path) -> Result<()> {
        let path = self.tree.root.join(directory);
        let mut names =
            sorted_names(&path).map_err(|error| Diagnostic::io("list", &path, error))?;
        names.retain(|name| name != ".git");

        let is_marker = |name: &OsString| defaults::is_marker(&path.join(name));
        if let Some(name) = directory.to_str()
            && let Some(rules) = defaults::as_yaml(catalog, &self.tree, name)
            && let Some(marker) = names.iter().find(|name| is_marker(name))
        {
            let target = directory.join(".modulerc.yaml");
            self.add(path.join(marker), target, Fate::Default(rules));
            names.retain(|name| !is_marker(name));
        }

        for name in names {
            let source = path.join(&name);
            let target = directory.join(&name);
            if source.is_dir()
                && (!source.is_symlink() || self.follows_link(catalog, directory, &name))
            {
                self.add(source, target.clone(), Fate::Directory);
                self.add_directory(catalog, &target)?;
            } else {
                self.add(source, target, Fate::Copied);
            }
        }
        Ok(())
    }

    /// Whether a link to a directory becomes a directory. One to a directory beside it stays a
    /// link, and so does one that the catalog does not follow.
    fn follows_link(&self, catalog: &Catalog, directory: &Path, name: &OsStr) -> bool {
        let link = self.tree.root.join(directory).join(name);
        if fs::read_link(link).is_ok_and(|to| to.components().count() == 1) {
            return false;
        }
        let (Some(directory), Some(name)) = (directory.to_str(), name.to_str()) else {
            return false;
        };
        let listed = self.tree.listing(catalog, directory);
        listed.is_some_and(|listed| listed.subdirectories.iter().any(|other| other == name))
    }
}

fn sorted_names(directory: &Path) -> io::Result<Vec<OsString>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(directory)? {
        names.push(entry?.file_name());
    }
    names.sort();
    Ok(names)
}

/// The MODULEPATH entry that holds a file. Failing that, the directory in which the file would be
/// NAME/VERSION, or NAME alone if it has no digit.
fn tree_above(catalog: &Catalog, file: &Path) -> PathBuf {
    if let Some(tree) = catalog.tree_holding(file) {
        return tree;
    }
    let name = file.file_name().unwrap_or_default().as_encoded_bytes();
    let levels = if name.iter().any(u8::is_ascii_digit) {
        2
    } else {
        1
    };
    file.ancestors().nth(levels).unwrap_or(file).to_owned()
}
