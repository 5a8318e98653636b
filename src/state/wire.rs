//! Format 1 of the state, in postcard. Queued jobs hold it, so these types never change: a new format gets
//! new ones beside them.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Edge, Loaded, State};
use crate::env::{End, Entries, Event, IfPresent, Key, Kind, Op, Owner, Step, Value};
use crate::modulefile::{Bond, Requirement};
use crate::name::{ModuleId, Request};

type Bytes<'a> = &'a bstr::BStr;

#[derive(Serialize, Deserialize)]
struct Document<'a> {
    #[serde(borrow)]
    modules: Vec<Module<'a>>,
    /// The first so many modules are active.
    active: usize,
    /// Oldest first.
    steps: Vec<WireStep<'a>>,
}

#[derive(Serialize, Deserialize)]
struct Module<'a> {
    full: &'a str,
    name_len: usize,
    #[serde(borrow)]
    file: Bytes<'a>,
    /// Empty for the full name.
    asked: &'a str,
    flags: u32,
    families: Vec<&'a str>,
    conflicts: Vec<Specs<'a>>,
    /// Each with its bond, and the index of its target. No specs stand for the target's full name.
    edges: Vec<(Specs<'a>, u8, Option<usize>)>,
    reads: Vec<&'a str>,
}

type Specs<'a> = (Vec<&'a str>, Option<u32>);

/// A key's kind and name stand with its first step, next to the values that they resemble.
#[derive(Serialize, Deserialize)]
enum WireStep<'a> {
    NewKey(u8, &'a str),
    /// Selects a key by how many new keys came before it.
    Key(usize),
    /// Selects an owner: 0 is the user, and the modules count from 1.
    Owner(u32),
    Outside(#[serde(borrow)] Option<Bytes<'a>>),
    Set(Bytes<'a>),
    Unset,
    /// The usual `Add`: colons, at the front, moving an entry that is present.
    Prepend(Bytes<'a>),
    Add {
        entries: Bytes<'a>,
        separator: Bytes<'a>,
        back: bool,
        if_present: u8,
        priority: i32,
    },
    Remove {
        entries: Bytes<'a>,
        separator: Bytes<'a>,
    },
    Seed {
        entries: Bytes<'a>,
        separator: Bytes<'a>,
        stays_last: bool,
    },
}

// Each is stored as its index.
const KINDS: [Kind; 8] = [
    Kind::Variable,
    Kind::Alias,
    Kind::Function,
    Kind::CshFunction,
    Kind::FunctionExport,
    Kind::BashCompletion,
    Kind::TcshCompletion,
    Kind::FishCompletion,
];
const BONDS: [Bond; 6] = [
    Bond::Firm,
    Bond::Depends,
    Bond::Load,
    Bond::Prereq,
    Bond::Always,
    Bond::Lasting,
];
const IF_PRESENT: [IfPresent; 3] = [IfPresent::Move, IfPresent::Leave, IfPresent::Repeat];

const AUTOMATIC: u32 = 1;
const DECLARED: u32 = 2;
const STICKY: u32 = 4;
const HAS_UNLOAD_CODE: u32 = 8;
const GUARDED: u32 = 16;

fn code<T: PartialEq>(table: &[T], item: T) -> u8 {
    table
        .iter()
        .position(|listed| *listed == item)
        .expect("the table lists every variant") as u8
}

fn bytes(value: &[u8]) -> Bytes<'_> {
    value.into()
}

pub fn encode(state: &State) -> Vec<u8> {
    let all = || state.active.iter().chain(&state.inactive);
    let indexes: HashMap<_, _> = all().map(|module| &module.id).zip(0..).collect();
    let owners: HashMap<_, _> = all().map(|module| module.owner).zip(1..).collect();
    let document = Document {
        modules: all()
            .map(|module| encode_module(module, &indexes))
            .collect(),
        active: state.active.len(),
        steps: encode_steps(&state.histories, &owners),
    };
    postcard::to_extend(&document, Vec::with_capacity(1024 * document.modules.len()))
        .expect("a Vec takes any length")
}

fn encode_module<'a>(module: &'a Loaded, indexes: &HashMap<&ModuleId, usize>) -> Module<'a> {
    let specs = |needed: &'a Requirement| {
        (
            needed.any_of.iter().map(Request::text).collect(),
            needed.line,
        )
    };
    let edge = |edge: &'a Edge| {
        let target = edge
            .target
            .as_ref()
            .and_then(|id| Some((id, *indexes.get(id)?)));
        let is_exact = matches!((&*edge.requirement.any_of, target), ([only], Some((id, _))) if only.text() == id.full());
        let specs = if is_exact {
            (Vec::new(), edge.requirement.line)
        } else {
            specs(&edge.requirement)
        };
        (
            specs,
            code(&BONDS, edge.bond),
            target.map(|(_, index)| index),
        )
    };
    let flags = [
        (module.automatic, AUTOMATIC),
        (module.declared, DECLARED),
        (module.sticky, STICKY),
        (module.has_unload_code, HAS_UNLOAD_CODE),
        (module.guarded, GUARDED),
    ];
    Module {
        full: module.id.full(),
        name_len: module.id.name().len(),
        file: bytes(module.file.as_os_str().as_bytes()),
        asked: if module.asked.text() == module.id.full() {
            ""
        } else {
            module.asked.text()
        },
        flags: flags
            .iter()
            .filter(|(set, _)| *set)
            .map(|(_, bit)| bit)
            .sum(),
        families: module.families.iter().map(String::as_str).collect(),
        conflicts: module.conflicts.iter().map(specs).collect(),
        edges: module.edges.iter().map(edge).collect(),
        reads: module.reads.iter().map(String::as_str).collect(),
    }
}

