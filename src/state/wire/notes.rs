//! The notes that may follow a document. They hold what a shell can do without.
//!
//! The first release reads a document and passes over whatever follows it. A state with notes
//! therefore still serves in a job that runs an older rmod.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::modulefile::{Ban, Hiding, Standing, Trace};
use crate::name::{Variant, VariantSource};
use crate::state::{Loaded, Ties};

/// A new kind of note goes at the end. A reader stops at the first note that it does not know, so
/// notes are written in the order of their kinds. `module` is an index into the document's modules.
#[derive(Serialize, Deserialize)]
enum Note<'a> {
    /// One value of a module's property.
    Property {
        module: usize,
        name: &'a str,
        value: &'a str,
    },
    Standing {
        module: usize,
        /// An index into [`HIDINGS`].
        hiding: usize,
        is_hidden_when_loaded: bool,
        /// An index into [`BANS`].
        ban: usize,
    },
    Trace {
        module: usize,
        trace: Trace,
    },
    Variant {
        module: usize,
        name: &'a str,
        value: &'a str,
        is_boolean: bool,
        /// An index into [`SOURCES`].
        source: usize,
    },
    Ties {
        module: usize,
        ties: Ties,
    },
}

const HIDINGS: [Option<Hiding>; 4] = [
    None,
    Some(Hiding::Soft),
    Some(Hiding::Plain),
    Some(Hiding::Hard),
];

const BANS: [Option<Ban>; 3] = [None, Some(Ban::Coming), Some(Ban::InForce)];

const SOURCES: [VariantSource; 3] = [
    VariantSource::Request,
    VariantSource::RequestAndDefault,
    VariantSource::Default,
];

/// Adds the notes on the active modules to the bytes of their document.
pub fn append(active: &[Rc<Loaded>], mut bytes: Vec<u8>) -> Vec<u8> {
    let modules = || active.iter().enumerate();
    let properties = modules().flat_map(|(index, module)| property_notes(index, module));
    let standings = modules().filter_map(|(index, module)| standing_note(index, module.standing));
    let traces = modules().flat_map(|(index, module)| trace_notes(index, module));
    let variants = modules().flat_map(|(index, module)| variant_notes(index, module));
    let ties = modules().filter_map(|(index, module)| ties_note(index, &module.ties));
    let notes = properties.chain(standings).chain(traces).chain(variants);
    for note in notes.chain(ties) {
        bytes = postcard::to_extend(&note, bytes).expect("a Vec takes any length");
    }
    bytes
}

fn property_notes(module: usize, loaded: &Loaded) -> impl Iterator<Item = Note<'_>> {
    let properties = loaded.properties.iter();
    properties.map(move |(name, value)| Note::Property {
        module,
        name,
        value,
    })
}

fn standing_note<'a>(module: usize, standing: Standing) -> Option<Note<'a>> {
    if standing == Standing::default() {
        return None;
    }
    Some(Note::Standing {
        module,
        hiding: HIDINGS.iter().position(|one| *one == standing.hiding)?,
        is_hidden_when_loaded: standing.is_hidden_when_loaded,
        ban: BANS.iter().position(|one| *one == standing.ban)?,
    })
}

fn trace_notes(module: usize, loaded: &Loaded) -> impl Iterator<Item = Note<'_>> {
    let traces = loaded.traces.iter().cloned();
    traces.map(move |trace| Note::Trace { module, trace })
}

fn variant_notes(module: usize, loaded: &Loaded) -> impl Iterator<Item = Note<'_>> {
    loaded.variants.iter().filter_map(move |variant| {
        Some(Note::Variant {
            module,
            name: &variant.name,
            value: &variant.value,
            is_boolean: variant.is_boolean,
            source: SOURCES.iter().position(|one| *one == variant.source)?,
        })
    })
}

fn ties_note<'a>(module: usize, ties: &Ties) -> Option<Note<'a>> {
    let ties = (*ties != Ties::default()).then(|| ties.clone())?;
    Some(Note::Ties { module, ties })
}

/// Puts what the notes say into the active modules of their document.
pub fn apply(mut bytes: &[u8], active: &mut [Rc<Loaded>]) {
    while let Ok((note, rest)) = postcard::take_from_bytes(bytes) {
        bytes = rest;
        apply_note(note, active);
    }
}

/// Gives `None` for a note that points at nothing.
fn apply_note(note: Note, active: &mut [Rc<Loaded>]) -> Option<()> {
    match note {
        Note::Property {
            module,
            name,
            value,
        } => {
            let loaded = Rc::make_mut(active.get_mut(module)?);
            loaded.properties.add(name, value);
        }
        Note::Standing {
            module,
            hiding,
            is_hidden_when_loaded,
            ban,
        } => {
            let loaded = Rc::make_mut(active.get_mut(module)?);
            loaded.standing = Standing {
                hiding: *HIDINGS.get(hiding)?,
                is_hidden_when_loaded,
                ban: *BANS.get(ban)?,
            };
        }
        Note::Trace { module, trace } => {
            let loaded = Rc::make_mut(active.get_mut(module)?);
            loaded.traces.push(trace);
        }
        Note::Variant {
            module,
            name,
            value,
            is_boolean,
            source,
        } => {
            let loaded = Rc::make_mut(active.get_mut(module)?);
            loaded.variants.set(Variant {
                name: name.to_owned(),
                value: value.to_owned(),
                is_boolean,
                source: *SOURCES.get(source)?,
            });
        }
        Note::Ties { module, ties } => Rc::make_mut(active.get_mut(module)?).ties = ties,
    }
    Some(())
}
