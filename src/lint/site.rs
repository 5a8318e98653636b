//! All the trees and modules that a check covers, including the trees that modules open.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashSet;

use super::summary::Summary;
use crate::catalog::{Catalog, Tree, join, normal};
use crate::env::Value;
use crate::modulefile::{Hiding, ModuleFile, Rule, Verdict};
use crate::name::ModuleId;
use crate::parallel::Progress;

/// No more trees than this are read, in case modules go on opening new ones.
const TREE_LIMIT: usize = 10_000;

/// Trees and modules, which refer to each other by their indices here.
#[derive(Default)]
pub struct Site {
    pub trees: Vec<SiteTree>,
    /// In the order of their trees.
    pub modules: Vec<Module>,
    /// The root of each tree.
    roots: HashSet<PathBuf>,
    /// The trees whose rules keep some module from loading, which may be one of another tree.
    barring_trees: Vec<usize>,
}

/// A tree, and how the check came to it.
pub struct SiteTree {
    pub tree: Rc<Tree>,
    /// The first module that was found to put it on MODULEPATH.
    pub opener: Option<usize>,
    purpose: Purpose,
}

/// Why a tree is read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Check,
    SupplyDependencies,
}

/// A modulefile that has been evaluated.
pub struct Module {
    pub file: Rc<ModuleFile>,
    pub tree: usize,
    pub summary: Summary,
}

impl SiteTree {
    /// Whether its faults are reported.
    pub fn is_checked(&self) -> bool {
        self.purpose == Purpose::Check
    }
}

impl Site {
    /// Reads the trees at `roots`, those on MODULEPATH, and all that their modules open.
    pub fn read(catalog: &Catalog, roots: &[PathBuf], progress: Progress) -> Self {
        let mut site = Site::default();
        for root in roots {
            site.add_tree(catalog.tree(root), None, Purpose::Check);
        }
        let purpose_of_modulepath = match roots {
            [] => Purpose::Check,
            _ => Purpose::SupplyDependencies,
        };
        for tree in catalog.trees().iter() {
            site.add_tree(tree.clone(), None, purpose_of_modulepath);
        }
        // Reading a tree may add more.
        let mut next = 0;
        while next < site.trees.len().min(TREE_LIMIT) {
            site.read_tree(catalog, next, progress);
            if bars_a_module(catalog, &site.trees[next].tree, "") {
                site.barring_trees.push(next);
            }
            next += 1;
        }
        site
    }

    fn add_tree(&mut self, tree: Rc<Tree>, opener: Option<usize>, purpose: Purpose) {
        if self.roots.insert(tree.root.clone()) {
            self.trees.push(SiteTree {
                tree,
                opener,
                purpose,
            });
        }
    }

    fn read_tree(&mut self, catalog: &Catalog, index: usize, progress: Progress) {
        let tree = self.trees[index].tree.clone();
        let files = tree.files_below(catalog, "");
        let summaries = summarise(catalog, &files, progress);

        // A directory that a module opens is a tree of its own, and holds no modules of this one.
        let opened = summaries
            .iter()
            .flatten()
            .flat_map(|summary| &summary.opens);
        let mut inner_trees: HashSet<PathBuf> = opened.map(|root| normal(root)).collect();
        inner_trees.retain(|root| *root != tree.root && root.starts_with(&tree.root));

        for (file, summary) in files.into_iter().zip(summaries) {
            let Some(summary) = summary else { continue };
            if file
                .path
                .ancestors()
                .any(|above| inner_trees.contains(above))
            {
                continue;
            }
            for root in &summary.opens {
                let opener = Some(self.modules.len());
                self.add_tree(catalog.tree(root), opener, self.trees[index].purpose);
            }
            self.modules.push(Module {
                file,
                tree: index,
                summary,
            });
        }
    }

    /// Whether the module's faults are reported.
    pub fn is_checked(&self, module: &Module) -> bool {
        self.trees[module.tree].is_checked()
    }

    /// The modules whose faults are reported.
    pub fn checked_modules(&self) -> impl Iterator<Item = &Module> {
        self.modules.iter().filter(|module| self.is_checked(module))
    }

