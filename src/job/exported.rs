//! The exported variables of one path through a script.

use std::path::Path;
use std::rc::Rc;

use bstr::ByteSlice;

use super::table::Table;
use crate::env::{Change, Environment, Kind, Value};

/// The environment in which the script started, and how the path differs from it.
#[derive(Clone, Default)]
pub struct Exported {
    start: Rc<Environment>,
    /// `None` stands for a variable that has been unset.
    differences: Table<Option<Value>>,
}

/// All the paths through a script have the same start.
impl PartialEq for Exported {
    fn eq(&self, other: &Self) -> bool {
        self.differences == other.differences
    }
}

impl Eq for Exported {}

impl Exported {
    /// The variables of a script that has changed none.
    pub fn new(start: Rc<Environment>) -> Self {
        let differences = Table::default();
        Exported { start, differences }
    }

    /// The value of a variable, even an empty one.
    pub fn get(&self, name: &str) -> Option<&Value> {
        match self.differences.get(name) {
            Some(value) => value.as_ref(),
            None => self.start.get(name),
        }
    }

    /// The value of a variable, if it is UTF-8 and not empty.
    pub fn text(&self, name: &str) -> Option<&str> {
        let text = self.get(name)?.to_str().ok()?;
        (!text.is_empty()).then_some(text)
    }

    /// The value of a variable, if it is an absolute path.
    pub fn path(&self, name: &str) -> Option<&Path> {
        let path = self.get(name)?.as_path();
        path.is_absolute().then_some(path)
    }

    /// Sets a variable, or unsets it if `value` is `None`.
    pub fn set(&mut self, name: &str, value: Option<Value>) {
        let differs = value.as_ref() != self.start.get(name);
        self.differences.set(name, differs.then_some(value));
    }

    /// Makes the changes that a module command prints.
    pub fn apply(&mut self, changes: &[Change]) {
        for Change { key, value } in changes {
            if key.kind() == Kind::Variable {
                self.set(key.name(), value.clone());
            }
        }
    }

    /// All the variables, as a program that starts here would get them.
    pub fn to_environment(&self) -> Environment {
        let mut env = Environment::clone(&self.start);
        let mut set = |name: &str, value: &Option<Value>| env.set(name, value.clone());
        self.differences.for_each(&mut set);
        env
    }
}
