//! The `env` key of a draft: a script's changes to variables, folded into YAML's five steps.

use serde::Serialize;

use super::section::{Items, Section};
use super::utf8;
use crate::author::Reason;
use crate::env::{End, Entries, IfPresent, Op};

/// The changes to variables. YAML makes them in the order of these fields.
#[derive(Default, Serialize)]
pub struct Env {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) unset: Vec<String>,
    #[serde(skip_serializing_if = "Section::is_empty")]
    pub(super) set: Section<Items>,
    #[serde(skip_serializing_if = "Section::is_empty")]
    pub(super) remove: Section<Items>,
    #[serde(skip_serializing_if = "Section::is_empty")]
    pub(super) prepend: Section<Items>,
    #[serde(skip_serializing_if = "Section::is_empty")]
    pub(super) append: Section<Items>,
    #[serde(skip_serializing_if = "Section::is_empty")]
    pub(super) separators: Section<String>,
}

impl Env {
    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.unset.is_empty()
            && self.set.is_empty()
            && self.remove.is_empty()
            && self.prepend.is_empty()
            && self.append.is_empty()
    }

    /// Adds a change to the variable `name`.
    pub fn edit(&mut self, name: &str, op: &Op) -> Result<(), Reason> {
        match op {
            Op::Set(value) => {
                self.forget_all_but_set(name);
                self.set.entry(name).0 = vec![utf8(value)?];
            }
            Op::Unset => {
                self.forget_all_but_set(name);
                self.set.remove(name);
                self.unset.push(name.to_owned());
            }
            Op::Add {
                entries,
                end,
                if_present: if_present @ (IfPresent::Move | IfPresent::Leave),
                priority: 0,
            } => {
                let new = self.split(name, entries)?;
                let lists = match end {
                    End::Front => &mut self.prepend,
                    End::Back => &mut self.append,
                };
                add(&mut lists.entry(name).0, new, *end, *if_present);
            }
            Op::Remove(entries) => {
                let new = self.split(name, entries)?;
                let list = &mut self.remove.entry(name).0;
                add(list, new, End::Back, IfPresent::Move);
            }
            Op::Add { .. } | Op::Seed { .. } => {
                let name = name.to_owned();
                return Err(Reason::PriorityOrRepeat { name });
            }
        }
        Ok(())
    }

    /// Every value that it gives to a variable.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let sections = [
            &mut self.set,
            &mut self.remove,
            &mut self.prepend,
            &mut self.append,
        ];
        let lists = sections.into_iter().flat_map(Section::values_mut);
        lists.flat_map(|list| &mut list.0)
    }

    /// A variable that is set again keeps its place under `set`.
    fn forget_all_but_set(&mut self, name: &str) {
        self.unset.retain(|other| other != name);
        self.remove.remove(name);
        self.prepend.remove(name);
        self.append.remove(name);
    }

    /// Gives the entries one by one, and notes their separator unless it is the usual one.
    fn split(&mut self, name: &str, entries: &Entries) -> Result<Vec<String>, Reason> {
        if *entries.separator != *b":" {
            *self.separators.entry(name) = utf8(&entries.separator)?;
        }
        entries.iter().map(utf8).collect()
    }
}

fn add(list: &mut Vec<String>, mut new: Vec<String>, end: End, if_present: IfPresent) {
    if if_present == IfPresent::Leave {
        new.retain(|entry| !list.contains(entry));
    } else {
        list.retain(|entry| !new.contains(entry));
    }
    let at = match end {
        End::Front => 0,
        End::Back => list.len(),
    };
    list.splice(at..at, new);
}
