//! Keeps a path entry that a script removes, if more than one module has put it there.

use super::Session;
use crate::env::{Entries, Key, Op};
use crate::modulefile::Trace;

impl Session<'_> {
    /// The operation without the entries that it only counts down, or `None` if it has no others.
    pub(super) fn spare_shared_entries(&mut self, key: &Key, op: Op) -> Option<Op> {
        let Op::Remove(entries) = &op else {
            return Some(op);
        };
        if !self.dialect().counts_path_entries || self.frame().module.declared {
            return Some(op);
        }
        let separator = entries.separator.clone();
        let mut removed = Vec::new();
        for entry in entries.iter() {
            let countdown = Trace::CountedDown {
                variable: key.name().to_owned(),
                entry: entry.to_vec(),
            };
            let additions = self.ledger.times_added(key, entry, &separator);
            if additions > self.count_traces(&countdown) + 1 {
                self.frame_mut().module.traces.push(countdown);
            } else {
                removed.push(entry);
            }
        }
        let joined = removed.join(&*separator).into();
        (!removed.is_empty()).then_some(Op::Remove(Entries { joined, separator }))
    }

    fn count_traces(&self, wanted: &Trace) -> usize {
        let active = self.active().iter().map(|module| &**module);
        let modules = active.chain(self.in_progress());
        let traces = modules.flat_map(|module| &module.traces);
        traces.filter(|trace| *trace == wanted).count()
    }
}
