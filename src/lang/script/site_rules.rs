//! Holds a script's changes to the site's rules for single variables.

use super::{Script, Timing};
use crate::config::Protected;
use crate::diagnostic::Result;
use crate::env::{Key, Kind, Op};

impl Script<'_> {
    /// Makes a change to a variable and to those that are linked to it, unless they are protected.
    pub(super) fn edit_under_rules(&mut self, key: &Key, op: &Op, timing: Timing) -> Result<()> {
        let rules = &self.dialect().variable_rules;
        for name in rules.with_linked(key.name()) {
            if rules.is_protected(name) {
                if self.is_time(timing) {
                    self.warn(Protected(name.to_owned()), None)?;
                }
                continue;
            }
            let key = Key::new(Kind::Variable, name)?;
            if let Some(start) = rules.start_for(name, op, || self.variable(name)) {
                self.edit_key(key.clone(), start, timing)?;
            }
            self.edit_key(key, op.clone(), timing)?;
        }
        Ok(())
    }
}
