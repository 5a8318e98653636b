//! Holds a log to the results of format 1, which is unpacked and packed whole by every command.

use std::rc::Rc;

use super::{continued, started};
use crate::env::{Definitions, End, Entries, Environment, Event, IfPresent, Key, Kind, Ledger};
use crate::env::{Op, Owner, Value};
use crate::modulefile::{Bond, Requirement};
use crate::name::{ModuleId, Request};
use crate::state::envelope::{self, Part};
use crate::state::wire::{self, entry};
use crate::state::{Edge, Loaded, PREFIX, State};

const NAMES: [&str; 5] = ["PATH", "MANPATH", "MODULEPATH", "CC", "greet"];
const ENTRIES: [&str; 7] = ["/a", "/b", "/c", "/a:/d", "/e", "", ":"];

/// A way to store a state.
type Format = fn(&State) -> Vec<Part>;

fn whole(state: &State) -> Vec<Part> {
    vec![Part::pack(&wire::encode(state))]
}

fn logged(state: &State) -> Vec<Part> {
    continued(state).unwrap_or_else(|| started(state))
}

/// The key of one of the [`NAMES`], or of a variable that no other module has.
fn some_key(random: &mut fastrand::Rng) -> Key {
    match NAMES.get(random.usize(..NAMES.len() + 3)) {
        Some(&"greet") => Key::new(Kind::Alias, "greet").unwrap(),
        Some(name) => Key::own(name),
        None => Key::own(&format!("OWN{}", random.u32(..))),
    }
}

fn some_op(random: &mut fastrand::Rng) -> Op {
    let entries = Entries::colon_separated(random.choice(ENTRIES).unwrap());
    let ways = [IfPresent::Move, IfPresent::Leave, IfPresent::Repeat];
    match random.u8(..12) {
        0 => Op::Unset,
        1 => Op::Set(entries.joined),
        2 => Op::Remove(entries),
        3 => Op::Seed {
            entries,
            stays_last: random.bool(),
        },
        _ => Op::Add {
            entries,
            end: random.choice([End::Front, End::Back]).unwrap(),
            if_present: random.choice(ways).unwrap(),
            priority: random.choice([0, 0, 0, 5]).unwrap(),
        },
    }
}

fn new_module(state: &State, name: &str) -> Loaded {
    let id = ModuleId::from_full(name);
    let owner = Owner((state.active.len() + state.inactive.len()) as u32 + 1);
    let mut module = Loaded::new(id.clone(), name.into(), Request::exactly(&id), owner);
    module.properties.add("name", name);
    module.edges.extend(state.active.last().map(|last| Edge {
        requirement: Requirement {
            any_of: Rc::new([last.exactly()]),
            line: Some(1),
        },
        bond: Bond::Depends,
        target: Some(last.id.clone()),
    }));
    module
}

/// Runs one command in a shell, and gives what `act` gave.
fn command<T>(
    shell: &mut Environment,
    format: Format,
    act: impl FnOnce(&mut State, &mut Ledger) -> T,
) -> T {
    let mut state = State::read(shell).unwrap();
    let mut ledger = Ledger::open(Rc::new(shell.clone()), std::mem::take(&mut state.histories));
    let answer = act(&mut state, &mut ledger);
    let mut changes = ledger.difference(Definitions::Touched);
    state.histories = ledger.close();
    changes.extend(envelope::seal(&format(&state), shell));
    *shell = shell.with(&changes);
    answer
}

/// A shell whose first module takes so much room that many entries fit after it.
fn large_shell(format: Format) -> Environment {
    let mut shell = Environment::default();
    shell.set("PATH", Some("/bin".into()));
    command(&mut shell, format, |state, ledger| {
        let module = new_module(state, "large/1");
        let mut random = fastrand::Rng::with_seed(0);
        let noise: String = (0..12_000).map(|_| random.alphanumeric()).collect();
        ledger.apply(module.owner, &Key::own("LARGE"), Op::Set(noise.into()));
        state.active.push(Rc::new(module));
    });
    shell
}

