//! The directories of software that modules point to. A lock notices when one of them has gone.

use std::collections::BTreeSet;
use std::path::Path;

use super::error::Drift;
use super::format::Lock;
use super::moves::Moves;
use super::step::adds_container_commands;
use crate::env::{Key, Kind, Op};
use crate::state::Recording;

/// A variable with such a word in its name points to a place that comes and goes.
const PASSING_WORDS: [&str; 4] = ["TMP", "TEMP", "SCRATCH", "CACHE"];

/// The directories that the module with this index points to, and that exist.
pub fn directories_of(recording: &Recording, module: usize) -> Vec<String> {
    let paths = paths_of(recording, module).into_iter();
    let directories = paths.filter(|path| Path::new(path).is_dir());
    directories.map(String::from).collect()
}

fn paths_of(recording: &Recording, module: usize) -> BTreeSet<&str> {
    let mut values: Vec<&[u8]> = Vec::new();
    for (_, key, op) in recording.steps.iter().filter(|(by, ..)| *by == module) {
        match op {
            _ if !may_name_software(key) || adds_container_commands(key, op) => {}
            Op::Set(value) => values.extend(value.split(|byte| *byte == b':')),
            Op::Add { entries, .. } => values.extend(entries.iter()),
            _ => {}
        }
    }
    let texts = values
        .into_iter()
        .filter_map(|value| str::from_utf8(value).ok());
    // The part of an address after `https:` is no path.
    texts
        .filter(|text| text.starts_with('/') && !text.starts_with("//"))
        .collect()
}

fn may_name_software(key: &Key) -> bool {
    let name = key.name().to_uppercase();
    let is_passing = PASSING_WORDS.iter().any(|word| name.contains(word));
    key.kind() == Kind::Variable && name != "MODULEPATH" && !is_passing
}

impl Lock {
    /// A line for each directory that has gone, apart from those inside another that has. `now` is
    /// what loading the lock's modules has given.
    pub fn drift_in_software(&self, now: &Recording, moves: &Moves) -> Vec<String> {
        let mut drift = Vec::new();
        for (index, (loaded, _)) in now.modules.iter().enumerate() {
            let module = loaded.id.full();
            let Some(locked) = self.index_of(module) else {
                continue;
            };
            let gone = gone(&self.modules[locked].software, &paths_of(now, index), moves);
            for &directory in &gone {
                let is_inside = |other: &&str| {
                    Path::new(directory) != Path::new(other)
                        && Path::new(directory).starts_with(other)
                };
                if !gone.iter().any(is_inside) {
                    drift.push(Drift::SoftwareMissing { module, directory }.to_string());
                }
            }
        }
        drift
    }
}

/// The missing directories of one module. `then` existed, and `now` are the paths that it gives today.
fn gone<'a>(then: &'a [String], now: &BTreeSet<&'a str>, moves: &Moves) -> Vec<&'a str> {
    // A module that gives another path, as for another user's home, does not need the old one.
    let is_new = |path: &&str| !then.iter().any(|old| moves.agree(old, path));
    let points_elsewhere = now.iter().any(is_new);

    let mut gone = Vec::new();
    for old in then {
        let needed = match now.iter().find(|path| moves.agree(old, path)) {
            Some(path) => *path,
            None if points_elsewhere => continue,
            None => old.as_str(),
        };
        if !Path::new(needed).is_dir() {
            gone.push(needed);
        }
    }
    gone
}
