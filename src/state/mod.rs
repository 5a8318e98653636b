//! What rmod knows about a shell: the loaded modules, and the ledger's histories.
//!
//! The state travels from one command to the next in `__RMOD_*` variables, so it follows a job to
//! other nodes. `wire` turns it into bytes, and `envelope` turns those into variables. A large
//! state is stored as a `log`, to which a load only adds.

mod envelope;
mod error;
mod loaded;
mod log;
#[cfg(test)]
mod tests;
mod ties;
mod wire;

use std::rc::Rc;

use crate::diagnostic::Result;
use crate::env::{Change, Environment, Histories, Key, Op};
use crate::modulefile::{Container, Moment};
pub use envelope::PREFIX;
use envelope::Part;
use error::Error;
pub use loaded::{Edge, Loaded};
pub use ties::Ties;

/// A state with fewer steps is rewritten too quickly for a log to pay. It stays in format 1, which
/// every release can read.
const STEPS_FOR_A_LOG: usize = 1000;

/// All that one command leaves for the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// The loaded modules, in the order in which their files finished.
    pub active: Vec<Rc<Loaded>>,
    /// Modules that MODULEPATH no longer reaches. They come back when it does.
    pub inactive: Vec<Rc<Loaded>>,
    /// For each key that a module has changed, the steps that made its value.
    pub histories: Histories,
}

/// What some modules did, in a form that can be played into any environment. A lock holds one.
#[derive(Default)]
pub struct Recording {
    /// The modules in the order in which they were loaded, each with its container if it has one.
    pub modules: Vec<(Rc<Loaded>, Option<Container>)>,
    /// The operations, oldest first, each with the index of its module.
    pub steps: Vec<(usize, Key, Op)>,
    /// Changes that no unload takes back.
    pub lasting: Vec<(Key, Op)>,
    /// The modules' own code for the shell.
    pub code: Vec<(Moment, Vec<u8>)>,
}

impl State {
    /// Reads the state from a shell's variables. A shell that has none has loaded nothing.
    pub fn read(env: &Environment) -> Result<Self> {
        let state = match &envelope::open(env)?[..] {
            [] => Some(State::default()),
            [only] => only.unpack().and_then(|bytes| wire::decode(&bytes)),
            parts => log::read(parts),
        };
        Ok(state.ok_or(Error::Damaged)?)
    }

    /// The changes that store this state in place of the one in `env`. An empty state leaves no
    /// variable behind.
    pub fn write(&self, env: &Environment) -> Vec<Change> {
        envelope::seal(&self.parts(), env)
    }

    fn parts(&self) -> Vec<Part> {
        if let Some(parts) = log::continued(self) {
            return parts;
        }
        if self.is_empty() {
            return Vec::new();
        }
        let step_count: usize = self.histories.iter().map(|(_, steps)| steps.len()).sum();
        if step_count < STEPS_FOR_A_LOG {
            return vec![Part::pack(&wire::encode(self))];
        }
        log::started(self)
    }

    fn is_empty(&self) -> bool {
        self.active.is_empty() && self.inactive.is_empty() && self.histories.is_empty()
    }
}