/// Does one thing that the seed picks, and gives what the ledger said on the way.
fn take_turn(shell: &mut Environment, format: Format, seed: u64) -> String {
    let random = &mut fastrand::Rng::with_seed(seed);
    if random.u8(..8) == 0 {
        let edited = random.choice(ENTRIES).filter(|_| random.bool());
        shell.set(random.choice(NAMES).unwrap(), edited.map(Value::from));
    }
    command(shell, format, |state, ledger| {
        let mut module = new_module(state, &format!("m{seed}/1"));
        let savepoint = ledger.mark();
        for _ in 0..random.u8(..4) {
            ledger.apply(module.owner, &some_key(random), some_op(random));
        }
        let other = random.usize(..state.active.len());
        match random.u8(..24) {
            0 | 1 if other > 0 => ledger.withdraw(state.active.remove(other).owner),
            2 if other > 0 => {
                ledger.withdraw(state.active[other].owner);
                state.inactive.push(state.active.remove(other));
            }
            3 | 4 => Rc::make_mut(&mut state.active[other]).automatic ^= true,
            5 => ledger.impose(&some_key(random), some_op(random)),
            6 => ledger.reassert(|_| true),
            7 => ledger.roll_back(savepoint),
            8 => ledger.cancel(&some_key(random), |_, op| op.entries().is_some()),
            _ => module.sticky = random.bool(),
        }
        state.active.push(Rc::new(module));

        let key = some_key(random);
        let ops: Vec<_> = ledger.ops(&key).map(|(_, op)| op).collect();
        let mut changes = ledger.difference(Definitions::All);
        changes.sort_by_key(|change| change.key.clone());
        format!("{:?}", (ledger.get(&key), ops, changes))
    })
}

/// All that a shell holds, with a module's name in place of the number of each owner.
fn contents(shell: &Environment) -> Vec<String> {
    let state = State::read(shell).unwrap();
    let modules = || state.active.iter().chain(&state.inactive);
    let named = |owner| {
        modules()
            .find(|module| module.owner == owner)
            .map(|module| &module.id)
    };
    let mut lines = vec![state.active.len().to_string()];
    for module in modules() {
        let mut module = Loaded::clone(module);
        module.owner = Owner::USER;
        lines.push(format!("{module:?}"));
    }
    let mut histories = state.histories.to_vec();
    histories.retain(|(key, _)| !key.is_variable("LARGE"));
    histories.sort_by_key(|(key, _)| key.clone());
    for (key, steps) in histories {
        lines.extend(steps.iter().map(|step| match &step.event {
            Event::Op(owner, op) => format!("{key} {:?} {op:?}", named(*owner)),
            outside => format!("{key} {outside:?}"),
        }));
    }
    let is_shown = |name: &str| !name.starts_with(PREFIX) && name != "LARGE";
    let variables = shell.iter().filter(|(name, _)| is_shown(name));
    lines.extend(variables.map(|variable| format!("{variable:?}")));
    lines
}

#[test]
fn a_log_holds_what_format_1_holds() {
    let mut longest = 0;
    for round in 0..60 {
        let mut usual = large_shell(whole);
        let mut with_log = large_shell(logged);
        for seed in round * 25..(round + 1) * 25 {
            let answers = take_turn(&mut usual, whole, seed);
            assert_eq!(take_turn(&mut with_log, logged, seed), answers, "{seed}");
            assert_eq!(contents(&with_log), contents(&usual), "{seed}");
            longest = longest.max(envelope::open(&with_log).unwrap().len());
        }
    }
    assert!(longest > 8, "no log had more than {longest} parts");
}

/// A shell whose log has a few entries.
fn shell_with_entries() -> Environment {
    let mut shell = large_shell(logged);
    for name in ["a/1", "b/1"] {
        command(&mut shell, logged, |state, ledger| {
            let module = new_module(state, name);
            let op = Op::add(Entries::colon_separated(name), End::Front);
            ledger.apply(module.owner, &Key::own("MODULEPATH"), op);
            state.active.push(Rc::new(module));
        });
    }
    shell
}

#[test]
fn damage_to_any_variable_of_a_log_is_found_at_once() {
    let shell = shell_with_entries();
    let variables = shell.iter().filter(|(name, _)| name.starts_with(PREFIX));
    for (name, value) in variables {
        for at in (0..value.len()).step_by(value.len() / 20 + 1) {
            let mut changed = value.to_vec();
            changed[at] = if changed[at] == b'9' { b'0' } else { b'9' };
            let mut damaged = shell.clone();
            damaged.set(name, Some(changed.into()));
            assert!(State::read(&damaged).is_err(), "{name} at {at}");
        }
    }
}

#[test]
fn fuzz_entry() {
    let shell = shell_with_entries();
    let modules = State::read(&shell).unwrap().active;
    let last = envelope::open(&shell).unwrap().pop().unwrap();
    crate::fuzz::run(&[&last.unpack().unwrap()], 10_000, |input| {
        let entry = entry::read(input, &modules[..2]);
        entry.is_some_and(|entry| entry::read_steps(&entry.steps, &mut 0).is_some())
    });
}
