//! Compares what two tools made of one module.

use std::collections::BTreeSet;

use serde::Serialize;

use super::tool::{Snapshot, Trial};

/// The outcome for one module.
pub enum Verdict {
    FailsUnderBoth,
    Compared(Vec<Difference>),
}

/// One thing that the two shells do not have alike.
#[derive(Serialize)]
pub struct Difference {
    /// `load` or `unload`.
    pub after: &'static str,
    pub name: String,
    pub theirs: Option<String>,
    pub rmod: Option<String>,
    /// It is one of the differences that the migration guide lists.
    pub on_purpose: bool,
}

impl Verdict {
    /// Compares the other tool's trial with rmod's.
    pub fn of(theirs: &Trial, ours: &Trial) -> Self {
        match (theirs.has_loaded(), ours.has_loaded()) {
            (false, false) => Verdict::FailsUnderBoth,
            (true, true) => Verdict::Compared(differences(theirs, ours)),
            _ => Verdict::Compared(vec![Difference {
                after: "load",
                name: "the module".to_owned(),
                theirs: Some(fate(theirs)),
                rmod: Some(fate(ours)),
                on_purpose: false,
            }]),
        }
    }
}

fn fate(trial: &Trial) -> String {
    let word = if trial.has_loaded() { "loads" } else { "fails" };
    word.to_owned()
}

fn differences(theirs: &Trial, ours: &Trial) -> Vec<Difference> {
    let mut found = differences_after("load", &theirs.after_load, &ours.after_load);
    for mut difference in differences_after("unload", &theirs.after_unload, &ours.after_unload) {
        // rmod's unload gives back exactly what there was.
        difference.on_purpose |= difference.rmod.as_ref() == ours.at_start.get(&difference.name);
        found.push(difference);
    }
    found
}

fn differences_after(after: &'static str, theirs: &Snapshot, ours: &Snapshot) -> Vec<Difference> {
    let names: BTreeSet<&String> = theirs.keys().chain(ours.keys()).collect();
    let mut found = Vec::new();
    for name in names {
        let their_value = theirs.get(name);
        let our_value = ours.get(name);
        if their_value == our_value {
            continue;
        }
        found.push(Difference {
            after,
            name: name.clone(),
            theirs: their_value.cloned(),
            rmod: our_value.cloned(),
            // The older tools tidy a search path's other entries, which rmod leaves alone.
            on_purpose: name.ends_with("PATH") && tidied(their_value) == tidied(our_value),
        });
    }
    found
}

/// A search path's entries, without empty ones, repeated ones or trailing slashes.
fn tidied(search_path: Option<&String>) -> Vec<&str> {
    let mut entries = Vec::new();
    for entry in search_path.map_or("", String::as_str).split(':') {
        let entry = entry.trim_end_matches('/');
        if !entry.is_empty() && !entries.contains(&entry) {
            entries.push(entry);
        }
    }
    entries
}
