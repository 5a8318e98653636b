//! Lmod's `clearLMOD_cmd` program, which is behind `clearMT` and `clearLmod`.

use crate::diagnostic::Result;
use crate::env::{Change, Environment, Key, Kind};
use crate::shell::{Difference, Shell, ShellCode, init};
use crate::state;

/// The variables that say which modules are loaded, by how their names start.
const OF_THE_RECORD: [&str; 5] = [
    "__RMOD_STATE",
    "LOADEDMODULES",
    "_LMFILES_",
    "_ModuleTable",
    "__LMOD_REF_COUNT_",
];

/// The other variables of the module tool, by how their names start.
const OF_THE_TOOL: [&str; 7] = [
    state::PREFIX,
    "LMOD",
    "__LMOD_",
    "MODULEPATH",
    "MODULERCFILE",
    "MODULESHOME",
    "__Init_Default_Modules",
];

/// How much to take out of the shell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Only the record of the loaded modules. What they have set stays.
    Record,
    /// All the module tool's variables and functions.
    Tool,
}

/// The code that takes it out.
pub fn code(env: &Environment, shell: Shell, extent: Extent) -> Result<ShellCode> {
    let further: &[&str] = match extent {
        Extent::Record => &[],
        Extent::Tool => &OF_THE_TOOL,
    };
    let mut difference = Difference::default();
    for (name, _) in env.iter() {
        let mut starts = OF_THE_RECORD.iter().chain(further);
        if starts.any(|start| name.starts_with(start))
            && let Ok(key) = Key::new(Kind::Variable, name)
        {
            difference.changes.push(Change { key, value: None });
        }
    }
    if extent == Extent::Tool {
        difference.after = init::removal_of_functions(shell);
    }
    shell.render(&difference)
}
