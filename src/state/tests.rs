//! Tests of the stored state, on a sample that the first release wrote.

use std::rc::Rc;

use super::{State, envelope, wire};
use crate::env::{Definitions, Environment, Ledger};
use crate::modulefile::Hiding;

fn released_sample() -> Environment {
    let script = include_str!("../../tests/formats/1/large-state.sh");
    let mut env = Environment::default();
    for line in script.lines() {
        if let Some(assignment) = line.strip_prefix("export ")
            && let Some((name, value)) = assignment.split_once('=')
        {
            env.set(name, Some(value.trim_matches('"').into()));
        }
    }
    env
}

fn released_bytes() -> Vec<u8> {
    let parts = envelope::open(&released_sample()).unwrap();
    parts[0].unpack().unwrap()
}

#[test]
fn a_released_state_is_written_back_byte_for_byte() {
    let bytes = released_bytes();
    assert!(wire::encode(&wire::decode(&bytes).unwrap()) == bytes);
}

#[test]
fn properties_and_standings_follow_the_released_document_as_notes() {
    let released = released_bytes();
    let mut state = wire::decode(&released).unwrap();
    let labelled = Rc::make_mut(&mut state.active[1]);
    labelled.properties.add("arch", "gpu");
    labelled.standing.hiding = Some(Hiding::Plain);

    let stored = [
        &released[..],
        b"\x00\x01\x04arch\x03gpu",
        b"\x01\x01\x02\x00\x00",
    ]
    .concat();
    assert!(wire::encode(&state) == stored);

    let with_unknown_note = [&stored[..], b"\x7f\x01"].concat();
    let read = wire::decode(&with_unknown_note).unwrap();
    assert!(read.active[1].properties.has("arch", "gpu"));
    assert_eq!(read.active[1].standing.hiding, Some(Hiding::Plain));
    assert!(read.active[0].properties.is_empty());
}

#[test]
fn fuzz_state() {
    let env = released_sample();
    let mut state = State::read(&env).unwrap();
    // This value is so long that most mutations would fall inside it.
    state.histories.retain(|(key, _)| !key.is_variable("FLAGS"));

    crate::fuzz::run(&[&wire::encode(&state)], 10_000, |input| {
        let mut damaged = env.clone();
        damaged.set("__RMOD_STATE_1", Some(input.into()));
        assert!(State::read(&damaged).is_err());

        let Some(state) = wire::decode(input) else {
            return false;
        };
        assert!(wire::decode(&wire::encode(&state)).is_some());
        let mut ledger = Ledger::open(Rc::new(env.clone()), state.histories);
        for module in &state.active {
            ledger.withdraw(module.owner);
        }
        ledger.reassert(|_| true);
        ledger.difference(Definitions::All);
        true
    });
}