    /// The roots of the trees whose faults are reported.
    pub fn checked_roots(&self) -> impl Iterator<Item = &Path> {
        let checked = self.trees.iter().filter(|tree| tree.is_checked());
        checked.map(|known| &*known.tree.root)
    }

    /// The deepest directory that holds all the checked trees that exist.
    pub fn base(&self) -> Option<PathBuf> {
        let roots: Vec<&Path> = self.checked_roots().filter(|root| root.exists()).collect();
        let holds_all = |above: &&Path| roots.iter().all(|root| root.starts_with(above));
        roots
            .first()?
            .ancestors()
            .find(holds_all)
            .map(Path::to_owned)
    }

    /// Whether one of the trees has this root.
    pub fn has_tree_at(&self, root: &Path) -> bool {
        self.roots.contains(root)
    }

    /// The modules that open the way to a tree, the outermost first.
    pub fn route_to(&self, mut tree: usize) -> Vec<&Module> {
        let mut route = Vec::new();
        while let Some(opener) = self.trees[tree].opener {
            route.push(&self.modules[opener]);
            tree = self.modules[opener].tree;
        }
        route.reverse();
        route
    }

    /// The MODULEPATH that a user has once a tree has been opened. One dependency may open the tree
    /// of a rule that bars the next, so the trees with such rules follow.
    pub fn modulepath_behind(&self, tree: usize) -> Value {
        let barring = self.barring_trees.iter().copied();
        self.modulepath_from(tree, self.login_trees().chain(barring))
    }

    /// The same with all other trees at its end, since one dependency may open the tree of the next.
    pub fn widest_modulepath(&self, tree: usize) -> Value {
        self.modulepath_from(tree, 0..self.trees.len())
    }

    fn modulepath_from(&self, tree: usize, others: impl Iterator<Item = usize>) -> Value {
        let mut order = vec![tree];
        order.extend(self.route_to(tree).iter().rev().map(|opener| opener.tree));
        order.extend(others);
        self.modulepath(&order)
    }

    /// The trees that no module opens. They were added before any module was read.
    fn login_trees(&self) -> impl Iterator<Item = usize> {
        (0..self.trees.len()).take_while(|index| self.trees[*index].opener.is_none())
    }

    /// The MODULEPATH from which a user sets out for a tree: the trees that no module opens.
    pub fn modulepath_at_login(&self, tree: usize) -> Value {
        let first = self
            .route_to(tree)
            .first()
            .map_or(tree, |opener| opener.tree);
        let mut order = vec![first];
        order.extend(self.login_trees().filter(|index| *index != first));
        self.modulepath(&order)
    }

    fn modulepath(&self, trees: &[usize]) -> Value {
        let root = |index: &usize| self.trees[*index].tree.root.as_os_str().as_bytes();
        bstr::join(":", trees.iter().map(root)).into()
    }
}

/// Whether a rule in a directory, or below it, forbids a module or hides one altogether.
fn bars_a_module(catalog: &Catalog, tree: &Tree, directory: &str) -> bool {
    let Some(listing) = tree.listing(catalog, directory) else {
        return false;
    };
    let bars = |rule: &Rule| match rule {
        Rule::Judge { verdict, .. } => {
            matches!(verdict, Verdict::Forbid(_) | Verdict::Hide(Hiding::Hard))
        }
        _ => false,
    };
    let rules = tree.rules(catalog, directory);
    let mut below = listing.subdirectories.iter();
    rules.iter().any(|(_, rule)| bars(rule))
        || below.any(|name| bars_a_module(catalog, tree, &join(directory, name)))
}

/// A modulefile as plain data that another thread can read.
struct Job {
    path: PathBuf,
    full_name: String,
    name_length: usize,
}

fn summarise(
    catalog: &Catalog,
    files: &[Rc<ModuleFile>],
    progress: Progress,
) -> Vec<Option<Summary>> {
    let job = |file: &Rc<ModuleFile>| Job {
        path: file.path.clone(),
        full_name: file.id.to_string(),
        name_length: file.id.name().len(),
    };
    let jobs: Vec<Job> = files.iter().map(job).collect();
    catalog.map_files(catalog.env(), &jobs, progress, |catalog, job| {
        let id = ModuleId::split_at(&job.full_name, job.name_length);
        Summary::of(catalog, &ModuleFile::new(id, job.path.clone()))
    })
}
