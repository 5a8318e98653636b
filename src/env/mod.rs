//! The environment as a value, the ledger of what modules did to it, and the difference to hand a shell.

mod error;
mod history;
mod key;
mod ledger;
mod merge;
mod op;
#[cfg(test)]
mod properties;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::ops::Deref;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;
use std::rc::Rc;

use bstr::ByteSlice;

pub use error::Error;
pub use history::{Event, Owner, Step};
pub use key::{Key, Kind};
pub use ledger::{Ledger, Mark};
pub use op::{End, Entries, IfPresent, Op, split};

/// Bytes that a shell is given as data, always quoted.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Value(Rc<[u8]>);

impl Value {
    pub fn as_path(&self) -> &Path {
        Path::new(OsStr::from_bytes(&self.0))
    }
}

impl<T: AsRef<[u8]> + ?Sized> From<&T> for Value {
    fn from(bytes: &T) -> Self {
        Value(bytes.as_ref().into())
    }
}

impl From<Vec<u8>> for Value {
    fn from(bytes: Vec<u8>) -> Self {
        Value(bytes.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

impl Deref for Value {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_bstr().fmt(f)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_bstr().fmt(f)
    }
}

/// One line of the difference between two shells. `None` removes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub key: Key,
    pub value: Option<Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Environment(BTreeMap<String, Value>);

impl Environment {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    /// A variable that is set to something.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?
            .to_str()
            .ok()
            .filter(|text| !text.is_empty())
    }

    /// A variable that holds an absolute path.
    pub fn path(&self, name: &str) -> Option<&Path> {
        self.get(name)
            .map(Value::as_path)
            .filter(|path| path.is_absolute())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// As a shell's would be after the changes.
    pub fn with(&self, changes: &[Change]) -> Environment {
        let mut env = self.clone();
        let variables = changes
            .iter()
            .filter(|change| change.key.kind() == Kind::Variable);
        variables.for_each(|change| env.set(change.key.name(), change.value.clone()));
        env
    }

    pub fn set(&mut self, name: &str, value: Option<Value>) {
        match value {
            Some(value) => self.0.insert(name.to_owned(), value),
            None => self.0.remove(name),
        };
    }
}

/// No module can name a variable whose name is not UTF-8, so those are left out, and so left alone.
impl FromIterator<(OsString, OsString)> for Environment {
    fn from_iter<I: IntoIterator<Item = (OsString, OsString)>>(pairs: I) -> Self {
        let named = |(name, value): (OsString, OsString)| {
            Some((name.into_string().ok()?, value.into_vec().into()))
        };
        Environment(pairs.into_iter().filter_map(named).collect())
    }
}
