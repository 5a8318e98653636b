//! Explains why a loaded module stands in the way of a command.

use std::rc::Rc;

use foldhash::HashSet;

use crate::diagnostic::Diagnostic;
use crate::engine::Session;
use crate::engine::error::{Error, Evidence, Remedy, Warning};
use crate::modulefile::Requirement;
use crate::name::ModuleId;
use crate::state::{Edge, Loaded};

/// Why a module is loaded.
struct Ancestry<'m> {
    /// The module that the user asked for.
    root: &'m Loaded,
    /// The requirements that lead from the root to the module.
    chain: Vec<String>,
}

impl Session<'_> {
    /// The refusal to load `new` beside `other`. `holder` is the one that declares the conflict.
    pub(in crate::engine) fn explain_conflict(
        &self,
        new: &ModuleId,
        other: &Loaded,
        holder: &Loaded,
        conflict: &Requirement,
    ) -> Diagnostic {
        let Ancestry { root, mut chain } = self.ancestry(other);
        chain.push(Evidence::Conflicts(&holder.id, &holder.file, conflict).to_string());
        let error = Error::Incompatible {
            new: new.to_string(),
            other: other.id.to_string(),
            remedy: self.remedy_for(root),
        };
        Diagnostic::from(error).chain(chain)
    }

    /// The refusal to take `lost` away from the module that needs it.
    pub(in crate::engine) fn explain_broken(
        &self,
        holder: &Loaded,
        edge: &Edge,
        lost: &ModuleId,
    ) -> Diagnostic {
        let Ancestry { root, mut chain } = self.ancestry(holder);
        chain.push(Evidence::needs(holder, &edge.requirement).to_string());
        let replacement = self.transaction.replacement_of(lost);
        if let Some(replacement) = replacement {
            chain.extend_from_slice(&replacement.chain);
        }

        let remedy = self.remedy_for(root);
        let error = match replacement {
            Some(replacement) if replacement.root == root.id => Error::NeedsBoth {
                root: root.id.to_string(),
                first: lost.to_string(),
                second: replacement.new.to_string(),
                remedy,
            },
            Some(replacement) => Error::Incompatible {
                new: replacement.root.to_string(),
                other: root.id.to_string(),
                remedy,
            },
            None if self.is_inactive(lost) => Error::OutOfReach {
                needed: lost.to_string(),
                holder: holder.id.to_string(),
                remedy,
            },
            None => Error::StillNeeded {
                needed: lost.to_string(),
                holder: holder.id.to_string(),
                names: [root.id.name().to_owned(), lost.name().to_owned()],
            },
        };
        Diagnostic::from(error).chain(chain)
    }

    /// The warning for a script that goes on without a module that it needs.
    pub(in crate::engine) fn explain_loss(
        &self,
        holder: &Loaded,
        edge: &Edge,
        lost: &ModuleId,
    ) -> Diagnostic {
        let warning = match self.transaction.replacement_of(lost) {
            Some(replacement) => Warning::RequirementReplaced {
                holder: holder.id.to_string(),
                needed: lost.to_string(),
                new: replacement.new.to_string(),
            },
            None => Warning::RequirementUnloaded {
                holder: holder.id.to_string(),
                needed: lost.to_string(),
            },
        };
        Diagnostic::from(warning).at(&holder.file, edge.requirement.line)
    }

    fn remedy_for(&self, obstacle: &Loaded) -> Remedy {
        if self.was_active(&obstacle.id) {
            Remedy::Unload(obstacle.id.name().to_owned())
        } else {
            Remedy::LoadSeparately
        }
    }

    fn ancestry<'m>(&'m self, module: &'m Loaded) -> Ancestry<'m> {
        let mut root = module;
        let mut chain = Vec::new();
        let mut seen = HashSet::from_iter([&module.id]);
        while root.automatic {
            let newest_first = self.dependents(&root.id).rev().map(Rc::as_ref);
            let holders = newest_first.chain(self.in_progress());
            let mut holders = holders.filter(|holder| !seen.contains(&holder.id));
            let found = holders.find_map(|holder| Some((holder, edge_to(holder, &root.id)?)));
            drop(holders);
            let Some((holder, edge)) = found else {
                break;
            };
            chain.push(Evidence::needs(holder, &edge.requirement).to_string());
            seen.insert(&holder.id);
            root = holder;
        }
        chain.reverse();
        Ancestry { root, chain }
    }
}

fn edge_to<'m>(holder: &'m Loaded, target: &ModuleId) -> Option<&'m Edge> {
    let mut edges = holder.edges.iter();
    edges.find(|edge| edge.target.as_ref() == Some(target))
}
