//! Finds what is no longer as a lock has it. Each function gives one line for each difference.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::error::Drift;
use super::format::{Lock, LockedModule};
use super::moves::Moves;
use super::step::adds_container_commands;
use crate::container::Store;
use crate::diagnostic::Result;
use crate::digest;
use crate::env::{Key, Op};
use crate::modulefile::Container;
use crate::state::{Loaded, Recording};

impl Lock {
    /// The drift that shows before any modulefile is run: in the dialect, the files and the images.
    pub fn drift_on_disk(&self, dialect: &str, store: &Store) -> Vec<String> {
        let mut drift = Vec::new();
        if self.dialect != dialect {
            drift.push(Drift::Dialect {
                then: &self.dialect,
                now: dialect,
            });
        }
        for locked in &self.modules {
            let LockedModule { module, file, .. } = locked;
            if has_changed(locked) {
                drift.push(Drift::FileChanged { module, file });
            }
            if let Some(container) = &locked.container {
                drift.extend(container.drift(module, store));
            }
        }
        as_lines(&drift)
    }

    /// Whether the text of any modulefile is not what it was.
    pub fn has_changed_files(&self) -> bool {
        self.modules.iter().any(has_changed)
    }

    /// What the changes to files come to. `then` is the lock's own recording, and `now` is the
    /// outcome of loading its modules.
    pub fn consequences(
        &self,
        then: &Recording,
        now: Result<Recording>,
        moves: &Moves,
    ) -> Vec<String> {
        let now = match now {
            Ok(now) => now,
            Err(failure) => {
                let place = failure.place.as_ref().map(|place| format!("{place}: "));
                let reason = place.unwrap_or_default() + &failure.message;
                return as_lines(&[Drift::EffectsUnknown { reason }]);
            }
        };
        let mut lines = self.drift_in_modules(&now);
        lines.extend(new_needs(then, &now));
        lines.extend(different_effects(then, &now, moves));
        if then.code != now.code || then.lasting != now.lasting {
            lines.push(Drift::OtherCode.to_string());
        }
        if lines.is_empty() {
            lines.push(Drift::SameEffects.to_string());
        }
        lines
    }

    /// The drift in which modules are loaded, and from which files and images. `now` is what
    /// loading the lock's modules has given.
    pub fn drift_in_modules(&self, now: &Recording) -> Vec<String> {
        let mut drift = Vec::new();
        for locked in &self.modules {
            let LockedModule { module, file, .. } = locked;
            let mut all_loaded = now.modules.iter();
            match all_loaded.find(|(loaded, _)| loaded.id.full() == module) {
                Some((loaded, container)) => {
                    drift.extend(other_file(locked, loaded));
                    drift.extend(other_image(locked, container.as_ref()));
                }
                None => drift.push(Drift::NotLoaded { module, file }),
            }
        }
        for (loaded, _) in &now.modules {
            let module = loaded.id.full();
            if self.index_of(module).is_none() {
                drift.push(Drift::AlsoLoaded { module });
            }
        }
        as_lines(&drift)
    }
}

/// A lock loads only its own modules, so a file's new requirement shows as one that is not met.
fn new_needs(then: &Recording, now: &Recording) -> Vec<String> {
    let mut drift = Vec::new();
    for (loaded, _) in &now.modules {
        let earlier = then.modules.iter().filter(|(old, _)| old.id == loaded.id);
        let old_edges = earlier.flat_map(|(old, _)| &old.edges);
        let known: Vec<_> = old_edges.map(|edge| &edge.requirement.any_of).collect();
        for edge in &loaded.edges {
            if edge.target.is_none() && !known.contains(&&edge.requirement.any_of) {
                drift.push(Drift::NewNeed {
                    module: loaded.id.full(),
                    needed: edge.requirement.to_string(),
                });
            }
        }
    }
    as_lines(&drift)
}

