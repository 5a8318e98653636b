//! The ways in which finding a module can fail, and their words.

use std::fmt;

use crate::diagnostic::{Category, Cause};

/// No module on MODULEPATH answers a request.
#[derive(Debug)]
pub struct NotFound {
    /// The request, as it was typed.
    pub request: String,
    /// What the request stands for, if it is an alias.
    pub alias_of: Option<String>,
    pub(super) advice: String,
}

impl fmt::Display for NotFound {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let request = &self.request;
        match &self.alias_of {
            None => write!(f, "no module {request} on MODULEPATH"),
            Some(target) => write!(
                f,
                "{request} is an alias of {target}, which is not on MODULEPATH"
            ),
        }
    }
}

impl Cause for NotFound {
    fn category(&self) -> Category {
        Category::Missing
    }

    fn hint(&self) -> Option<String> {
        Some(self.advice.clone())
    }
}
