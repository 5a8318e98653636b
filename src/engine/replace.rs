//! Gives a new module its place among the loaded ones, which may be another module's place.

use std::rc::Rc;

use super::Session;
use super::error::{Error, Evidence};
use super::progress::Requester;
use super::transaction::Replacement;
use crate::config::Second;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Owner;
use crate::modulefile::{Bond, ModuleFile};
use crate::name::ModuleId;
use crate::solve::Universe;
use crate::state::Loaded;

impl Session<'_> {
    /// The loaded module whose place the file takes: the same one, or another version of it.
    pub(super) fn predecessor(&self, file: &ModuleFile) -> Result<Option<Rc<Loaded>>> {
        let mut versions = self.active.versions(&file.id);
        let same_version = self.active.with_id(&file.id);
        let Some(old) = same_version.or_else(|| versions.next_back()) else {
            return Ok(None);
        };
        if old.id != file.id && self.were_side_by_side(old, &file.id) {
            return Ok(None);
        }
        // A manifest means the same in both dialects: one version at a time.
        if old.id == file.id || old.declared || self.catalog().manifest(file).is_some() {
            return Ok(Some(old.clone()));
        }
        match self.dialect().second_version {
            Second::Replaces => Ok(Some(old.clone())),
            Second::StaysBeside => Ok(None),
            Second::IsRefused => Err(Error::SecondVersion {
                new: file.id.to_string(),
                old: old.id.to_string(),
            }
            .into()),
        }
    }

    /// Unloads `old` to make room for `new`.
    pub(super) fn displace(
        &mut self,
        old: &ModuleId,
        new: &ModuleId,
        requester: Requester,
    ) -> Result<()> {
        if old != new {
            let replacement = self.replacement(old, new, self.transaction.next_owner);
            let must_defer_to_user =
                requester == Requester::File(Bond::Firm) || self.is_following_modulepath();
            if must_defer_to_user && self.transaction.named.contains(old) {
                self.refuse_unless_forced(self.replaces_named(&replacement))?;
            }
            self.transaction.replacements.push(replacement);
        }
        self.remove(old);
        if requester == Requester::User && old.same_name(new) {
            self.make_way_for_successor(old);
        }
        Ok(())
    }

    /// Describes a replacement that the files being evaluated, or else the user, have led to.
    pub(super) fn replacement(&self, old: &ModuleId, new: &ModuleId, when: Owner) -> Replacement {
        let mut chain = Vec::new();
        for frame in self.progress.frames.iter() {
            if let Some(requirement) = &frame.waiting_for {
                chain.push(Evidence::needs(&frame.module, requirement).to_string());
            }
        }
        let outermost = self.in_progress().next();
        if outermost.is_none() {
            chain.push(Evidence::AskedFor(new).to_string());
        }
        Replacement {
            old: old.clone(),
            new: new.clone(),
            root: outermost.map_or(new, |module| &module.id).clone(),
            chain,
            when,
        }
    }

    /// The refusal to replace a module that the user has named in the same command.
    fn replaces_named(&self, replacement: &Replacement) -> Diagnostic {
        let mut refusal = Diagnostic::from(Error::ReplacesNamed {
            root: replacement.root.to_string(),
            named: replacement.old.to_string(),
        });
        // An error gathers these lines as it passes up through the files, but a warning does not.
        if self.is_forced() {
            refusal = refusal.chain(replacement.chain.clone());
        }
        refusal.chain([Evidence::AskedFor(&replacement.old).to_string()])
    }

    /// Adds a module whose file has finished to the active ones, and gives the name it is listed by.
    pub(super) fn register(&mut self, module: Loaded) -> ModuleId {
        let allows_versions = self.dialect().second_version == Second::StaysBeside;
        let place = self.active.places_of_versions(&module.id).next();
        let Some(place) = place.filter(|_| !allows_versions) else {
            let id = module.id.clone();
            self.active.push(Rc::new(module));
            return id;
        };

        // The script loaded another version of its own name. As in Lmod, only that version is
        // listed, so it takes over the script's steps and requirements.
        let mut inner = Loaded::clone(&self.active[place]);
        let mut has_contributed = self
            .ledger
            .all_ops()
            .into_iter()
            .any(|(owner, ..)| owner == module.owner);
        self.ledger.amend(|_, owner, _| {
            if *owner == module.owner {
                *owner = inner.owner;
            }
        });
        inner.automatic = module.automatic;
        for edge in module.edges {
            if edge.target.as_ref() != Some(&inner.id) {
                has_contributed = true;
                inner.edges.push(edge);
            }
        }
        // A replay must run this file again, unless it has only pointed at the other version.
        if has_contributed {
            inner.reads.push(module.id.to_string());
        }
        let id = inner.id.clone();
        self.active.replace(place, inner);
        id
    }
}
