//! The warnings that a catalog keeps until the end of the command.

use foldhash::HashSet;

use crate::diagnostic::Diagnostic;

/// Each warning once, however often it was met.
#[derive(Default)]
pub(super) struct Warnings {
    pub in_order: Vec<Diagnostic>,
    known: HashSet<Diagnostic>,
}

impl Warnings {
    /// Keeps a warning, unless the same one is kept already.
    pub fn add(&mut self, warning: Diagnostic) {
        if self.known.insert(warning.clone()) {
            self.in_order.push(warning);
        }
    }
}
