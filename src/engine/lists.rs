//! The variables in which the older tools list the active modules, and which rmod keeps up too.

use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;

use crate::env::Value;
use crate::state::Loaded;

/// A variable that has one entry for each active module.
pub struct ListVariable {
    pub variable: &'static str,
    entry: fn(&Loaded) -> &[u8],
}

pub static LISTS: [ListVariable; 2] = [
    ListVariable {
        variable: "LOADEDMODULES",
        entry: |module| module.listed_name().as_bytes(),
    },
    ListVariable {
        variable: "_LMFILES_",
        entry: |module| module.file.as_os_str().as_bytes(),
    },
];

pub fn list_named(variable: &str) -> Option<&'static ListVariable> {
    LISTS.iter().find(|list| list.variable == variable)
}

impl ListVariable {
    /// The variable's value. It is unset when no module is active.
    pub fn value(&self, active: &[Rc<Loaded>]) -> Option<Value> {
        let entries: Vec<_> = active.iter().map(|module| (self.entry)(module)).collect();
        (!entries.is_empty()).then(|| entries.join(&b':').into())
    }
}