/// A file that has gone is not yet drift: it may be found elsewhere on MODULEPATH.
fn has_changed(locked: &LockedModule) -> bool {
    digest::of_file(locked.file.as_ref()).is_ok_and(|now| now != locked.sha256)
}

/// A file that has only moved is no drift.
fn other_file<'a>(locked: &'a LockedModule, loaded: &Loaded) -> Option<Drift<'a>> {
    let is_same = loaded.file == Path::new(&locked.file)
        || digest::of_file(&loaded.file).is_ok_and(|now| now == locked.sha256);
    (!is_same).then(|| Drift::OtherFile {
        module: &locked.module,
        then: &locked.file,
        now: loaded.file.clone(),
    })
}

fn other_image<'a>(locked: &'a LockedModule, container: Option<&Container>) -> Option<Drift<'a>> {
    let then = locked.container.as_ref().map(|container| &container.image);
    let now = container.map(|container| container.image.to_string());
    let module = &locked.module;
    (now.as_ref() != then).then_some(Drift::OtherImage { module, now })
}

/// The drift in what the modules do, whatever the order of their steps. A module's file may be
/// unchanged, and yet read another variable's value or another file. Only the modules that both
/// recordings have are compared.
pub fn different_effects(then: &Recording, now: &Recording, moves: &Moves) -> Vec<String> {
    let recordings = [then, now];
    let is_in_both = |module: &str| {
        let has_it = |one: &&Recording| {
            one.modules
                .iter()
                .any(|(loaded, _)| loaded.id.full() == module)
        };
        recordings.iter().all(has_it)
    };
    let then = effects_of(then);
    let now = effects_of(now);
    let subjects: BTreeSet<_> = then.keys().chain(now.keys()).collect();

    let mut drift = Vec::new();
    for subject in subjects {
        let (module, key) = subject;
        if !agree(then.get(subject), now.get(subject), moves) && is_in_both(module) {
            drift.push(Drift::OtherEffect {
                module,
                key: key.name(),
                then: listed(then.get(subject)),
                now: listed(now.get(subject)),
            });
        }
    }
    as_lines(&drift)
}

/// Whether two lists of descriptions are the same, apart from paths that have moved.
fn agree(then: Option<&Vec<String>>, now: Option<&Vec<String>>, moves: &Moves) -> bool {
    let mut unmatched: Vec<_> = now.into_iter().flatten().collect();
    for old in then.into_iter().flatten() {
        let Some(index) = unmatched.iter().position(|new| moves.agree(old, new)) else {
            return false;
        };
        unmatched.remove(index);
    }
    unmatched.is_empty()
}

/// For each module and key, the sorted descriptions of what the module did to the key.
fn effects_of(recording: &Recording) -> BTreeMap<(&str, &Key), Vec<String>> {
    let mut effects: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (module, key, op) in &recording.steps {
        let (loaded, _) = &recording.modules[*module];
        let descriptions = effects.entry((loaded.id.full(), key)).or_default();
        descriptions.push(describe(key, op));
    }
    for descriptions in effects.values_mut() {
        descriptions.sort();
    }
    effects
}

fn describe(key: &Key, op: &Op) -> String {
    match op {
        // Their directory differs from one user to another.
        _ if adds_container_commands(key, op) => "its container's commands".to_owned(),
        Op::Set(value) => format!("{value:?}"),
        Op::Add { entries, .. } => format!("the entry {:?}", entries.joined),
        Op::Remove(entries) => format!("a removal of {:?}", entries.joined),
        Op::Unset | Op::Seed { .. } => "an unset".to_owned(),
    }
}

fn listed(descriptions: Option<&Vec<String>>) -> String {
    match descriptions {
        Some(descriptions) => descriptions.join(", "),
        None => "nothing".to_owned(),
    }
}

fn as_lines(drift: &[Drift]) -> Vec<String> {
    drift.iter().map(Drift::to_string).collect()
}
