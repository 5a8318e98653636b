//! Reads a state in format 1. Every function here gives `None` for a damaged one.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;

use super::{BONDS, IF_PRESENT, KINDS, flag, notes};
use super::{Document, WireEdge, WireEntries, WireModule, WireRequirement, WireStep};
use crate::env::{End, Entries, Event, History, Key, Op, Owner, Step, Value};
use crate::modulefile::{Properties, Requirement, Standing};
use crate::name::{ModuleId, Request, Variants};
use crate::state::{Edge, Loaded, State, Ties};

/// The state that the bytes hold.
pub fn decode(bytes: &[u8]) -> Option<State> {
    let (document, rest): (Document, _) = postcard::take_from_bytes(bytes).ok()?;
    let count = document.modules.len();
    if document.active_count > count {
        return None;
    }

    // An edge may lead to a later module, so all the names are needed first.
    let mut ids = Vec::with_capacity(count);
    for stored in &document.modules {
        ids.push(ModuleId::new(stored.full, stored.name_len)?);
    }
    let targets = Targets::new(ids);
    let mut active = Vec::with_capacity(count);
    for (index, stored) in document.modules.iter().enumerate() {
        active.push(Rc::new(module(stored, index, &targets)?));
    }
    let inactive = active.split_off(document.active_count);

    notes::apply(rest, &mut active);
    Some(State {
        active,
        inactive,
        histories: histories(document.steps, &mut 0)?.into(),
    })
}

/// The modules that an edge can lead to, by their indexes.
pub(super) struct Targets(Vec<Target>);

struct Target {
    id: ModuleId,
    /// The request for its full name, which most edges to it share.
    exactly: OnceCell<Rc<[Request]>>,
}

impl Targets {
    pub fn new(ids: Vec<ModuleId>) -> Self {
        let target = |id| Target {
            id,
            exactly: OnceCell::new(),
        };
        Targets(ids.into_iter().map(target).collect())
    }
}

pub(super) fn module(stored: &WireModule, index: usize, targets: &Targets) -> Option<Loaded> {
    let id = targets.0[index].id.clone();
    let asked = match stored.asked {
        "" => Request::exactly(&id),
        text => text.parse().ok()?,
    };
    let has = |bit| stored.flags & bit != 0;
    let conflicts = stored.conflicts.iter().map(requirement);
    let mut edges = Vec::with_capacity(stored.edges.len());
    for one in &stored.edges {
        edges.push(edge(one, targets)?);
    }
    Some(Loaded {
        id,
        file: OsStr::from_bytes(stored.file).into(),
        asked,
        variants: Variants::default(),
        ties: Ties::default(),
        owner: Owner(index as u32 + 1),
        automatic: has(flag::AUTOMATIC),
        declared: has(flag::DECLARED),
        sticky: has(flag::STICKY),
        has_unload_code: has(flag::HAS_UNLOAD_CODE),
        guarded: has(flag::GUARDED),
        watchful: has(flag::WATCHFUL),
        undotted: has(flag::UNDOTTED),
        families: strings(&stored.families),
        conflicts: conflicts.collect::<Option<_>>()?,
        edges,
        reads: strings(&stored.reads),
        properties: Properties::default(),
        standing: Standing::default(),
        traces: Vec::new(),
    })
}

fn strings(list: &[&str]) -> Vec<String> {
    list.iter().copied().map(String::from).collect()
}

fn requirement(stored: &WireRequirement) -> Option<Requirement> {
    let requests = stored.any_of.iter().map(|text| text.parse().ok());
    Some(Requirement {
        any_of: requests.collect::<Option<_>>()?,
        line: stored.line,
    })
}

fn edge(stored: &WireEdge, targets: &Targets) -> Option<Edge> {
    let target = stored.target.and_then(|index| targets.0.get(index));
    let requirement = if stored.requirement.any_of.is_empty() {
        let Target { id, exactly } = target?;
        let any_of = exactly.get_or_init(|| Rc::new([Request::exactly(id)]));
        Requirement {
            any_of: any_of.clone(),
            line: stored.requirement.line,
        }
    } else {
        requirement(&stored.requirement)?
    };
    Some(Edge {
        requirement,
        bond: entry_of(&BONDS, stored.bond)?,
        target: target.map(|target| target.id.clone()),
    })
}

/// Sorts the one list of steps back into a history for each key. Each step moves the `clock` on.
pub(super) fn histories(steps: Vec<WireStep>, clock: &mut u32) -> Option<Vec<History>> {
    let mut histories = Vec::new();
    let mut selected_key = 0;
    let mut selected_owner = Owner::USER;
    let colon = Value::from(":");
    for step in steps {
        match step {
            WireStep::NewKey { kind, name } => {
                let key = Key::new(entry_of(&KINDS, kind)?, name).ok()?;
                selected_key = histories.len();
                histories.push((key, Vec::with_capacity(2)));
            }
            WireStep::Key(number) => selected_key = number,
            WireStep::Owner(number) => selected_owner = Owner(number),
            step => {
                let event = event(step, selected_owner, &colon)?;
                let (_, history) = histories.get_mut(selected_key)?;
                *clock += 1;
                let time = *clock;
                history.push(Step { time, event });
            }
        }
    }
    Some(histories)
}

/// `colon` is shared by all the steps that need it, which saves an allocation for each.
fn event(step: WireStep, owner: Owner, colon: &Value) -> Option<Event> {
    let op = match step {
        WireStep::NewKey { .. } | WireStep::Key(_) | WireStep::Owner(_) => return None,
        WireStep::Outside(value) => return Some(Event::Outside(value.map(Value::from))),
        WireStep::Set(value) => Op::Set(value.into()),
        WireStep::Unset => Op::Unset,
        WireStep::Prepend(joined) => {
            let entries = Entries {
                joined: joined.into(),
                separator: colon.clone(),
            };
            Op::add(entries, End::Front)
        }
        WireStep::Add {
            entries,
            at_back,
            if_present,
            priority,
        } => Op::Add {
            entries: list(entries),
            end: if at_back { End::Back } else { End::Front },
            if_present: entry_of(&IF_PRESENT, if_present)?,
            priority,
        },
        WireStep::Remove(entries) => Op::Remove(list(entries)),
        WireStep::Seed {
            entries,
            stays_last,
        } => Op::Seed {
            entries: list(entries),
            stays_last,
        },
    };
    Some(Event::Op(owner, op))
}

fn list(stored: WireEntries) -> Entries {
    Entries {
        joined: stored.joined.into(),
        separator: stored.separator.into(),
    }
}

fn entry_of<T: Copy>(table: &[T], index: u8) -> Option<T> {
    table.get(usize::from(index)).copied()
}
