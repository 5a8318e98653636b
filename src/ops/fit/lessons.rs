//! What the files have turned out to do, where the index saw something else.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use crate::engine::Conduct;
use crate::modulefile::{Need, Relations};
use crate::name::{ModuleId, VersionOrder};

/// What was believed of a module when it was chosen.
pub struct Belief {
    pub id: ModuleId,
    pub file: PathBuf,
    pub relations: Relations,
    /// Its file failed for the index too.
    pub is_suspect: bool,
}

/// What a failed load has shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lesson {
    /// Some file has other requirements or conflicts than was believed.
    OtherRelations,
    /// A file fails whenever it runs.
    BrokenFile,
    /// No other choice would do better.
    Nothing,
}

/// What one command has learnt so far. It is not kept for the next.
#[derive(Default)]
pub struct Lessons {
    relations: HashMap<PathBuf, Relations>,
    failed: HashSet<PathBuf>,
    unwanted: HashSet<PathBuf>,
}

impl Lessons {
    /// What a file was seen to do at load, if that was a surprise.
    pub fn relations(&self, file: &Path) -> Option<&Relations> {
        self.relations.get(file)
    }

    /// Whether a file is broken, so that another version has to do.
    pub fn has_failed(&self, file: &Path) -> bool {
        !self.failed.is_empty() && self.failed.contains(file)
    }

    /// Whether a hidden module is to answer only to its full name.
    pub fn is_unwanted(&self, file: &Path) -> bool {
        self.unwanted.contains(file)
    }

    /// Notes that a hidden module was chosen although nothing asked for it. False if that was known.
    pub fn note_unwanted(&mut self, file: PathBuf) -> bool {
        self.unwanted.insert(file)
    }

    /// Learns from a load that has failed.
    pub fn learn(
        &mut self,
        beliefs: Vec<Belief>,
        mut conduct: HashMap<ModuleId, Conduct>,
        order: VersionOrder,
    ) -> Lesson {
        let mut has_learnt = false;
        let mut suspects = Vec::new();
        for belief in beliefs {
            let Some(conduct) = conduct.remove(&belief.id) else {
                continue;
            };
            if belief.is_suspect && conduct.loaded_at_end.is_none() {
                suspects.push(belief.file.clone());
            }
            let revised = revise(&belief.relations, conduct, order);
            if revised != belief.relations {
                self.relations.insert(belief.file, revised);
                has_learnt = true;
            }
        }
        if has_learnt {
            return Lesson::OtherRelations;
        }
        // A file that fails takes those that were loading it along, and they were chosen earlier.
        if suspects.pop().is_some_and(|file| self.failed.insert(file)) {
            return Lesson::BrokenFile;
        }
        Lesson::Nothing
    }
}

/// A need that the file did not state stands if it was met, since a guard may have skipped it.
fn revise(believed: &Relations, conduct: Conduct, order: VersionOrder) -> Relations {
    let mut revised = believed.clone();
    if let Some(loaded) = &conduct.loaded_at_end {
        let was_met = |need: &Need| {
            need.requests().any(|request| {
                loaded
                    .newest_first()
                    .any(|module| module.answers(&request, order))
            })
        };
        revised
            .needs
            .retain(|need| conduct.relations.needs.contains(need) || was_met(need));
    }
    revised.merge(conduct.relations);
    // A file that unloads a module and then loads it again has nothing against it.
    let stays_away = |id: &&ModuleId| {
        let loaded = conduct.loaded_at_end.as_ref();
        loaded.is_some_and(|loaded| loaded.newest_first().all(|module| module.id != **id))
    };
    let unloaded = conduct.unloaded.iter().filter(stays_away);
    revised.merge(Relations {
        conflicts: unloaded.map(ToString::to_string).collect(),
        ..Relations::default()
    });
    revised
}