fn encode_steps<'a>(
    histories: &'a [(Key, Vec<Step>)],
    owners: &HashMap<Owner, u32>,
) -> Vec<WireStep<'a>> {
    let with_track = |(track, (_, steps)): (usize, &'a (Key, Vec<Step>))| {
        steps.iter().map(move |step| (track, step))
    };
    let mut steps: Vec<_> = histories.iter().enumerate().flat_map(with_track).collect();
    steps.sort_by_key(|(_, step)| step.time);

    let mut out = Vec::with_capacity(steps.len() * 5 / 2);
    let mut numbers = vec![None; histories.len()];
    let (mut keys_seen, mut current_owner) = (0, Owner::USER);
    for (track, step) in steps {
        let key = &histories[track].0;
        out.push(numbers[track].map_or_else(
            || WireStep::NewKey(code(&KINDS, key.kind()), key.name()),
            WireStep::Key,
        ));
        if numbers[track].is_none() {
            (numbers[track], keys_seen) = (Some(keys_seen), keys_seen + 1);
        }
        if let Some((owner, _)) = step.op().filter(|(owner, _)| *owner != current_owner) {
            out.push(WireStep::Owner(owners.get(&owner).copied().unwrap_or(0)));
            current_owner = owner;
        }
        out.push(match &step.event {
            Event::Outside(value) => WireStep::Outside(value.as_deref().map(bytes)),
            Event::Op(_, op) => encode_op(op),
        });
    }
    out
}

fn encode_op(op: &Op) -> WireStep<'_> {
    match op {
        Op::Set(value) => WireStep::Set(bytes(value)),
        Op::Unset => WireStep::Unset,
        Op::Add {
            entries,
            end: End::Front,
            if_present: IfPresent::Move,
            priority: 0,
        } if *entries.separator == *b":" => WireStep::Prepend(bytes(&entries.joined)),
        Op::Add {
            entries,
            end,
            if_present,
            priority,
        } => WireStep::Add {
            entries: bytes(&entries.joined),
            separator: bytes(&entries.separator),
            back: *end == End::Back,
            if_present: code(&IF_PRESENT, *if_present),
            priority: *priority,
        },
        Op::Remove(list) => WireStep::Remove {
            entries: bytes(&list.joined),
            separator: bytes(&list.separator),
        },
        Op::Seed {
            entries,
            stays_last,
        } => WireStep::Seed {
            entries: bytes(&entries.joined),
            separator: bytes(&entries.separator),
            stays_last: *stays_last,
        },
    }
}

