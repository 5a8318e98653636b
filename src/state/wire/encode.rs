//! Writes a state in format 1.

use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;

use bstr::BStr;
use foldhash::HashMap;
use serde::Serialize;

use super::{BONDS, IF_PRESENT, KINDS, flag, notes};
use super::{Document, WireEdge, WireEntries, WireModule, WireRequirement, WireStep};
use crate::env::{End, Entries, Event, History, IfPresent, Op, Owner};
use crate::modulefile::Requirement;
use crate::name::{ModuleId, Request};
use crate::state::{Edge, Loaded, State};

/// Each module's index in the document.
type Indexes<'a> = HashMap<&'a ModuleId, usize>;

/// The number by which each module's steps name it.
type OwnerNumbers = HashMap<Owner, u32>;

/// The bytes of a state.
pub fn encode(state: &State) -> Vec<u8> {
    let all = || state.active.iter().chain(&state.inactive);
    let indexes = indexes(all());
    let document = Document {
        modules: all().map(|loaded| module(loaded, &indexes)).collect(),
        active_count: state.active.len(),
        steps: steps(&state.histories, &owner_numbers(all())),
    };
    notes::append(&state.active, to_bytes(&document))
}

pub(super) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("a Vec takes any length")
}

pub(super) fn indexes<'a>(modules: impl Iterator<Item = &'a Rc<Loaded>>) -> Indexes<'a> {
    modules.map(|module| &module.id).zip(0..).collect()
}

pub(super) fn owner_numbers<'a>(modules: impl Iterator<Item = &'a Rc<Loaded>>) -> OwnerNumbers {
    modules.map(|module| module.owner).zip(1..).collect()
}

pub(super) fn module<'a>(module: &'a Loaded, indexes: &Indexes) -> WireModule<'a> {
    let full = module.id.full();
    let asked = module.asked.spec();
    WireModule {
        full,
        name_len: module.id.name().len(),
        file: BStr::new(module.file.as_os_str().as_bytes()),
        asked: if asked == full { "" } else { asked },
        flags: flags(module),
        families: module.families.iter().map(String::as_str).collect(),
        conflicts: module.conflicts.iter().map(requirement).collect(),
        edges: module.edges.iter().map(|one| edge(one, indexes)).collect(),
        reads: module.reads.iter().map(String::as_str).collect(),
    }
}

fn flags(module: &Loaded) -> u32 {
    let bit_if = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
    bit_if(module.automatic, flag::AUTOMATIC)
        | bit_if(module.declared, flag::DECLARED)
        | bit_if(module.sticky, flag::STICKY)
        | bit_if(module.has_unload_code, flag::HAS_UNLOAD_CODE)
        | bit_if(module.guarded, flag::GUARDED)
        | bit_if(module.watchful, flag::WATCHFUL)
        | bit_if(module.undotted, flag::UNDOTTED)
}

fn requirement(requirement: &Requirement) -> WireRequirement<'_> {
    WireRequirement {
        any_of: requirement.any_of.iter().map(Request::spec).collect(),
        line: requirement.line,
    }
}

fn edge<'a>(edge: &'a Edge, indexes: &Indexes) -> WireEdge<'a> {
    let target = edge.target.as_ref();
    let target_index = target.and_then(|id| indexes.get(id)).copied();
    let names_its_target = match (&*edge.requirement.any_of, target) {
        ([only], Some(id)) => only.spec() == id.full(),
        _ => false,
    };
    let requirement = if names_its_target && target_index.is_some() {
        WireRequirement {
            any_of: Vec::new(),
            line: edge.requirement.line,
        }
    } else {
        requirement(&edge.requirement)
    };
    WireEdge {
        requirement,
        bond: index_in(&BONDS, edge.bond),
        target: target_index,
    }
}

/// Merges the histories of all keys into one list, oldest first.
pub(super) fn steps<'a>(
    histories: &'a [History],
    owner_numbers: &OwnerNumbers,
) -> Vec<WireStep<'a>> {
    let mut by_time = Vec::new();
    for (history, (_, steps)) in histories.iter().enumerate() {
        by_time.extend(steps.iter().map(|step| (history, step)));
    }
    by_time.sort_unstable_by_key(|(_, step)| step.time);

    // Every step follows the selection of its key, and some follow that of an owner.
    let mut out = Vec::with_capacity(by_time.len() * 5 / 2);
    let mut key_numbers = vec![None; histories.len()];
    let mut keys_introduced = 0;
    let mut selected_owner = Owner::USER;
    for (history, step) in by_time {
        if let Some(number) = key_numbers[history] {
            out.push(WireStep::Key(number));
        } else {
            let (key, _) = &histories[history];
            out.push(WireStep::NewKey {
                kind: index_in(&KINDS, key.kind()),
                name: key.name(),
            });
            key_numbers[history] = Some(keys_introduced);
            keys_introduced += 1;
        }

        match &step.event {
            Event::Outside(value) => out.push(WireStep::Outside(value.as_deref().map(BStr::new))),
            Event::Op(owner, op) => {
                if *owner != selected_owner {
                    let number = owner_numbers.get(owner).copied();
                    out.push(WireStep::Owner(number.unwrap_or(Owner::USER.0)));
                    selected_owner = *owner;
                }
                out.push(operation(op));
            }
        }
    }
    out
}

fn operation(op: &Op) -> WireStep<'_> {
    match op {
        Op::Set(value) => WireStep::Set(BStr::new(&**value)),
        Op::Unset => WireStep::Unset,
        Op::Add {
            entries,
            end: End::Front,
            if_present: IfPresent::Move,
            priority: 0,
        } if *entries.separator == *b":" => WireStep::Prepend(BStr::new(&*entries.joined)),
        Op::Add {
            entries,
            end,
            if_present,
            priority,
        } => WireStep::Add {
            entries: list(entries),
            at_back: *end == End::Back,
            if_present: index_in(&IF_PRESENT, *if_present),
            priority: *priority,
        },
        Op::Remove(entries) => WireStep::Remove(list(entries)),
        Op::Seed {
            entries,
            stays_last,
        } => WireStep::Seed {
            entries: list(entries),
            stays_last: *stays_last,
        },
    }
}

fn list(entries: &Entries) -> WireEntries<'_> {
    WireEntries {
        joined: BStr::new(&*entries.joined),
        separator: BStr::new(&*entries.separator),
    }
}

fn index_in<T: PartialEq>(table: &[T], item: T) -> u8 {
    let index = table.iter().position(|listed| *listed == item);
    index.expect("the table lists every variant") as u8
}
