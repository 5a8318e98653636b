//! Which version of each module to load, or why none will do.
//!
//! The solver only advises. It reads manifests and runs nothing: a script is a leaf, and past a module that
//! may change MODULEPATH it can only guess, so its plan ends there and the engine asks again.

mod held;
mod search;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::{Manifest, Meaning, ModuleFile, Requirement};
use crate::name::{ModuleId, Request, VersionOrder};
pub use held::Held;
use search::{Licence, Search};

/// The modules that exist.
pub trait Universe {
    fn order(&self) -> VersionOrder;
    fn meaning(&self, request: &Request) -> Result<Rc<Meaning>>;
    fn is_modulefile(&self, file: &ModuleFile) -> bool;
    fn manifest(&self, file: &ModuleFile) -> Option<Rc<Manifest>>;
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub requirement: Requirement,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Origin {
    /// The user named it, so it may replace a loaded module without a second thought.
    User,
    /// A file that is being evaluated.
    Loading,
    Pick(Rc<Pick>),
}

/// A module chosen for a goal.
#[derive(Debug)]
pub struct Pick {
    pub file: Rc<ModuleFile>,
    pub goal: Goal,
    manifest: Option<Rc<Manifest>>,
    /// Its place on the stack of choices.
    depth: usize,
}

#[derive(Debug)]
pub enum Failure {
    /// Every way ended at one of these.
    DeadEnds(Vec<DeadEnd>),
    TooHard(Goal),
    Lookup(Diagnostic),
}

#[derive(Clone, Debug)]
pub enum DeadEnd {
    Missing(Goal),
    Clash {
        first: Rc<Pick>,
        second: Rc<Pick>,
        over: Over,
    },
    /// The pick is another version of a module whose file is being evaluated.
    Loading(Rc<Pick>, ModuleId),
}

#[derive(Clone, Debug)]
pub enum Over {
    Name,
    Family(String),
    /// The module that declares the conflict, and its line.
    Conflict(Rc<ModuleFile>, Requirement),
}

/// The files to load for `goal`, and for as many of the `later` goals as fit beside it.
///
/// The plan that disturbs the loaded modules least is preferred. If each breaks one's requirement or
/// conflict, a plan is still given: the engine holds the final say, and `--force`.
pub fn solve(
    universe: &dyn Universe,
    held: &[Held],
    goal: &Goal,
    later: &[Goal],
) -> Result<Vec<Rc<ModuleFile>>, Failure> {
    let attempt = |later: Option<&[Goal]>, licences: &[Licence]| {
        let mut licences = licences.iter().peekable();
        loop {
            let mut search = Search::new(
                universe,
                held,
                *licences.next().expect("there is at least one"),
            );
            let outcome = search.run(goal, later);
            if outcome.is_ok() || !search.was_restricted() || licences.peek().is_none() {
                return outcome;
            }
        }
    };
    attempt(Some(later), &[Licence::Keep, Licence::Replace])
        .or_else(|_| attempt(None, &[Licence::Keep, Licence::Replace, Licence::Break]))
}

/// Whether a requirement or a conflict is about the module.
fn names(universe: &dyn Universe, specs: &Requirement, id: &ModuleId) -> bool {
    specs.any_of.iter().any(|request| {
        universe
            .meaning(request)
            .is_ok_and(|meaning| meaning.accepts(id))
    })
}

/// What makes one module take the other's place.
fn rivalry(
    a: &ModuleId,
    of_a: Option<&Manifest>,
    b: &ModuleId,
    of_b: Option<&Manifest>,
) -> Option<Over> {
    if a.same_name(b) {
        return Some(Over::Name);
    }
    let of_b = of_b?;
    of_a?
        .families
        .iter()
        .find(|family| of_b.families.contains(family))
        .cloned()
        .map(Over::Family)
}
