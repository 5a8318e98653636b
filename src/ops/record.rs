//! The variables in which rmod and the older tools record the loaded modules.

use super::context::Context;
use crate::env::{Change, Environment, Key, Kind};
use crate::shell::Difference;

/// How the names of rmod's own such variables start.
const OWN: [&str; 3] = ["__RMOD_STATE", "LOADEDMODULES", "_LMFILES_"];

/// `clear`: takes the record out of the shell. What the modules have set stays.
pub fn removal(cx: &Context) -> Difference {
    let mut difference = Difference::default();
    for (name, _) in cx.env().iter() {
        if is_part(cx, cx.env(), name)
            && let Ok(key) = Key::new(Kind::Variable, name)
        {
            difference.changes.push(Change { key, value: None });
        }
    }
    difference
}

/// Leaves only the modules' own changes in a difference, for a shell that has no `module`.
pub fn leave_out(cx: &Context, difference: &mut Difference) {
    let after = cx.env().with(&difference.changes);
    let changes = &mut difference.changes;
    changes.retain(|change| !is_part(cx, &after, change.key.name()));
}

fn is_part(cx: &Context, env: &Environment, variable: &str) -> bool {
    let mut tools = cx.setup().older_tools.states.iter();
    OWN.iter().any(|start| variable.starts_with(start))
        || tools.any(|tool| tool.is_bookkeeping(env, variable))
}
