//! A random tree, and a random sequence of things that a user does with it.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::modulefile::{Modulefile, NAMES, SCALARS, modulefile, request};
use crate::support::Site;

/// A scenario has half as many steps on average. It may have none, so that shrinking can drop any.
const MOST_STEPS: usize = 120;

/// One case of the model test.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub dialect: &'static str,
    pub steps: Vec<Step>,
    /// Versions 1 and 2 of each name, in the order of [`NAMES`].
    tree: Vec<[Modulefile; 2]>,
}

/// One thing that the user does.
#[derive(Clone, Debug)]
pub enum Step {
    Purge,
    /// Any other `module` command, given as its arguments.
    Command(String),
    /// The user gives this variable a new value.
    SetScalar(&'static str),
    /// The user puts a new entry at the front of `ONE_PATH`.
    PrependToList,
    /// A modulefile is removed, and another may take its place.
    ChangeFile {
        name: &'static str,
        version: u8,
        replacement: Option<Modulefile>,
    },
}

prop_compose! {
    /// Every scenario ends with a purge.
    pub fn scenario()(
        mut steps in vec(step(), 0..MOST_STEPS),
        tree in vec([modulefile(), modulefile()], NAMES.len()),
        dialect in select(&["lmod", "modules"]),
    ) -> Scenario {
        steps.push(Step::Purge);
        Scenario { dialect, steps, tree }
    }
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        1 => Just(Step::Purge),
        26 => command().prop_map(Step::Command),
        3 => select(SCALARS).prop_map(Step::SetScalar),
        3 => Just(Step::PrependToList),
        9 => file_change(),
    ]
}

fn command() -> impl Strategy<Value = String> {
    let name = || select(NAMES);
    // Version 3 exists only once a change to the files has made it.
    let request = || request(&["", "/1", "/2", "/3"]);
    prop_oneof![
        12 => (request(), name()).prop_map(|(first, second)| format!("load {first} {second}")),
        6 => name().prop_map(|name| format!("unload {name}")),
        3 => (name(), request()).prop_map(|(old, new)| format!("swap {old} {new}")),
        3 => request().prop_map(|request| format!("try-load {request}")),
        2 => select(&["update", "refresh"]).prop_map(String::from),
    ]
}

prop_compose! {
    fn file_change()(
        name in select(NAMES),
        version in 1..=3_u8,
        replacement in prop::option::weighted(2.0 / 3.0, modulefile()),
    ) -> Step {
        Step::ChangeFile { name, version, replacement }
    }
}

impl Scenario {
    /// A site that has the tree as it is before the first step.
    pub fn site(&self) -> Site {
        let site = Site::new(&[]);
        for (name, files) in NAMES.iter().zip(&self.tree) {
            for (version, file) in (1..).zip(files) {
                let path = format!("tree/{name}/{version}{}", file.extension());
                site.write(&path, file.text(name, version));
            }
        }
        site
    }
}
