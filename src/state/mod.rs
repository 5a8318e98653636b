//! The loaded modules and the ledger, as they travel from one command to the next in `__RMOD_*` variables.

mod envelope;
mod wire;

use std::path::PathBuf;
use std::rc::Rc;

use crate::diagnostic::Result;
use crate::env::{Change, Environment, Key, Op, Owner, Step};
use crate::modulefile::{Bond, Container, ModuleFile, Moment, Requirement};
use crate::name::{Fit, ModuleId, Request, VersionOrder};
pub use envelope::PREFIX;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// In the order in which their files finished.
    pub active: Vec<Rc<Loaded>>,
    /// Modules that MODULEPATH no longer reaches. They come back when it does.
    pub inactive: Vec<Rc<Loaded>>,
    pub histories: Vec<(Key, Vec<Step>)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loaded {
    pub id: ModuleId,
    pub file: PathBuf,
    /// The request that found it, which is made again when MODULEPATH changes.
    pub asked: Request,
    pub owner: Owner,
    /// Pulled in by another module, and so unloaded when none needs it.
    pub automatic: bool,
    /// Its file has a manifest, which means the same in both dialects.
    pub declared: bool,
    pub sticky: bool,
    /// Its file is run again at unload.
    pub has_unload_code: bool,
    /// Its file asked what is loaded, so it may not undo at unload all the loads that it made.
    pub guarded: bool,
    pub families: Vec<String>,
    pub conflicts: Vec<Requirement>,
    pub edges: Vec<Edge>,
    /// The names of the modules whose variables went into its values.
    pub reads: Vec<String>,
}

/// What some modules did, apart from any environment.
#[derive(Default)]
pub struct Recording {
    pub modules: Vec<(Rc<Loaded>, Option<Container>)>,
    /// Oldest first, each with the index of its module.
    pub steps: Vec<(usize, Key, Op)>,
    /// Changes that no unload takes back.
    pub lasting: Vec<(Key, Op)>,
    pub code: Vec<(Moment, Vec<u8>)>,
}

/// A requirement, and the module that met it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub requirement: Requirement,
    pub bond: Bond,
    /// `None` once the user has been told that it is broken.
    pub target: Option<ModuleId>,
}

impl Loaded {
    pub fn new(id: ModuleId, file: PathBuf, asked: Request, owner: Owner) -> Self {
        let (
            automatic,
            declared,
            sticky,
            has_unload_code,
            guarded,
            families,
            conflicts,
            edges,
            reads,
        ) = Default::default();
        Loaded {
            id,
            file,
            asked,
            owner,
            automatic,
            declared,
            sticky,
            has_unload_code,
            guarded,
            families,
            conflicts,
            edges,
            reads,
        }
    }

    /// The request for this very module.
    pub fn exactly(&self) -> Request {
        if self.asked.path().starts_with('/') {
            self.asked.clone()
        } else {
            Request::exactly(&self.id)
        }
    }

    pub fn modulefile(&self) -> ModuleFile {
        ModuleFile::new(self.id.clone(), self.file.clone())
    }

    /// By the names alone: by what it is, or by what it was asked for as.
    pub fn answers(&self, request: &Request, order: VersionOrder) -> bool {
        request.fit(&self.id, order) == Fit::Sure || *request == self.asked
    }
}

impl State {
    pub fn read(env: &Environment) -> Result<Self> {
        match envelope::open(env)? {
            Some(bytes) => wire::decode(&bytes).ok_or_else(envelope::damaged),
            None => Ok(State::default()),
        }
    }

    /// The changes that store this state in place of the one in `env`.
    pub fn write(&self, env: &Environment) -> Vec<Change> {
        let is_empty =
            self.active.is_empty() && self.inactive.is_empty() && self.histories.is_empty();
        envelope::seal((!is_empty).then(|| wire::encode(self)).as_deref(), env)
    }
}

#[test]
fn fuzz_state() {
    let script = include_str!("../../tests/formats/1/large-state.sh");
    let pairs = script
        .lines()
        .filter_map(|line| line.strip_prefix("export ")?.split_once('='));
    let env: Environment = pairs
        .map(|(name, value)| (name.into(), value.trim_matches('"').into()))
        .collect();
    let sample = envelope::open(&env).unwrap().unwrap();
    let mut state = wire::decode(&sample).unwrap();
    state.histories.retain(|(key, _)| !key.is_variable("FLAGS"));
    crate::fuzz::run(&[&wire::encode(&state)], 10_000, |input| {
        let mut damaged = env.clone();
        damaged.set("__RMOD_STATE_1", Some(input.into()));
        assert!(State::read(&damaged).is_err());
        let Some(state) = wire::decode(input) else {
            return false;
        };
        assert!(wire::decode(&wire::encode(&state)).is_some());
        let mut ledger = crate::env::Ledger::open(Rc::new(env.clone()), state.histories);
        state
            .active
            .iter()
            .for_each(|module| ledger.withdraw(module.owner));
        ledger.reassert(|_| true);
        ledger.changes(true);
        true
    });
}
