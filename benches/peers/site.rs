//! The trees to measure on, and what to load and search for in them.

use std::path::{Path, PathBuf};

use crate::Result;
use crate::arguments::Arguments;
use crate::seeded::{self, Language};

/// One MODULEPATH entry.
pub struct Tree {
    pub path: PathBuf,
    /// It is `None` for a site that is a single tree, in whatever languages.
    language: Option<Language>,
}

impl Tree {
    /// rmod's label in a table where it reads this tree.
    pub fn label(&self) -> String {
        self.qualify("rmod")
    }

    /// Adds the tree's language to a label.
    pub fn qualify(&self, label: &str) -> String {
        match self.language {
            Some(language) => format!("{label}, {}", language.name()),
            None => label.to_owned(),
        }
    }
}

/// The same modules in each language, or else a single tree that serves every tool.
pub struct Site {
    /// The trees that rmod is timed on.
    pub trees: Vec<Tree>,
    /// The tree for Lmod, and for the searches.
    pub lua: PathBuf,
    /// The tree for Environment Modules.
    pub tcl: PathBuf,
}

impl Site {
    /// The site in a directory.
    pub fn at(directory: &Path) -> Self {
        let trees = Language::ALL.map(|language| Tree {
            path: language.tree_in(directory),
            language: Some(language),
        });
        if trees.iter().all(|tree| tree.path.is_dir()) {
            return Site {
                trees: trees.into(),
                lua: Language::Lua.tree_in(directory),
                tcl: Language::Tcl.tree_in(directory),
            };
        }
        let only = Tree {
            path: directory.into(),
            language: None,
        };
        Site {
            trees: vec![only],
            lua: directory.into(),
            tcl: directory.into(),
        }
    }
}

/// A site, and the work to time on it.
pub struct Workload {
    pub site: Site,
    /// The modules to load. The last is the typical one, which the other tables use too.
    pub modules: Vec<String>,
    pub search: Option<String>,
    pub large: Option<LargeLoad>,
}

/// A module with many dependencies, and one more to load on top of it.
pub struct LargeLoad {
    pub module: String,
    pub extra: String,
}

impl Workload {
    /// The work that the arguments ask for. Without `--site`, it writes a seeded site and adds a
    /// module with no dependencies, a typical one, and a search for that.
    pub fn new(arguments: &Arguments, scratch: &Path) -> Result<Self> {
        let mut modules = arguments.modules.clone();
        let mut search = arguments.search.clone();
        let directory = match &arguments.site {
            Some(_) if modules.is_empty() && search.is_none() && arguments.fit.is_empty() => {
                return Err("--site needs --module, --search or --fit".into());
            }
            Some(directory) => directory.canonicalize()?,
            None => {
                let directory = scratch.join("site");
                let graph = seeded::Graph::new(arguments.size, arguments.seed);
                for language in Language::ALL {
                    graph.write(&directory, language)?;
                }
                modules.extend([graph.leaf_module(), graph.typical_module()]);
                search.get_or_insert(graph.typical_name());
                directory
            }
        };
        let large = match &arguments.large[..] {
            [module, extra] => Some(LargeLoad {
                module: module.clone(),
                extra: extra.clone(),
            }),
            _ => None,
        };
        Ok(Workload {
            site: Site::at(&directory),
            modules,
            search,
            large,
        })
    }
}
