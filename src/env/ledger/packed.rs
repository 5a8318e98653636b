//! Adds steps to histories that stay packed, and unpacks them once that is no longer enough.
//!
//! While they are packed, a list's track starts from its outline in place of its stored steps.

use super::track::Track;
use super::{Ledger, can_be_taken_back};
use crate::env::stored::{Addition, Archive};
use crate::env::{Event, Histories, Key, Outline, Step};

impl Ledger {
    /// Gives every stored history its track. It must come before any step is dropped.
    pub(super) fn unpack(&mut self) {
        if let Some(stored) = self.packed.take() {
            self.take_in(stored);
        }
    }

    pub(super) fn take_in(&mut self, stored: Histories) {
        self.tracks.reserve(stored.len());
        self.by_key.reserve(stored.len());
        for (key, steps) in stored.into_list() {
            match self.by_key.get(&key) {
                Some(&index) => self.tracks[index].replace_stored(steps),
                None => drop(self.add_track(key, steps)),
            }
        }
    }

    /// Gives a track to a key that has none, and gives its index.
    pub(super) fn start_track(&mut self, key: &Key) -> usize {
        let Some(archive) = self.archive() else {
            return self.add_track(key.clone(), Vec::new());
        };
        if let Some(outline) = archive.outline(key) {
            let (key, steps) = outline.abridged.clone();
            return self.add_track(key, steps);
        }
        if archive.may_hold(key) {
            self.unpack();
        }
        match self.by_key.get(key) {
            Some(&index) => index,
            None => self.add_track(key.clone(), Vec::new()),
        }
    }

    /// Closes the ledger, if its histories are packed and this command has only added to them.
    pub(super) fn close_packed(&mut self) -> Option<Histories> {
        let (archive, _) = self.packed.as_ref()?.as_packed()?;
        let mut addition = Addition::default();
        for track in &self.tracks {
            if !track.is_touched(&self.dropped) {
                continue;
            }
            let key = &track.key;
            let value = || track.value(&self.dropped);
            if let Some(outline) = archive.outline(key) {
                let steps = steps_after(outline, track)?;
                addition.steps.push((key.clone(), steps.to_vec()));
                let (_, outlined) = &outline.abridged;
                let all = [outlined, steps].concat();
                addition.outlines.push(Outline::of_list(key, &all, value()));
                continue;
            }
            let steps = track.live_steps(&self.dropped);
            if steps.iter().any(can_be_taken_back) {
                addition.outlines.extend(Outline::of(key, &steps, value));
                addition.steps.push((key.clone(), steps));
            }
        }
        let histories = Histories::packed(archive.clone(), addition);
        self.packed = None;
        self.tracks.clear();
        self.by_key.clear();
        Some(histories)
    }

    fn archive(&self) -> Option<&dyn Archive> {
        let (archive, _) = self.packed.as_ref()?.as_packed()?;
        Some(&**archive)
    }
}

/// The steps to store after the outlined ones, or `None` if a stored step may have to go. They start
/// with the value that this command found, if that is an edit.
fn steps_after<'a>(outline: &Outline, track: &'a Track) -> Option<&'a [Step]> {
    let with_found = &track.steps[track.found_at..];
    let (found, own) = with_found.split_first()?;
    if own.iter().any(Step::is_outside) {
        return None;
    }
    match &found.event {
        Event::Outside(value) if outline.gives(value.as_ref()) => Some(own),
        _ if outline.ends_from_outside => None,
        _ => Some(with_found),
    }
}
