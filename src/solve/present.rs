//! The modules that are loaded already. A search looks only at those that it comes across.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::clash::{Module, conflict, rivalry};
use super::{Pick, Universe};
use crate::modulefile::{Manifest, ModuleFile};
use crate::name::{FirstPartHash, ModuleId, Multimap};

/// What a plan must keep of the present modules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// Only a module that the user named may replace one.
    KeepLoaded,
    /// A dependency may too, if the requirements of the modules that stay still hold.
    ReplaceIfHarmless,
    ReplaceAnything,
}

impl Policy {
    pub fn looser(self) -> Self {
        match self {
            Policy::KeepLoaded => Policy::ReplaceIfHarmless,
            Policy::ReplaceIfHarmless | Policy::ReplaceAnything => Policy::ReplaceAnything,
        }
    }
}

/// A module that is loaded, or whose file is being evaluated.
#[derive(Clone)]
pub struct Present {
    pub file: Rc<ModuleFile>,
    /// Its `depends` are the requirements that must go on holding.
    pub manifest: Rc<Manifest>,
    /// The indexes of the present modules that it keeps loaded.
    pub uses: Vec<usize>,
    /// It is unloaded once nothing needs it.
    pub automatic: bool,
    /// Its file has a manifest of its own, and is not a script.
    pub declared: bool,
    /// Its file is being evaluated.
    pub loading: bool,
}

/// The present modules, each known by its index.
pub trait Shell {
    fn count(&self) -> usize;

    fn describe(&self, index: usize) -> Present;

    /// In order, at least those that have this first part in their name or in a family's.
    fn named(&self, name: FirstPartHash) -> Vec<usize>;

    /// At least those that declare a conflict.
    fn with_conflicts(&self) -> Vec<usize>;

    /// Whether two of them may be versions of one module, or members of one family.
    fn may_have_rivals(&self) -> bool;
}

/// What the searches for one plan have found out about a shell.
pub struct Presence<'a> {
    pub universe: &'a dyn Universe,
    shell: &'a dyn Shell,
    described: RefCell<HashMap<usize, Rc<Present>>>,
    /// For the first part of a name, the modules that have a conflict about it.
    objectors: OnceCell<Multimap<FirstPartHash, usize>>,
}

impl<'a> Presence<'a> {
    pub fn new(universe: &'a dyn Universe, shell: &'a dyn Shell) -> Self {
        Presence {
            universe,
            shell,
            described: RefCell::default(),
            objectors: OnceCell::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.shell.count()
    }

    pub fn get(&self, index: usize) -> Rc<Present> {
        let mut described = self.described.borrow_mut();
        let describe = || Rc::new(self.shell.describe(index));
        described.entry(index).or_insert_with(describe).clone()
    }

    /// The modules whose names may have this first part, each with its index.
    pub fn named(&self, name: FirstPartHash) -> impl Iterator<Item = (usize, Rc<Present>)> {
        let indexes = self.shell.named(name).into_iter();
        indexes.map(|index| (index, self.get(index)))
    }

    pub fn with_id(&self, id: &ModuleId) -> impl Iterator<Item = usize> {
        let modules = self.named(id.first_part());
        modules.filter_map(move |(index, module)| (module.file.id == *id).then_some(index))
    }

    /// The modules whose place a pick would take, in order.
    pub fn replaced_by(&self, pick: &Pick) -> Vec<usize> {
        let new = Module::from(pick);
        let mut replaced = Vec::new();
        for (index, module) in new.names().flat_map(|name| self.named(name)) {
            if module.file.id != pick.file.id && rivalry((&*module).into(), new).is_some() {
                replaced.push(index);
            }
        }
        replaced.sort_unstable();
        replaced.dedup();
        replaced
    }

    /// The other modules that conflict with this one, whichever of the two says so.
    pub fn in_conflict_with(&self, new: Module) -> impl Iterator<Item = usize> {
        let objectors = self.objectors().get(&new.file.id.first_part());
        let names = new.names_in_conflicts(self.universe);
        let opposed = names.flat_map(|name| self.shell.named(name));
        objectors
            .iter()
            .copied()
            .chain(opposed)
            .filter(move |&index| {
                let other = self.get(index);
                other.file.id != new.file.id
                    && conflict(self.universe, (&*other).into(), new).is_some()
            })
    }

    /// Whether two of the modules may clash, as they do after `--force`.
    pub fn may_have_clash(&self) -> bool {
        self.shell.may_have_rivals()
            || self.shell.with_conflicts().into_iter().any(|index| {
                let module = self.get(index);
                self.in_conflict_with((&*module).into()).next().is_some()
            })
    }

    fn objectors(&self) -> &Multimap<FirstPartHash, usize> {
        self.objectors.get_or_init(|| {
            let mut objectors = Multimap::default();
            for index in self.shell.with_conflicts() {
                let module = self.get(index);
                for name in Module::from(&*module).names_in_conflicts(self.universe) {
                    objectors.insert(name, index);
                }
            }
            objectors
        })
    }
}
