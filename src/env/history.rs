//! The ordered steps that made one value, and the same history with some steps taken out.

use super::merge::merge;
use super::op::{self, Op};
use super::{Key, Value};

/// Who took a step: one load of one module, or the user through a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Owner(pub u32);

impl Owner {
    /// `use` and `unuse`, which `reset` takes back.
    pub const USER: Owner = Owner(0);
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The value as it came from outside: the start, the user, conda.
    Outside(Option<Value>),
    Op(Owner, Op),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The step's place among those of all keys. Stored in that order, a module's steps compress well.
    pub time: u32,
    pub event: Event,
}

impl Step {
    pub fn op(&self) -> Option<(Owner, &Op)> {
        match &self.event {
            Event::Op(owner, op) => Some((*owner, op)),
            Event::Outside(_) => None,
        }
    }
}

pub fn value(key: &Key, steps: &[Step]) -> Option<Value> {
    let whole = |(index, step)| match step {
        &Step {
            event: Event::Outside(ref value),
            ..
        } => Some((index + 1, value.as_ref())),
        Step {
            event: Event::Op(_, Op::Set(value)),
            ..
        } => Some((index + 1, Some(value))),
        Step {
            event: Event::Op(_, Op::Unset),
            ..
        } => Some((index + 1, None)),
        _ => None,
    };
    let (from, start) = steps
        .iter()
        .enumerate()
        .rev()
        .find_map(whole)
        .unwrap_or((0, None));
    if from == steps.len() {
        return start.cloned();
    }
    fn ops(steps: &[Step]) -> Vec<&Op> {
        steps.iter().filter_map(|step| Some(step.op()?.1)).collect()
    }
    op::replay(key, start, &ops(&steps[..from]), &ops(&steps[from..]))
}

/// The history as if the dropped steps had never been taken. Outside values that say nothing new go too,
/// so there is at most one more of them than there are operations.
pub fn without(key: &Key, steps: &[Step], dropped: impl Fn(&Step) -> bool) -> Vec<Step> {
    let separator = steps
        .iter()
        .rev()
        .find_map(|step| step.op()?.1.entries())
        .map(|entries| &entries.separator);
    let mut kept: Vec<Step> = Vec::with_capacity(steps.len());
    let mut diverged = false;
    for (index, step) in steps.iter().enumerate() {
        let Event::Outside(edited) = &step.event else {
            if dropped(step) {
                diverged = true;
            } else {
                kept.push(step.clone());
            }
            continue;
        };
        let new = value(key, &kept);
        let old = if diverged {
            value(key, &steps[..index])
        } else {
            new.clone()
        };
        let merged = match (edited, separator) {
            _ if *edited == old => continue,
            (Some(edited), Some(separator)) if old != new => {
                merge_lists(key, &old, &new, edited, separator)
            }
            // `setenv PATH /x:$PATH` sets a list too, and the user has added to it in the same way.
            (Some(edited), None)
                if old != new && key.name().ends_with("PATH") && grew(&old, edited) =>
            {
                merge_lists(key, &old, &new, edited, b":")
            }
            _ => edited.clone(),
        };
        if kept.last().is_some_and(|last| last.op().is_none()) {
            kept.pop();
        }
        if merged != value(key, &kept) {
            kept.push(Step {
                time: step.time,
                event: Event::Outside(merged),
            });
        }
    }
    kept
}

fn grew(old: &Option<Value>, edited: &Value) -> bool {
    old.as_ref().is_some_and(|old| {
        op::split(old, b":").all(|entry| op::split(edited, b":").any(|kept| kept == entry))
    })
}

fn merge_lists(
    key: &Key,
    old: &Option<Value>,
    new: &Option<Value>,
    edited: &Value,
    separator: &[u8],
) -> Option<Value> {
    let [old_list, new_list, edited_list] = [old.as_deref(), new.as_deref(), Some(edited)]
        .map(|value| op::entries_of(key, value, separator));
    match merge(&old_list, &new_list, &edited_list) {
        merged if merged == new_list && !edited.is_empty() => new.clone(),
        merged if merged.is_empty() => (edited.is_empty() || new.is_some()).then(Value::default),
        merged => op::joined(key, &merged, separator),
    }
}
