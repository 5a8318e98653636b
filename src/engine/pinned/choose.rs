//! Gives each request the pinned version, and opens the way to it through a hierarchy.

use crate::diagnostic::Result;
use crate::engine::Session;
use crate::engine::choose::{Candidate, Choice};
use crate::engine::progress::{Reason, Requester};
use crate::modulefile::{Bond, Requirement};
use crate::name::{ModuleId, Request};

impl Session<'_> {
    /// The pinned way to meet a requirement, if there is one.
    pub(in crate::engine) fn choose_pinned(
        &mut self,
        requirement: &Requirement,
        requester: Requester,
    ) -> Result<Option<Choice>> {
        let Some((alternative, id)) = self.pin_for(requirement) else {
            return Ok(None);
        };
        let loads_again = match requester {
            Requester::User => true,
            Requester::File(Bond::Load | Bond::Always) => self.dialect().loads_again,
            Requester::File(_) | Requester::Reload { .. } => false,
        };
        let asked = &requirement.any_of[alternative];
        if !loads_again && self.is_active(&id) && !self.has_other_variants(&id, asked) {
            return Ok(Some(Choice::Present(id)));
        }
        self.open_way_to(&id)?;
        let file = if asked.is_path() {
            self.catalog().best(asked)?
        } else {
            self.catalog().best(&Request::exactly(&id))?
        };
        Ok(Some(Choice::Load(Candidate { file, alternative })))
    }

    /// The pinned module that meets a requirement, and which of the alternatives it answers.
    pub(super) fn pin_for(&self, requirement: &Requirement) -> Option<(usize, ModuleId)> {
        let pins = &self.pinning.as_ref()?.pins.modules;
        let answer = |(alternative, request): (usize, &Request)| {
            let related = pins.related(request.first_part());
            let mut by_full_name = related.filter(|pin| pin.id.full() == request.path());
            let pin = by_full_name.next();
            let pin = pin.or_else(|| self.find(request, pins))?;
            Some((alternative, pin.id.clone()))
        };
        let alternatives = requirement.any_of.iter().enumerate();
        let answers = alternatives.filter_map(answer);
        answers.min_by_key(|(_, id)| !self.is_active(id))
    }

    /// Loads the module that a pinned one lies behind. It stays, as if the user had asked for it.
    fn open_way_to(&mut self, id: &ModuleId) -> Result<()> {
        let pins = self.pinning.as_ref().map(|pinning| &pinning.pins.modules);
        let pin = pins.and_then(|pins| pins.with_id(id));
        let Some(opener) = pin.and_then(|pin| pin.opener.as_ref()) else {
            return Ok(());
        };
        let opener = Requirement::from(Request::exactly(opener));
        self.with_reason(Reason::Requested, |session| {
            session.require(&opener, Requester::Reload { automatic: false })
        })?;
        Ok(())
    }
}
