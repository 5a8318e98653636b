//! The part of a catalog that follows MODULEPATH and the loaded modules.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::{Rules, Tree};
use crate::diagnostic::Result;
use crate::env::Value;
use crate::modulefile::Meaning;
use crate::name::Request;
use crate::state::Loaded;

/// The trees of a MODULEPATH, in order.
pub(super) type Trees = Rc<[Rc<Tree>]>;

/// For each alias and virtual module, the rules that define it, starting with the strongest.
pub(super) type Definitions = HashMap<String, Vec<Rc<Rules>>>;

/// What the catalog sees at one point in a command.
#[derive(Default)]
pub(super) struct View {
    modulepath: RefCell<Modulepath>,
    loaded: RefCell<Vec<Rc<Loaded>>>,
    /// Someone has said which modules are loaded.
    knows_loaded: Cell<bool>,
    alias_search: Cell<AliasSearch>,
    /// The site's files of rules, if a module has named others, and all the global rules with those.
    changed_rules: RefCell<Option<(Value, Rc<Rules>)>>,
}

/// One value of MODULEPATH, and all that was worked out from it. A new value replaces the whole.
#[derive(Default)]
struct Modulepath {
    value: Option<Value>,
    trees: Option<Trees>,
    meanings: HashMap<Request, Result<Rc<Meaning>>>,
    /// What the directories of all names define, with the trees in the order that was searched.
    definitions: Option<(Trees, Rc<Definitions>)>,
}

/// Where the catalog looks for an alias.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum AliasSearch {
    /// In the global rules, and in the directories above the name.
    #[default]
    AboveTheName,
    /// In the directory of every other name too.
    Everywhere,
}

impl View {
    /// A view of this MODULEPATH, with no modules loaded.
    pub fn new(modulepath: Option<Value>) -> Self {
        let view = View::default();
        view.set_modulepath(modulepath);
        view
    }

    /// Returns false if MODULEPATH already had this value.
    pub fn set_modulepath(&self, value: Option<Value>) -> bool {
        let mut modulepath = self.modulepath.borrow_mut();
        if modulepath.value == value {
            return false;
        }
        *modulepath = Modulepath {
            value,
            ..Modulepath::default()
        };
        true
    }

    /// The value of MODULEPATH.
    pub fn modulepath(&self) -> Option<Value> {
        self.modulepath.borrow().value.clone()
    }

    /// The trees of MODULEPATH. `open` finds them from its value, the first time.
    pub fn trees(&self, open: impl FnOnce(Option<Value>) -> Trees) -> Trees {
        if let Some(trees) = &self.modulepath.borrow().trees {
            return trees.clone();
        }
        let value = self.modulepath.borrow().value.clone();
        let trees = open(value);
        self.set_trees(trees.clone());
        trees
    }

    /// Puts other trees in the place of MODULEPATH's.
    pub fn set_trees(&self, trees: Trees) {
        self.modulepath.borrow_mut().trees = Some(trees);
    }

    /// What a request means. `look_up` finds that out, the first time.
    pub fn meaning(
        &self,
        request: &Request,
        look_up: impl FnOnce() -> Result<Meaning>,
    ) -> Result<Rc<Meaning>> {
        if let Some(known) = self.modulepath.borrow().meanings.get(request) {
            return known.clone();
        }
        let meaning = look_up().map(Rc::new);
        let meanings = &mut self.modulepath.borrow_mut().meanings;
        meanings.insert(request.clone(), meaning.clone());
        meaning
    }

    /// What the directories of all names in these trees define. `read` finds that out, the first time.
    pub fn definitions(&self, trees: Trees, read: impl FnOnce() -> Definitions) -> Rc<Definitions> {
        if let Some((searched, known)) = &self.modulepath.borrow().definitions
            && Rc::ptr_eq(searched, &trees)
        {
            return known.clone();
        }
        let definitions = Rc::new(read());
        self.modulepath.borrow_mut().definitions = Some((trees, definitions.clone()));
        definitions
    }

    /// Whether MODULEPATH has a `$` in it.
    pub fn has_dollar_sign(&self) -> bool {
        let modulepath = self.modulepath.borrow();
        modulepath
            .value
            .as_ref()
            .is_some_and(|value| value.contains(&b'$'))
    }

    /// Makes the trees be found again from MODULEPATH.
    pub fn forget_trees(&self) {
        self.modulepath.borrow_mut().trees = None;
        self.forget_meanings();
    }

    /// Makes one request be looked up again.
    pub fn forget_meaning(&self, request: &Request) {
        self.modulepath.borrow_mut().meanings.remove(request);
    }

    /// Makes every request be looked up again.
    pub fn forget_meanings(&self) {
        let mut modulepath = self.modulepath.borrow_mut();
        modulepath.meanings.clear();
        modulepath.definitions = None;
    }

    /// The global rules, if they are not those that the command started with.
    pub fn changed_rules(&self) -> Option<Rc<Rules>> {
        let changed = self.changed_rules.borrow();
        changed.as_ref().map(|(_, rules)| rules.clone())
    }

    /// Takes another list of the site's rule files, whose rules `read` gives. `None` is the list that
    /// the command started with. Returns false if this list was in force already.
    pub fn set_rule_list(
        &self,
        list: Option<Value>,
        read: impl FnOnce(&Value) -> Rc<Rules>,
    ) -> bool {
        if self.changed_rules.borrow().as_ref().map(|(list, _)| list) == list.as_ref() {
            return false;
        }
        let rules = list.as_ref().map(read);
        self.changed_rules.replace(list.zip(rules));
        self.forget_meanings();
        true
    }

    /// The modules that count as loaded for a file that is only being described.
    pub fn loaded(&self) -> Ref<'_, Vec<Rc<Loaded>>> {
        self.loaded.borrow()
    }

    /// Replaces the modules that count as loaded.
    pub fn set_loaded(&self, modules: Vec<Rc<Loaded>>) {
        self.loaded.replace(modules);
        self.knows_loaded.set(true);
    }

    /// Takes the loaded modules from `read`, unless someone has said already which they are.
    pub fn learn_loaded(&self, read: impl FnOnce() -> Vec<Rc<Loaded>>) {
        if !self.knows_loaded.get() {
            self.set_loaded(read());
        }
    }

    /// Where aliases are looked for.
    pub fn alias_search(&self) -> AliasSearch {
        self.alias_search.get()
    }

    /// Changes where aliases are looked for. Meanings that are already known stay.
    pub fn set_alias_search(&self, search: AliasSearch) {
        self.alias_search.set(search);
    }
}
