//! The histories that one command leaves for the next.
//!
//! A large shell has thousands of steps, and one more load needs almost none of them. They may
//! therefore stay packed in an [`Archive`], which is unpacked only if someone asks for a history.

use std::any::Any;
use std::cell::OnceCell;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use foldhash::HashMap;

use super::{Key, Outline, Step};

/// A key, and the steps that made its value.
pub type History = (Key, Vec<Step>);

/// Every step in an archive has an earlier time than this.
pub(super) const AFTER_ARCHIVE: u32 = 1 << 31;

/// Histories that are still packed, and what is known of them without unpacking them.
pub trait Archive: Any {
    /// The outline of a key's history. Every history that [`Outline::of`] takes has one.
    fn outline(&self, key: &Key) -> Option<&Outline>;

    /// If this is false, the key has no history. If it is true, it probably has one.
    fn may_hold(&self, key: &Key) -> bool;

    /// All the histories.
    fn unpack(&self) -> Vec<History>;
}

/// What one command has added to the histories in an archive.
#[derive(Clone, Default)]
pub struct Addition {
    /// For each key, the steps that follow those in the archive.
    pub steps: Vec<History>,
    /// The new outlines of those keys.
    pub outlines: Vec<Outline>,
}

/// The history of each key that a module has changed. Reading it as a list unpacks it.
#[derive(Clone, Default)]
pub struct Histories {
    packed: Option<(Rc<dyn Archive>, Addition)>,
    unpacked: OnceCell<Vec<History>>,
}

impl Histories {
    /// The histories in an archive, followed by an addition.
    pub fn packed(archive: Rc<dyn Archive>, addition: Addition) -> Self {
        Histories {
            packed: Some((archive, addition)),
            unpacked: OnceCell::new(),
        }
    }

    /// The archive and the addition, if the histories still consist of those.
    pub fn as_packed(&self) -> Option<(&Rc<dyn Archive>, &Addition)> {
        let (archive, addition) = self.packed.as_ref()?;
        Some((archive, addition))
    }

    /// The steps of one key. This unpacks nothing for a key that is known to have none.
    pub fn of(&self, key: &Key) -> &[Step] {
        if let Some((archive, addition)) = &self.packed
            && addition.steps.is_empty()
        {
            if let Some(steps) = archive.outline(key).and_then(Outline::whole_history) {
                return steps;
            }
            if !archive.may_hold(key) {
                return &[];
            }
        }
        let found = self.iter().find(|(own, _)| own == key);
        found.map_or(&[], |(_, steps)| steps)
    }

    /// All the histories, as a list.
    pub fn into_list(mut self) -> Vec<History> {
        std::mem::take(&mut *self)
    }

    fn unpack(&self) -> Vec<History> {
        match &self.packed {
            None => Vec::new(),
            Some((archive, addition)) if addition.steps.is_empty() => archive.unpack(),
            Some((archive, addition)) => {
                joined(archive.unpack().into_iter().chain(addition.steps.clone()))
            }
        }
    }
}

/// Joins the pieces of each key's history, which must come oldest first.
pub fn joined(pieces: impl IntoIterator<Item = History>) -> Vec<History> {
    let mut histories: Vec<History> = Vec::new();
    let mut indexes: HashMap<Key, usize> = HashMap::default();
    for (key, steps) in pieces {
        let index = *indexes.entry(key.clone()).or_insert(histories.len());
        match histories.get_mut(index) {
            Some((_, earlier)) => earlier.extend(steps),
            None => histories.push((key, steps)),
        }
    }
    histories
}

impl From<Vec<History>> for Histories {
    fn from(histories: Vec<History>) -> Self {
        Histories {
            packed: None,
            unpacked: histories.into(),
        }
    }
}

impl Deref for Histories {
    type Target = Vec<History>;

    fn deref(&self) -> &Vec<History> {
        self.unpacked.get_or_init(|| self.unpack())
    }
}

/// Histories that may have been changed are no longer those of their archive.
impl DerefMut for Histories {
    fn deref_mut(&mut self) -> &mut Vec<History> {
        self.unpacked.get_or_init(|| self.unpack());
        self.packed = None;
        self.unpacked.get_mut().expect("it has just been unpacked")
    }
}

impl<'a> IntoIterator for &'a Histories {
    type Item = &'a History;
    type IntoIter = std::slice::Iter<'a, History>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a> IntoIterator for &'a mut Histories {
    type Item = &'a mut History;
    type IntoIter = std::slice::IterMut<'a, History>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl PartialEq for Histories {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Histories {}

impl fmt::Debug for Histories {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.deref().fmt(f)
    }
}
