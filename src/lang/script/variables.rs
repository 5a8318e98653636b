//! The variables that a script sees: the host's, the dialect's, and those that scripts keep private.

use std::cell::RefCell;

use bstr::ByteSlice;

use super::Script;
use crate::env::{Environment, Key, Value};

/// Variables that running scripts have set for themselves and their programs, but not for the
/// user, as with `posix.setenv` or `set env(X)`. The newest setting of a name wins.
#[derive(Default)]
pub struct PrivateVariables(RefCell<Vec<Setting>>);

struct Setting {
    name: String,
    state: State,
}

#[derive(Clone)]
enum State {
    /// The private value, or `None` if the variable is privately unset.
    Private(Option<Value>),
    /// The file has since set the variable for the user.
    Public,
}

impl PrivateVariables {
    pub(super) fn count(&self) -> usize {
        self.0.borrow().len()
    }

    pub(super) fn truncate(&self, count: usize) {
        self.0.borrow_mut().truncate(count);
    }

    fn push(&self, name: &str, state: State) {
        let name = name.to_owned();
        self.0.borrow_mut().push(Setting { name, state });
    }

    fn state(&self, name: &str) -> State {
        let settings = self.0.borrow();
        match settings.iter().rfind(|setting| setting.name == name) {
            Some(newest) => newest.state.clone(),
            None => State::Public,
        }
    }

    fn names(&self) -> Vec<String> {
        let settings = self.0.borrow();
        settings.iter().map(|known| known.name.clone()).collect()
    }

    /// Lets the user's value show again, because a file is changing it.
    pub(super) fn make_public(&self, key: &Key) {
        let is_this = |setting: &Setting| key.is_variable(&setting.name);
        if self.0.borrow().iter().any(is_this) {
            self.push(key.name(), State::Public);
        }
    }
}

impl<'a> Script<'a> {
    /// A variable as the file sees it now.
    pub fn variable(&mut self, name: &str) -> Option<Value> {
        self.host.effects().note_variable(name);
        let value = self.look_up(name);
        if value.is_none() {
            self.last_unset_variable = Some(name.to_owned());
        }
        value
    }

    /// A variable as Tcl's `env` has it. In Environment Modules one that the file has unset is
    /// empty there, so that the file can go on reading it.
    pub fn env_element(&mut self, name: &str) -> Option<Value> {
        let was_reduced = self.reduced_variables.iter().any(|own| own == name);
        let stays_readable = was_reduced && !self.dialect().tcl_like_lmod;
        let value = self.variable(name);
        value.or_else(|| stays_readable.then(Value::default))
    }

    fn look_up(&mut self, name: &str) -> Option<Value> {
        if let State::Private(value) = self.languages.private_variables.state(name) {
            return value;
        }
        if self.dialect().hidden_variables.contains(&name) {
            // What a module has set is not rmod's own.
            let value = self.host.unobserved().variable(name);
            return value.filter(|value| Some(value) != self.languages.env.get(name));
        }
        let mut identity = self.dialect().identity.iter();
        match identity.find(|(variable, _)| *variable == name) {
            Some((_, value)) => Some(Value::from(*value)),
            None => self.host.unobserved().variable(name),
        }
    }

    /// The latest of the variables that the file has read and found unset.
    pub fn last_unset_variable(&self) -> Option<&str> {
        self.last_unset_variable.as_deref()
    }

    /// Sets or unsets a variable until this file ends, without the user's shell seeing it.
    pub fn set_private(&mut self, name: &str, value: Option<Value>) {
        self.reduced_variables.retain(|own| own != name);
        let private = &self.languages.private_variables;
        private.push(name, State::Private(value));
    }

    /// Lets the private variables that are set so far outlive this file, as SitePackage.lua's do.
    pub fn keep_private_variables(&mut self) {
        self.inherited_variables = self.languages.private_variables.count();
    }

    /// The whole environment as the file sees it, which is what its programs get.
    pub fn child_environment(&mut self) -> Environment {
        let mut env = self.host.unobserved().environment();
        for (name, _) in self.dialect().identity {
            env.set(name, self.look_up(name));
        }
        for name in self.dialect().hidden_variables {
            env.set(name, self.look_up(name));
        }
        for name in self.languages.private_variables.names() {
            env.set(&name, self.look_up(&name));
        }
        env
    }

    /// The home directory, if `text` has a `~` that may stand for it. That counts as reading HOME.
    pub fn home_for(&mut self, text: &[u8]) -> Option<&'a Value> {
        if !text.contains(&b'~') {
            return None;
        }
        self.host.effects().note_variable("HOME");
        self.languages.env.get("HOME")
    }

    /// Expands `~` at the start of a value or after a colon, as the shell does for Environment Modules.
    pub fn with_home(&mut self, value: &[u8]) -> Value {
        let Some(home) = self.home_for(value) else {
            return value.into();
        };
        let expand = |entry: &[u8]| match entry {
            [b'~'] | [b'~', b'/', ..] => [home, &entry[1..]].concat(),
            _ => entry.to_vec(),
        };
        bstr::join(":", value.split_str(":").map(expand)).into()
    }
}
