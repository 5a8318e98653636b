//! Every module that can be reached, through any branch of a hierarchy, and what it says of itself.
//!
//! The index is a cache, and is checked each time that it is opened:
//!
//! - against every directory of the trees, and the target of every symbolic link (`scan.rs`);
//! - against whatever each file was seen to depend on, such as a variable (`inputs.rs`);
//! - against the text of the files that open other trees (`update.rs`).
//!
//! An edit in place to any other file changes no directory, and looking at all files would cost
//! more than the rest of a search. So a search calls [`Index::refresh`] for the modules that it is
//! about to show, and [`Index::refresh_all`] before it says that it found nothing.

mod entry;
mod error;
mod examine;
mod find;
mod hierarchy;
mod inputs;
mod keep;
mod masked;
mod places;
mod record;
mod routes;
mod scan;
mod stamp;
mod store;
mod tree_index;
mod update;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use crate::catalog::{Catalog, Tree};
use crate::lang::CommandMemo;
use crate::parallel::Progress;
pub use entry::Entry;
pub use examine::relations_of;
pub use find::Hidden;
use inputs::InputChecker;
pub use keep::{clear, count};
pub use record::{Details, PackageNames};
pub use routes::Route;
use tree_index::{Position, TreeIndex};
pub use update::Refreshed;

/// At [`Depth::Routes`], how many directories and files that the index lacks may be read.
const ROUTES_ALLOWANCE: usize = 400;

/// How much the caller needs to know.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// The names in the trees on MODULEPATH. No file is evaluated.
    Names,
    /// Those names, with the properties and the packages of their modules. Each file is evaluated
    /// once. After that it costs no system call, unless it has properties or its directory changes.
    Labels,
    /// As much of the hierarchy as can be learnt at once, for the hint after a failed load. Only a
    /// few files that the index lacks are evaluated, and those may run no program.
    Routes,
    /// Every tree that any module opens, and what each module says of itself.
    Everything,
}

/// Gives further directories in which the site may keep indexes. Finding those has a cost, so it is
/// asked only about a tree whose files would otherwise all be evaluated.
pub type OtherPlaces<'a> = &'a dyn Fn() -> Vec<PathBuf>;

/// The indexes of the trees on MODULEPATH, and of the trees that their modules open.
pub struct Index<'a> {
    catalog: &'a Catalog,
    depth: Depth,
    progress: Progress<'a>,
    other_places: OtherPlaces<'a>,
    /// Those of MODULEPATH come first, in its order.
    trees: Vec<TreeIndex>,
    /// For each tree, the numbers of its views among those, starting with the original.
    views: HashMap<*const Tree, Vec<usize>>,
    /// How many more directories and files may be read.
    allowance: usize,
    inputs: InputChecker<'a>,
    /// The output of the programs that files have run.
    memo: Arc<CommandMemo>,
}

/// Where a file's record is in an [`Index`].
#[derive(Clone, Copy)]
struct FileId {
    tree: usize,
    position: Position,
}

impl<'a> Index<'a> {
    /// Reads the stored indexes and brings them up to date. `progress` is told about the files
    /// that have to be read for that.
    pub fn open(
        catalog: &'a Catalog,
        depth: Depth,
        progress: Progress<'a>,
        other_places: OtherPlaces<'a>,
    ) -> Self {
        let mut allowance = match depth {
            Depth::Routes => ROUTES_ALLOWANCE,
            Depth::Names | Depth::Labels | Depth::Everything => usize::MAX,
        };
        let mut trees = Vec::new();
        let mut views = HashMap::default();
        for tree in catalog.trees().iter() {
            let env = catalog.env().clone();
            let opened = TreeIndex::open(catalog, tree.clone(), env, other_places, &mut allowance);
            views.insert(Rc::as_ptr(tree), vec![trees.len()]);
            trees.push(opened);
        }
        let mut index = Index {
            catalog,
            depth,
            progress,
            other_places,
            trees,
            views,
            allowance,
            inputs: InputChecker::new(catalog),
            memo: Arc::default(),
        };
        index.update(update::Edits::InOpeners);
        index
    }
}
