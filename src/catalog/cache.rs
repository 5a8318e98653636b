//! The part of a catalog that only saves reading the same thing twice.

use std::cell::{OnceCell, RefCell};
use std::ffi::OsString;
use std::path::PathBuf;
use std::rc::Rc;

use foldhash::HashMap;

use super::Tree;
use super::context::Context;
use super::reader::Reader;
use super::rule_list::RuleList;
use super::rules::Rules;
use crate::env::Value;

/// Rules by the path of their file and the name of its directory.
type RulesByFile = HashMap<(PathBuf, String), Rc<RuleList>>;

/// What has been read from disk. Entries are only ever added, so nothing here needs rolling back.
pub(super) struct Cache {
    pub reader: Rc<Reader>,
    /// The site's and the user's rules, which stand outside any tree.
    pub global_rules: OnceCell<Rc<Rules>>,
    /// The rules of the files that do nothing but state them, and so hold in any environment.
    pub fixed_rules: Rc<RefCell<RulesByFile>>,
    /// What an unset MODULEPATH stands for.
    pub default_path: OnceCell<Value>,
    /// Every tree that has been asked about, by its root.
    trees: RefCell<HashMap<OsString, Rc<Tree>>>,
}

impl Cache {
    /// An empty cache.
    pub fn new(context: &Context) -> Self {
        let may_have_written = context.languages.may_have_written.clone();
        Cache {
            reader: Rc::new(Reader::new(&context.settings, may_have_written)),
            global_rules: OnceCell::new(),
            fixed_rules: Rc::default(),
            default_path: OnceCell::new(),
            trees: RefCell::default(),
        }
    }

    /// The one [`Tree`] that has this root, so that trees can be compared by address.
    pub fn tree(&self, root: PathBuf) -> Rc<Tree> {
        let mut trees = self.trees.borrow_mut();
        let entry = trees.entry(root.clone().into());
        let tree = entry.or_insert_with(|| Rc::new(Tree::new(root, self.reader.clone())));
        tree.clone()
    }
}
