//! The ordered steps that made one value, and the same history with some steps taken out.

use super::merge::merge;
use super::op::{Op, split};
use super::{Key, Value, list};

/// Who took a step: one load of one module, or the user through a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Owner(pub u32);

impl Owner {
    /// The owner of the steps of `use` and `unuse`, which `reset` takes back.
    pub const USER: Owner = Owner(0);
}

/// Something that happened to a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The value was found to be this. It came from outside rmod: from a login, the user, or conda.
    Outside(Option<Value>),
    /// An owner applied an operation.
    Op(Owner, Op),
}

/// An event in the history of one key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The step's place among those of all keys. Stored in that order, steps compress well.
    pub time: u32,
    pub event: Event,
}

impl Step {
    /// The operation and its owner, unless the step came from outside.
    pub fn op(&self) -> Option<(Owner, &Op)> {
        match &self.event {
            Event::Op(owner, op) => Some((*owner, op)),
            Event::Outside(_) => None,
        }
    }

    pub(super) fn is_outside(&self) -> bool {
        matches!(self.event, Event::Outside(_))
    }
}

/// The value that a history gives.
pub fn value(key: &Key, steps: &[Step]) -> Option<Value> {
    let (start, first_edit) = last_whole_value(steps);
    let (earlier, edits) = steps.split_at(first_edit);
    if edits.is_empty() {
        return start.cloned();
    }
    list::replay(key, start, &operations(earlier), &operations(edits))
}

/// The value from the last step that replaces the whole of it, and the index of the next step.
fn last_whole_value(steps: &[Step]) -> (Option<&Value>, usize) {
    for (index, step) in steps.iter().enumerate().rev() {
        match &step.event {
            Event::Outside(value) => return (value.as_ref(), index + 1),
            Event::Op(_, Op::Set(value)) => return (Some(value), index + 1),
            Event::Op(_, Op::Unset) => return (None, index + 1),
            Event::Op(..) => {}
        }
    }
    (None, 0)
}

fn operations(steps: &[Step]) -> Vec<&Op> {
    let ops = steps.iter().filter_map(Step::op);
    ops.map(|(_, op)| op).collect()
}

/// The history as it would be if the dropped operations had never been applied.
///
/// Each edit from outside is carried over to the value as it would then have been. Outside values
/// that say nothing new go too, so there is at most one more of them than there are operations.
pub fn without(key: &Key, steps: &[Step], is_dropped: impl Fn(&Step) -> bool) -> Vec<Step> {
    let separator = last_separator(steps);
    let mut kept: Vec<Step> = Vec::with_capacity(steps.len());
    let mut has_dropped_any = false;
    for (index, step) in steps.iter().enumerate() {
        let Event::Outside(edited) = &step.event else {
            if is_dropped(step) {
                has_dropped_any = true;
            } else {
                kept.push(step.clone());
            }
            continue;
        };

        let new = value(key, &kept);
        let old = if has_dropped_any {
            value(key, &steps[..index])
        } else {
            new.clone()
        };
        // A value from outside that the remaining steps give anyway is no edit to carry over.
        if *edited != old && *edited != new {
            let edit = Edit { old, edited };
            let merged = edit.carry_over(key, &new, separator);
            push_outside(key, &mut kept, step.time, merged);
        }
    }
    kept
}

/// The separator of the last list operation, if the key has been used as a list.
fn last_separator(steps: &[Step]) -> Option<&[u8]> {
    let mut ops = steps.iter().rev().filter_map(Step::op);
    let entries = ops.find_map(|(_, op)| op.entries())?;
    Some(&entries.separator)
}

/// Adds an outside value in place of any that ends the history, unless it says nothing new.
fn push_outside(key: &Key, steps: &mut Vec<Step>, time: u32, outside: Option<Value>) {
    if steps.last().is_some_and(Step::is_outside) {
        steps.pop();
    }
    if outside != value(key, steps) {
        let event = Event::Outside(outside);
        steps.push(Step { time, event });
    }
}

/// Something outside rmod turned the value `old` into `edited`.
struct Edit<'a> {
    old: Option<Value>,
    edited: &'a Option<Value>,
}

impl Edit<'_> {
    /// What the edit would have made of `new`. A list takes the same additions, deletions and
    /// moves. Any other value is the user's, and stays as it is.
    fn carry_over(
        &self,
        key: &Key,
        new: &Option<Value>,
        separator: Option<&[u8]>,
    ) -> Option<Value> {
        let edited = self.edited.as_ref()?;
        if self.old == *new {
            return Some(edited.clone());
        }
        let separator = match separator {
            Some(separator) => separator,
            // `setenv PATH /x:$PATH` sets a list too, and the user has added to it in the same way.
            None if key.name().ends_with("PATH") && self.keeps_every_entry(edited) => b":",
            None => return Some(edited.clone()),
        };

        let old_list = list::entries_of(key, self.old.as_deref(), separator);
        let new_list = list::entries_of(key, new.as_deref(), separator);
        let edited_list = list::entries_of(key, Some(edited), separator);
        let merged = merge(&old_list, &new_list, &edited_list);
        if merged == new_list && !edited.is_empty() {
            return new.clone();
        }
        if merged.is_empty() {
            let stays_set = edited.is_empty() || new.is_some();
            return stays_set.then(Value::default);
        }
        list::value_of(key, &merged, separator)
    }

    fn keeps_every_entry(&self, edited: &Value) -> bool {
        let Some(old) = &self.old else {
            return false;
        };
        split(old, b":").all(|entry| split(edited, b":").any(|kept| kept == entry))
    }
}
