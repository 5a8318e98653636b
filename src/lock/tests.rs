//! Tests of a lock's file, on a sample that the first release wrote.

use std::path::Path;

use super::{ContainerCommands, FORMAT, Lock};
use crate::diagnostic::Result;
use crate::env::Environment;
use crate::state::Recording;

const RELEASED: &str = include_str!("../../tests/formats/1/rmod.lock");

fn recording(lock: &Lock) -> Result<Recording> {
    lock.to_recording(&Environment::default(), ContainerCommands::Locate)
}

#[test]
fn a_released_lock_is_written_back_byte_for_byte() {
    let mut env = Environment::default();
    env.set("HOME", Some("/".into()));
    let mut lock = Lock::parse(RELEASED, Path::new("")).unwrap();
    let recording = lock.to_recording(&env, ContainerCommands::Locate).unwrap();
    for module in &mut lock.modules {
        module.record = None;
    }
    lock.add_effects(&recording).unwrap();
    assert_eq!(lock.into_text().unwrap(), RELEASED);
}

/// The checksum is made right, so that the code behind it is reached.
#[test]
fn fuzz_locks() {
    let sample = RELEASED
        .replace("-O2 ", "")
        .replace("  - [container-commands]\n", "  - [unset, A]\n");
    crate::fuzz::run(&[sample.as_bytes()], 600, |input| {
        let Ok(lock) = serde_saphyr::from_slice::<Lock>(input) else {
            return false;
        };
        let Ok(first) = recording(&lock) else {
            return false;
        };
        if lock.format == FORMAT {
            let again = Lock::parse(&lock.into_text().unwrap(), Path::new("")).unwrap();
            assert_eq!(recording(&again).unwrap().steps, first.steps);
        }
        true
    });
}
