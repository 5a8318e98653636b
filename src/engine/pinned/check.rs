//! Checks that the files have left a pinned set whole, whatever else they have done.

use foldhash::HashSet;

use super::Pins;
use crate::diagnostic::Result;
use crate::engine::Session;
use crate::engine::error::Error;
use crate::name::{Fit, ModuleId, Request};

impl Session<'_> {
    /// Fails if the loaded modules do not fit together. `staying` are those whose files did not run.
    pub(super) fn check_pins_hold(
        &mut self,
        pins: &Pins,
        staying: &HashSet<ModuleId>,
    ) -> Result<()> {
        self.relink();
        let dangling = self.dangling_edges();
        let lost = self.lost_pin(pins, staying);
        if let Some(module) = lost.or_else(|| dangling.first()?.edge().target.clone()) {
            let module = module.to_string();
            return Err(Error::PinLost { module }.into());
        }
        match self
            .second_version(pins)
            .or_else(|| self.unheeded_conflict())
        {
            Some([one, other]) => Err(Error::PinsClash { one, other }.into()),
            None => Ok(()),
        }
    }

    /// A pinned module that was loaded, and has gone.
    fn lost_pin(&self, pins: &Pins, staying: &HashSet<ModuleId>) -> Option<ModuleId> {
        let conduct = &self.pinning.as_ref()?.conduct;
        let has_run = |id| {
            conduct
                .get(id)
                .is_some_and(|file| file.loaded_at_end.is_some())
        };
        let pinned = || pins.modules.iter().map(|pin| &pin.id);
        // A script that loads another version of its own name is listed as that version.
        let is_there = |id: &ModuleId| {
            let mut versions = self.active.versions(id);
            versions.any(|module| pins.modules.with_id(&module.id).is_some())
        };
        let mut were_there = pinned().filter(|id| staying.contains(*id) || has_run(*id));
        were_there.find(|id| !is_there(id)).cloned()
    }

    /// A module that is not pinned, and another version of it. Some dialects let both be loaded.
    fn second_version(&self, pins: &Pins) -> Option<[String; 2]> {
        let pinned: HashSet<_> = pins.modules.iter().map(|pin| &pin.id).collect();
        let active = || self.active().iter().map(|module| &module.id);
        active().filter(|id| !pinned.contains(id)).find_map(|new| {
            let other = self.active.versions(new).find(|other| other.id != *new)?;
            Some([new.to_string(), other.id.to_string()])
        })
    }

    /// Two modules that conflict. Under Lmod, a conflict says nothing against a later module.
    fn unheeded_conflict(&self) -> Option<[String; 2]> {
        let conduct = &self.pinning.as_ref()?.conduct;
        let order = self.dialect().order;
        self.active().iter().find_map(|holder| {
            let conflicts = conduct.get(&holder.id)?.relations.conflicts.iter();
            let mut requests = conflicts.filter_map(|text| text.parse::<Request>().ok());
            let other = requests.find_map(|request| {
                let mut others = self
                    .active
                    .named(request.first_part())
                    .filter(|other| !other.id.same_name(&holder.id));
                others.find(|other| {
                    request.fit(&other.id, order) == Fit::Sure
                        && other.variants.meet(request.variants())
                })
            })?;
            Some([holder.id.to_string(), other.id.to_string()])
        })
    }
}
