//! Writes the history of each key that an older tool has changed, as if rmod had changed it.

use super::{OlderTool, undo};
use crate::engine::Session;
use crate::env::{Key, Kind, Op, Owner, Value};

/// Some modules' changes to one key, oldest first.
pub type KeySteps = Vec<(Owner, Op)>;

impl Session<'_> {
    /// Writes a history that starts before the modules, and ends at the value that the shell has.
    pub(super) fn write_history(
        &mut self,
        key: &Key,
        mut steps: KeySteps,
        tools: &[&dyn OlderTool],
    ) {
        let env = self.catalog().env();
        let is_variable = key.kind() == Kind::Variable;
        let present = env.get(key.name()).cloned();
        if is_variable {
            // A value made from the date or a process number comes out differently each time.
            if let (Some((_, Op::Set(last))), Some(present)) = (steps.last_mut(), &present) {
                *last = present.clone();
            }
            let undoing = if steps.iter().any(|(_, op)| replaces_value(op)) {
                setting(self.value_on_stack(key, &steps, tools))
            } else {
                undo::undoing_additions(env, key, &steps, tools)
            };
            self.ledger.presume(key, undoing);
        }
        for (owner, op) in steps {
            self.ledger.apply(owner, key, op);
        }
        if is_variable {
            self.ledger.impose(key, setting(present));
        }
    }

    /// Whether rmod's own modules and the foreign ones all set this variable as a whole.
    pub(super) fn is_plain_variable(&self, key: &Key, foreign: &KeySteps) -> bool {
        let own = self.ledger.ops(key).map(|(_, op)| op);
        let mut ops = own.chain(foreign.iter().map(|(_, op)| op));
        key.kind() == Kind::Variable && ops.all(replaces_value)
    }

    /// Writes the history of a plain variable anew, after the tool has taken a turn with it.
    ///
    /// The tool may have left a value of some unloaded module's. That must not pass for the user's.
    pub(super) fn rewrite_history(
        &mut self,
        key: &Key,
        foreign: KeySteps,
        original: Option<Value>,
        tools: &[&dyn OlderTool],
    ) {
        let own = self.ledger.ops(key).map(|(owner, op)| (owner, op.clone()));
        let mut steps: KeySteps = own.collect();
        let start = if steps.is_empty() {
            self.value_on_stack(key, &foreign, tools).or(original)
        } else {
            original
        };
        steps.extend(foreign);
        let Some((_, last)) = steps.last_mut() else {
            return;
        };
        let present = self.catalog().env().get(key.name()).cloned();
        *last = setting(present);

        self.ledger.cancel(key, |_, _| true);
        self.ledger.impose(key, setting(start));
        for (owner, op) in steps {
            self.ledger.apply(owner, key, op);
        }
    }

    /// The value before the steps. The tools keep it only if the first to replace it was `pushenv`.
    fn value_on_stack(
        &self,
        key: &Key,
        steps: &KeySteps,
        tools: &[&dyn OlderTool],
    ) -> Option<Value> {
        let is_push = |owner: Owner| {
            let traces = self.owned_by(owner).map_or(&[][..], |one| &one.traces);
            traces.iter().any(|trace| trace.pushes(key.name()))
        };
        let replacing = steps.iter().filter(|(_, op)| replaces_value(op));
        let pushes: Vec<_> = replacing.map(|(owner, _)| is_push(*owner)).collect();
        if pushes.first() != Some(&true) {
            return None;
        }
        let count = pushes.iter().filter(|is_push| **is_push).count();
        let kept = |tool: &&dyn OlderTool| tool.value_before(self.catalog(), key.name(), count);
        tools.iter().find_map(kept)
    }
}

fn replaces_value(op: &Op) -> bool {
    matches!(op, Op::Set(_) | Op::Unset)
}

/// The operation that gives a variable this value.
pub fn setting(value: Option<Value>) -> Op {
    value.map_or(Op::Unset, Op::Set)
}