pub fn decode(bytes: &[u8]) -> Option<State> {
    let Document {
        modules,
        active,
        steps,
    } = postcard::from_bytes(bytes).ok()?;
    let ids: Vec<_> = modules
        .iter()
        .map(|module| ModuleId::new(module.full, module.name_len))
        .collect::<Option<_>>()?;
    let loaded = modules
        .iter()
        .enumerate()
        .map(|(index, module)| decode_module(module, index, &ids).map(Rc::new));
    let all: Vec<_> = loaded.collect::<Option<_>>()?;
    let (active, inactive) = all.split_at_checked(active)?;
    Some(State {
        active: active.to_vec(),
        inactive: inactive.to_vec(),
        histories: decode_steps(steps)?,
    })
}

fn decode_module(module: &Module, index: usize, ids: &[ModuleId]) -> Option<Loaded> {
    let requirement = |(specs, line): &Specs| {
        Some(Requirement {
            any_of: specs
                .iter()
                .map(|spec| spec.parse().ok())
                .collect::<Option<_>>()?,
            line: *line,
        })
    };
    let edge = |(specs, bond, target): &(Specs, u8, Option<usize>)| {
        let target = target.and_then(|index| ids.get(index)).cloned();
        let requirement = match specs {
            (none, line) if none.is_empty() => Requirement {
                line: *line,
                ..Request::exactly(target.as_ref()?).into()
            },
            _ => requirement(specs)?,
        };
        Some(Edge {
            requirement,
            bond: *BONDS.get(usize::from(*bond))?,
            target,
        })
    };
    let strings = |list: &[&str]| list.iter().copied().map(String::from).collect();
    Some(Loaded {
        id: ids[index].clone(),
        file: OsStr::from_bytes(module.file).into(),
        asked: if module.asked.is_empty() {
            Request::exactly(&ids[index])
        } else {
            module.asked.parse().ok()?
        },
        owner: Owner(index as u32 + 1),
        automatic: module.flags & AUTOMATIC != 0,
        declared: module.flags & DECLARED != 0,
        sticky: module.flags & STICKY != 0,
        has_unload_code: module.flags & HAS_UNLOAD_CODE != 0,
        guarded: module.flags & GUARDED != 0,
        families: strings(&module.families),
        conflicts: module
            .conflicts
            .iter()
            .map(requirement)
            .collect::<Option<_>>()?,
        edges: module.edges.iter().map(edge).collect::<Option<_>>()?,
        reads: strings(&module.reads),
    })
}

fn decode_steps(steps: Vec<WireStep>) -> Option<Vec<(Key, Vec<Step>)>> {
    let mut histories: Vec<(Key, Vec<Step>)> = Vec::new();
    let (mut track, mut owner) = (0, Owner::USER);
    let colon = Value::from(":");
    let list = |joined: Bytes, separator: Bytes| Entries {
        joined: joined.into(),
        separator: separator.into(),
    };
    for (step, time) in steps.into_iter().zip(1..) {
        let op = |op| Event::Op(owner, op);
        let event = match step {
            WireStep::NewKey(kind, name) => {
                track = histories.len();
                histories.push((
                    Key::new(*KINDS.get(usize::from(kind))?, name).ok()?,
                    Vec::with_capacity(2),
                ));
                continue;
            }
            WireStep::Key(number) => {
                track = number;
                continue;
            }
            WireStep::Owner(number) => {
                owner = Owner(number);
                continue;
            }
            WireStep::Outside(value) => Event::Outside(value.map(Value::from)),
            WireStep::Set(value) => op(Op::Set(value.into())),
            WireStep::Unset => op(Op::Unset),
            WireStep::Prepend(joined) => op(Op::add(
                Entries {
                    joined: joined.into(),
                    separator: colon.clone(),
                },
                End::Front,
            )),
            WireStep::Add {
                entries,
                separator,
                back,
                if_present,
                priority,
            } => op(Op::Add {
                entries: list(entries, separator),
                end: if back { End::Back } else { End::Front },
                if_present: *IF_PRESENT.get(usize::from(if_present))?,
                priority,
            }),
            WireStep::Remove { entries, separator } => op(Op::Remove(list(entries, separator))),
            WireStep::Seed {
                entries,
                separator,
                stays_last,
            } => op(Op::Seed {
                entries: list(entries, separator),
                stays_last,
            }),
        };
        histories.get_mut(track)?.1.push(Step { time, event });
    }
    Some(histories)
}
