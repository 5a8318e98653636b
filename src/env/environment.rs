//! A set of environment variables, and a change to a shell.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use bstr::ByteSlice;

use super::{Key, Kind, Value};

/// One thing that a shell must set or remove.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub key: Key,
    /// The new value, or `None` to remove the key.
    pub value: Option<Value>,
}

/// Environment variables as a value. `main` captures the process's own once, and passes it down.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Environment(BTreeMap<String, Value>);

impl Environment {
    /// The value of a variable, even an empty one.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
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

    /// All the variables, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// A copy of the variables as a shell would have them after the changes.
    pub fn with(&self, changes: &[Change]) -> Environment {
        let mut env = self.clone();
        for Change { key, value } in changes {
            if key.kind() == Kind::Variable {
                env.set(key.name(), value.clone());
            }
        }
        env
    }

    /// Sets a variable, or unsets it if `value` is `None`.
    pub fn set(&mut self, name: &str, value: Option<Value>) {
        match value {
            Some(value) => self.0.insert(name.to_owned(), value),
            None => self.0.remove(name),
        };
    }
}

/// A variable whose name is not UTF-8 is left out. No module can name it, so it is never changed.
impl FromIterator<(OsString, OsString)> for Environment {
    fn from_iter<I: IntoIterator<Item = (OsString, OsString)>>(pairs: I) -> Self {
        let variables = pairs.into_iter().filter_map(|(name, value)| {
            let name = name.into_string().ok()?;
            Some((name, Value::from(value.into_vec())))
        });
        Environment(variables.collect())
    }
}
