//! What a site's rules make of one module, as far as listings show it.

use super::Hiding;

/// Whether a module is hidden or forbidden. The default is a module that is neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub hiding: Option<Hiding>,
    /// It is left out of the list of loaded modules too.
    pub is_hidden_when_loaded: bool,
    pub ban: Option<Ban>,
}

/// A rule against loading a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ban {
    /// It comes into force within some days.
    Coming,
    InForce,
}
