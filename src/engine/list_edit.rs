//! The user's own changes to a list such as PATH: `prepend-path`, `append-path` and `remove-path`.

use super::Session;
use super::host::check_edit;
use crate::config::Protected;
use crate::diagnostic::Result;
use crate::env::{End, Entries, IfPresent, Key, Kind, Op, Owner, Value, split};
use crate::glob;

/// One change to a list.
#[derive(Clone)]
pub struct ListEdit {
    pub variable: String,
    pub separator: Value,
    pub action: ListAction,
}

/// What is done to the list. Each value may hold several entries.
#[derive(Clone)]
pub enum ListAction {
    /// Adds entries. The dialect says what becomes of one that the list has.
    Add(End, Vec<Value>),
    /// Adds entries, also those that the list has.
    AddAgain(End, Vec<Value>),
    Remove(Vec<Value>),
    /// Removes the entries that match these wildcard patterns.
    RemoveMatching(Vec<Value>),
    /// Removes the entries at these places, which count from 0. Any other value means no entry.
    RemoveAt(Vec<Value>),
}

impl Session<'_> {
    /// Changes a list, as if the user had done so by hand.
    pub fn edit_list(&mut self, edit: &ListEdit) -> Result<()> {
        let rules = &self.dialect().variable_rules;
        for name in rules.with_linked(&edit.variable) {
            if rules.is_protected(name) {
                self.warn(Protected(name.to_owned()));
                continue;
            }
            let key = Key::new(Kind::Variable, name)?;
            let Some(op) = self.op_for(&key, edit) else {
                continue;
            };
            if let Some(start) = rules.start_for(name, &op, || self.ledger.get(&key)) {
                self.edit_as_user(key.clone(), start)?;
            }
            self.edit_as_user(key, op)?;
        }
        self.settle()
    }

    fn edit_as_user(&mut self, key: Key, op: Op) -> Result<()> {
        if key == self.context.modulepath_key {
            // It is another way to say `use` or `unuse`, so `reset` takes it back.
            check_edit(&key, &op)?;
            self.apply(Owner::USER, &key, op);
            return Ok(());
        }
        self.edit_for_good(&key, op)
    }

    fn op_for(&self, key: &Key, edit: &ListEdit) -> Option<Op> {
        let entries = |values: &[Value]| {
            let values: Vec<&[u8]> = values.iter().map(|value| &**value).collect();
            Entries {
                joined: values.join(&*edit.separator).into(),
                separator: edit.separator.clone(),
            }
        };
        let add = |end: End, values: &[Value], if_present: IfPresent| Op::Add {
            entries: entries(values),
            end,
            if_present,
            priority: 0,
        };
        match &edit.action {
            ListAction::Add(end, values) => Some(add(*end, values, self.dialect().if_present)),
            ListAction::AddAgain(end, values) => Some(add(*end, values, IfPresent::Repeat)),
            ListAction::Remove(values) => Some(Op::Remove(entries(values))),
            ListAction::RemoveMatching(patterns) => {
                let list = self.ledger.get(key)?;
                let is_meant = |entry: &&[u8]| patterns.iter().any(|one| glob::matches(one, entry));
                let meant = split(&list, &edit.separator).filter(is_meant);
                let meant: Vec<_> = meant.map(Value::from).collect();
                (!meant.is_empty()).then(|| Op::Remove(entries(&meant)))
            }
            // Another copy of the entry may stand elsewhere, and that one stays.
            ListAction::RemoveAt(places) => {
                let list = self.ledger.get(key)?;
                let numbered = split(&list, &edit.separator).enumerate();
                let places: Vec<_> = places.iter().map(Value::to_string).collect();
                let kept = numbered.filter(|(place, _)| !places.contains(&place.to_string()));
                let kept: Vec<_> = kept.map(|(_, entry)| Value::from(entry)).collect();
                if kept.is_empty() {
                    return Some(Op::Unset);
                }
                Some(Op::Set(entries(&kept).joined))
            }
        }
    }
}
