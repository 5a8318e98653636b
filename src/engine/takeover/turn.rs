//! Notices what an older tool has done during a trial, since rmod last changed the shell.
//!
//! The tool had a record of rmod's modules, so its list of them is now the true one. It adds to the
//! end of that list, also when it loads a module again. The modules that it has left alone are
//! therefore the first ones, and those keep their exact histories.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashSet;

use super::foreign::{all_records, entries};
use super::{OlderTool, ToolRecord};
use crate::catalog::Catalog;
use crate::env::{Environment, Key, Owner, Step, Value, history};
use crate::modulefile::Properties;
use crate::name::NameList;
use crate::state::{Loaded, State};

/// What the state said before the tool's turn, as far as the takeover still needs it.
pub struct Turn {
    /// For each key that had a history, its value before any module changed it.
    pub originals: BTreeMap<Key, Option<Value>>,
    /// The keys that were changed by modules which the tool has unloaded or loaded again.
    pub disturbed: Vec<Key>,
}

/// Takes out of the state the modules that the tool has unloaded or loaded again.
pub fn catch_up(catalog: &Catalog, state: &mut State, tools: &[&dyn OlderTool]) -> Turn {
    let records = all_records(catalog, tools);
    let kept = left_alone(catalog.env(), &state.active, tools, &records);
    let owners = state.active.iter().map(|module| module.owner);
    let gone: HashSet<_> = owners.filter(|owner| !kept.contains(owner)).collect();
    state.active.retain(|module| kept.contains(&module.owner));

    let record_of = |module: &Loaded| {
        let mut related = records.related(module.id.first_part());
        let same_version = records.with_id(&module.id);
        same_version.or_else(|| related.find(|one| one.id.same_name(&module.id)))
    };
    let still_waits = |module: &Rc<Loaded>| record_of(module).is_some_and(|one| !one.active);
    state.inactive.retain(still_waits);
    for module in &mut state.active {
        if let Some(record) = record_of(module) {
            follow_record(Rc::make_mut(module), record);
        }
    }
    drop_steps(state, &gone)
}

/// The owners of the modules that start the shell's list, with their files and in their order.
fn left_alone(
    env: &Environment,
    active: &[Rc<Loaded>],
    tools: &[&dyn OlderTool],
    records: &NameList<ToolRecord>,
) -> HashSet<Owner> {
    let listed = entries(env, "LOADEDMODULES").zip(entries(env, "_LMFILES_"));
    let mut remaining = active.iter();
    let owners = listed.map_while(|(name, file)| {
        let module = remaining.find(|module| module.id.full().as_bytes() == name)?;
        let file = Value::from(file);
        let is_same_file = module.file == file.as_path();
        let is_stand_in = tools.iter().any(|tool| tool.is_stand_in(file.as_path()));
        let is_same = (is_same_file || is_stand_in) && has_recorded_variants(module, records);
        is_same.then_some(module.owner)
    });
    owners.collect()
}

/// Whether the module's variants still have the values that the tool has recorded.
fn has_recorded_variants(module: &Loaded, records: &NameList<ToolRecord>) -> bool {
    let related = records.related(module.id.first_part());
    let mut own_records = related.filter(|record| record.id == module.id);
    own_records.all(|record| module.variants.meet(&record.variants))
}

/// The last modules of the list may have been asked for again, which changes only why they stay.
fn follow_record(module: &mut Loaded, record: &ToolRecord) {
    module.automatic = record.automatic;
    if !record.tags.is_empty() {
        module.ties.tags.clone_from(&record.tags);
        module.sticky |= record
            .properties
            .has(Properties::STICKY.0, Properties::STICKY.1);
    }
    // The tool's record is less exact: it tells only whether a version was given.
    let name = module.id.name();
    if let Some(asked) = &record.asked
        && (asked.text() == name) != (module.asked.text() == name)
    {
        module.asked = asked.clone();
    }
}

fn drop_steps(state: &mut State, gone: &HashSet<Owner>) -> Turn {
    let is_gone = |step: &Step| step.op().is_some_and(|(owner, _)| gone.contains(&owner));
    let mut turn = Turn {
        originals: BTreeMap::new(),
        disturbed: Vec::new(),
    };
    for (key, steps) in &mut state.histories {
        let from_outside = steps.iter().take_while(|step| step.op().is_none()).count();
        let original = history::value(key, &steps[..from_outside]);
        turn.originals.insert(key.clone(), original);
        if steps.iter().any(is_gone) {
            turn.disturbed.push(key.clone());
            *steps = history::without(key, steps, is_gone);
        }
    }
    let has_operation = |steps: &[Step]| steps.iter().any(|step| step.op().is_some());
    state.histories.retain(|(_, steps)| has_operation(steps));
    turn
}
