//! Former entry points, which forward to the present ones until their callers have moved.

#![allow(deprecated, dead_code)]

use super::replay::{Member, Order};
use super::{EnvironmentModules, Lmod, Notice, Session, Writing, foreign_modules_of};
use crate::catalog::Catalog;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Value;
use crate::name::Request;
use crate::state::{Loaded, Recording, State};

#[deprecated = "use `foreign_modules_of`"]
pub fn foreign_modules(catalog: &Catalog, state: &State) -> Vec<Loaded> {
    foreign_modules_of(catalog, state, &[&Lmod, &EnvironmentModules])
}

#[deprecated = "use `restore_collection` or `restore_recording`"]
pub struct Wanted {
    pub module: Request,
    pub asked: Request,
    pub automatic: bool,
}

impl Wanted {
    pub fn again(module: &Loaded) -> Self {
        Wanted {
            module: module.exactly(),
            asked: module.asked.clone(),
            automatic: module.automatic,
        }
    }
}

impl<'a> Session<'a> {
    #[deprecated = "use `Session::new`"]
    pub fn open(catalog: &'a Catalog, state: State, force: bool) -> Self {
        Session::new(catalog, state, force.into(), Writing::Allowed)
    }

    #[deprecated = "use `take_over_from`"]
    pub fn take_over(&mut self, count: usize) {
        self.take_over_from(count, &[&Lmod, &EnvironmentModules]);
    }

    #[deprecated = "use `refuse_unless_forced`"]
    pub fn object(&mut self, refusal: Diagnostic) -> Result<()> {
        self.refuse_unless_forced(refusal)
    }

    #[deprecated = "use `script_output`"]
    pub fn said(&self) -> impl Iterator<Item = &Notice> {
        self.script_output()
    }

    #[deprecated = "use `restore_collection` or `restore_recording`"]
    pub fn restore(&mut self, modulepath: Option<&Value>, list: &[Wanted]) -> Result<()> {
        let member =
            |one: &Wanted| Member::new(one.module.clone(), one.asked.clone(), one.automatic);
        let members = list.iter().map(member).collect();
        let order = Order {
            starts: (0..list.len()).collect(),
            changes: Default::default(),
        };
        self.restore_list(modulepath, members, &order, None)
    }

    #[deprecated = "use `restore_recording`"]
    pub fn follow_order(&mut self, recording: &Recording) {
        let mut changes = Order::of(recording).changes;
        changes.remove("MODULEPATH");
        self.sort_steps(&changes);
    }
}
