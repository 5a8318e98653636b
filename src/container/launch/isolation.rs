//! Keeps the host's modules out of a container, and lets every other variable in.
//!
//! A runtime's `--cleanenv` cannot do this, because it also drops a job's ranks and GPUs.

use std::rc::Rc;

use super::directories::SCRATCH_VARIABLES;
use super::job_settings::is_job_setting;
use crate::container::Runtime;
use crate::env::{Definitions, Environment, Key, Kind, Ledger, Value};
use crate::state::{self, State};

/// The variables and functions of the host's module system, which would mislead one in the image.
const MODULE_SYSTEM_VARIABLES: [&str; 6] = [
    "BASH_ENV",
    "LOADEDMODULES",
    "MODULEPATH",
    "MODULESHOME",
    "MODULES_CMD",
    "_LMFILES_",
];
const MODULE_SYSTEM_PREFIXES: [&str; 5] = [
    state::PREFIX,
    "LMOD_",
    "_ModuleTable",
    "__LMOD_",
    "__MODULES_",
];
const MODULE_SYSTEM_FUNCTIONS: [&str; 5] = ["module", "ml", "clearMT", "clearLmod", "_module_raw"];

/// The runtime's environment as if no module had been loaded.
///
/// What modules did for the runtime itself, to the scratch directories and to a job's settings
/// stays. `also_kept` has patterns for more such settings.
pub fn without_modules(runtime: &Runtime, state: &State, also_kept: &[String]) -> Environment {
    let mut ledger = Ledger::open(Rc::new(runtime.env.clone()), state.histories.clone());
    for module in &state.active {
        ledger.withdraw(module.owner);
    }

    let mut env = runtime.env.clone();
    let mut functions = MODULE_SYSTEM_FUNCTIONS.map(String::from).to_vec();
    for change in ledger.difference(Definitions::Touched) {
        let name = change.key.name();
        if runtime.needs_variable(name) || SCRATCH_VARIABLES.contains(&name) {
            continue;
        }
        match change.key.kind() {
            Kind::Variable if is_job_setting(name, also_kept) => {}
            Kind::Variable => env.set(name, change.value),
            Kind::Function => functions.push(name.to_owned()),
            _ => {}
        }
    }

    for (name, _) in runtime.env.iter() {
        if belongs_to_module_system(name) || exports_one_of(name, &functions) {
            env.set(name, None);
        }
    }
    env
}

/// The variables that rmod sets in every container, unless the user has set them.
pub fn default_variables(inherited: &Environment) -> Vec<(Key, Value)> {
    // Without this, Python packages in the host's ~/.local win over the image's.
    const NO_USER_SITE: &str = "PYTHONNOUSERSITE";
    if inherited.get(NO_USER_SITE).is_some() {
        return Vec::new();
    }
    vec![(Key::own(NO_USER_SITE), Value::from("1"))]
}

fn belongs_to_module_system(name: &str) -> bool {
    let mut prefixes = MODULE_SYSTEM_PREFIXES.iter();
    MODULE_SYSTEM_VARIABLES.contains(&name) || prefixes.any(|prefix| name.starts_with(prefix))
}

/// Bash exports a function `f` as the variable `BASH_FUNC_f%%`, or on some systems `BASH_FUNC_f()`.
fn exports_one_of(variable: &str, functions: &[String]) -> bool {
    let Some(marked) = variable.strip_prefix("BASH_FUNC_") else {
        return false;
    };
    let name = marked.trim_end_matches(['%', '(', ')']);
    functions.iter().any(|function| function == name)
}
