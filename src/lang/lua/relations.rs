//! The Lua functions that load, unload, require or exclude other modules.

use mlua::Value;

use super::arguments::Call;
use super::{Answer, nothing};
use crate::lang::error::Error;
use crate::lang::script::{Demand, Script, Timing};
use crate::modulefile::{Access, Bond, Directive, Host, Trace};

pub(super) fn depends_on(script: &mut Script, call: &Call) -> Answer {
    require_in_its_modes(script, call, Demand::each(Bond::Depends))
}

pub(super) fn load(script: &mut Script, call: &Call) -> Answer {
    require_in_its_modes(script, call, Demand::each(Bond::Load))?;
    call.give(true)
}

pub(super) fn try_load(script: &mut Script, call: &Call) -> Answer {
    require_in_its_modes(script, call, Demand::each(Bond::Load).optional())
}

pub(super) fn always_load(script: &mut Script, call: &Call) -> Answer {
    require_in_its_modes(script, call, Demand::each(Bond::Always))?;
    call.give(true)
}

pub(super) fn prereq(script: &mut Script, call: &Call) -> Answer {
    require_in_its_modes(script, call, Demand::each(Bond::Prereq))
}

pub(super) fn depends_on_any(script: &mut Script, call: &Call) -> Answer {
    require(script, call, Demand::any(Bond::Depends))
}

pub(super) fn load_any(script: &mut Script, call: &Call) -> Answer {
    require(script, call, Demand::any(Bond::Load))
}

pub(super) fn prereq_any(script: &mut Script, call: &Call) -> Answer {
    require(script, call, Demand::any(Bond::Prereq))
}

/// What a call loads in modes that it names itself is never unloaded with the module.
fn require_in_its_modes(script: &mut Script, call: &Call, mut demand: Demand) -> Answer {
    let timing = call.timing()?;
    if timing != Timing::Usual {
        demand.bond = Bond::Lasting;
    }
    if !script.is_time(timing) {
        return nothing();
    }
    require(script, call, demand)
}

fn require(script: &mut Script, call: &Call, demand: Demand) -> Answer {
    script.require(&call.texts()?, demand, call.line())?;
    nothing()
}

/// `mgrload(required, module)`, where the module may be an entry from `loaded_modules()`. It
/// tells whether the module is then loaded.
pub(super) fn manager_load(script: &mut Script, call: &Call) -> Answer {
    let name: String = match call.value(1) {
        Value::Table(entry) => entry.get("userName")?,
        _ => call.text(1)?,
    };
    let mut demand = Demand::each(Bond::Alone);
    if !call.is_true(0) {
        demand = demand.optional();
    }
    script.require(std::slice::from_ref(&name), demand, call.line())?;
    call.give(script.loaded(&name).is_some())
}

pub(super) fn conflict(script: &mut Script, call: &Call) -> Answer {
    script.conflict(&call.texts()?, call.line())?;
    nothing()
}

pub(super) fn unload(script: &mut Script, call: &Call) -> Answer {
    script.unload(&call.texts()?)?;
    nothing()
}

pub(super) fn purge(script: &mut Script, call: &Call) -> Answer {
    let force = call.option("force") == Value::Boolean(true);
    script.host.perform(Directive::Purge { force })?;
    nothing()
}

pub(super) fn family(script: &mut Script, call: &Call) -> Answer {
    script.host.perform(Directive::Family(call.text(0)?))?;
    nothing()
}

pub(super) fn add_property(script: &mut Script, call: &Call) -> Answer {
    script.add_property(&call.text(0)?, &call.text(1)?)?;
    nothing()
}

pub(super) fn remove_property(script: &mut Script, call: &Call) -> Answer {
    script.remove_property(&call.text(0)?, &call.text(1)?)?;
    nothing()
}

pub(super) fn require_full_name(script: &mut Script, _: &Call) -> Answer {
    script.require_full_name()?;
    nothing()
}

/// Runs the file of the same name in a later tree, as part of this one.
pub(super) fn inherit(script: &mut Script, _: &Call) -> Answer {
    let Some(hidden) = script.host.shadowed(script.file) else {
        return Err(Error::NothingToInherit(script.file.id.to_string()).into());
    };
    script.note_path(&hidden.path, Access::Include);
    let evaluation = script.languages.observe(&hidden, script.host.unobserved());
    script.host.effects().merge(&evaluation.effects);
    script.note_trace(Trace::Inherited(hidden.path.display().to_string()));
    evaluation.outcome?;
    nothing()
}
