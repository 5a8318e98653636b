//! Keeps the host's modules out of a container, and lets everything else in.

use std::rc::Rc;

use super::binds::SCRATCH_VARIABLES;
use crate::env::{Environment, Kind, Ledger};
use crate::state::{self, State};

/// The runtime needs these, and does not pass them on.
const FOR_THE_RUNTIME: [&str; 2] = ["PATH", "LD_LIBRARY_PATH"];
const RUNTIME_PREFIXES: [&str; 2] = ["APPTAINER", "SINGULARITY"];
/// The host's module system, which would mislead one in the image.
const MACHINERY: [&str; 6] = [
    "BASH_ENV",
    "LOADEDMODULES",
    "MODULEPATH",
    "MODULESHOME",
    "MODULES_CMD",
    "_LMFILES_",
];
const MACHINERY_PREFIXES: [&str; 5] = [
    state::PREFIX,
    "LMOD_",
    "_ModuleTable",
    "__LMOD_",
    "__MODULES_",
];
const FUNCTIONS: [&str; 3] = ["module", "ml", "_module_raw"];

/// The environment as if no module had been loaded. `--cleanenv` would lose a job's ranks and GPUs too.
pub fn without_modules(env: &Environment, state: &State) -> Environment {
    let mut ledger = Ledger::open(Rc::new(env.clone()), state.histories.clone());
    state
        .active
        .iter()
        .for_each(|module| ledger.withdraw(module.owner));
    let (mut bare, mut functions) = (env.clone(), FUNCTIONS.map(String::from).to_vec());
    for change in ledger.changes(false) {
        let name = change.key.name();
        match change.key.kind() {
            _ if FOR_THE_RUNTIME.contains(&name)
                || RUNTIME_PREFIXES.iter().any(|own| name.starts_with(own)) => {}
            _ if SCRATCH_VARIABLES.contains(&name) => {}
            Kind::Variable => bare.set(name, change.value),
            Kind::Function => functions.push(name.to_owned()),
            _ => {}
        }
    }
    for (name, _) in env.iter() {
        let function = name
            .strip_prefix("BASH_FUNC_")
            .map(|name| name.trim_end_matches(['%', '(', ')']));
        if MACHINERY.contains(&name)
            || MACHINERY_PREFIXES
                .iter()
                .any(|prefix| name.starts_with(prefix))
            || function.is_some_and(|function| functions.iter().any(|own| own == function))
        {
            bare.set(name, None);
        }
    }
    bare
}
