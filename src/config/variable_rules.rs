//! What a site has laid down for single variables: which are protected, linked, or have a first value.

use crate::diagnostic::Cause;
use crate::env::{End, Entries, IfPresent, Op, Value, split};

/// The warning that a change to a protected variable gets.
#[derive(Debug, thiserror::Error)]
#[error("{0} is protected, and stays as it is")]
pub struct Protected(pub String);

impl Cause for Protected {}

/// The rules that a script's changes to variables follow.
#[derive(Clone, Debug, Default)]
pub struct VariableRules {
    /// No module changes these.
    pub protected: Vec<String>,
    /// A change to the first variable of a pair is made to the second too.
    pub links: Vec<(String, String)>,
    /// What a list starts from, if it is unset when an entry is added.
    pub initial: Vec<(String, String)>,
}

impl VariableRules {
    /// The rules of a site that has none.
    pub const NONE: VariableRules = VariableRules {
        protected: Vec::new(),
        links: Vec::new(),
        initial: Vec::new(),
    };

    pub fn is_empty(&self) -> bool {
        self.protected.is_empty() && self.links.is_empty() && self.initial.is_empty()
    }

    pub fn is_protected(&self, name: &str) -> bool {
        self.protected.iter().any(|own| own == name)
    }

    /// The variable itself, and then all that its links lead to, each once.
    pub fn with_linked<'a>(&'a self, name: &'a str) -> Vec<&'a str> {
        let mut names = vec![name];
        let mut next = 0;
        while let Some(&source) = names.get(next) {
            for (from, to) in &self.links {
                if from == source && !names.contains(&to.as_str()) {
                    names.push(to);
                }
            }
            next += 1;
        }
        names
    }

    /// What has to come before an addition, so that the list starts from its first value.
    ///
    /// A list that has those entries already gets the operation too. It changes nothing then, but
    /// keeps them there when the module that brought them is unloaded.
    pub fn start_for(
        &self,
        name: &str,
        op: &Op,
        present_value: impl FnOnce() -> Option<Value>,
    ) -> Option<Op> {
        let Op::Add { entries, .. } = op else {
            return None;
        };
        let (_, first_value) = self.initial.iter().rfind(|(own, _)| own == name)?;
        let initial = Entries {
            joined: first_value.as_str().into(),
            separator: entries.separator.clone(),
        };
        let has_them = |value: Value| {
            let has = |entry| split(&value, &initial.separator).any(|own| own == entry);
            initial.iter().all(has)
        };
        present_value().is_none_or(has_them).then_some(Op::Add {
            entries: initial,
            end: End::Back,
            if_present: IfPresent::Leave,
            priority: 0,
        })
    }
}
