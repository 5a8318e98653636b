//! Refusals in words: the chain on each side, and the command that clears the way.

use std::path::Path;
use std::rc::Rc;

use super::Session;
use crate::diagnostic::{Category, Diagnostic, Place};
use crate::modulefile::Requirement;
use crate::name::ModuleId;
use crate::solve::{Clash, DeadEnd, Failure, Goal, Origin, Pick};
use crate::state::{Edge, Loaded};

pub fn link(holder: &ModuleId, file: &Path, requirement: &Requirement) -> String {
    format!(
        "{holder} needs {requirement}   ({})",
        Place::new(file, requirement.line)
    )
}

fn conflict_line(holder: &ModuleId, file: &Path, conflict: &Requirement) -> String {
    format!(
        "{holder} conflicts with {conflict}   ({})",
        Place::new(file, conflict.line)
    )
}

/// The picks that led to a goal, the first first, each with what it asked for.
fn trail(mut goal: &Goal) -> Vec<(&Rc<Pick>, &Requirement)> {
    let mut trail = Vec::new();
    while let Origin::Pick(pick) = &goal.origin {
        trail.push((pick, &goal.requirement));
        goal = &pick.goal;
    }
    trail.reverse();
    trail
}

fn links(goal: &Goal) -> Vec<String> {
    trail(goal)
        .into_iter()
        .map(|(pick, needed)| link(&pick.file.id, &pick.file.path, needed))
        .collect()
}

impl Session<'_> {
    pub(super) fn explain_failure(&self, failure: Failure) -> Diagnostic {
        match failure {
            Failure::Lookup(error) => error,
            Failure::TooHard(goal) => Diagnostic::refused(format!(
                "gave up looking for versions that meet {}",
                goal.requirement
            ))
            .chain(links(&goal))
            .hint("name the versions that you want".to_owned()),
            Failure::DeadEnds(dead_ends) => {
                let mut explained = dead_ends
                    .iter()
                    .map(|dead_end| self.explain_dead_end(dead_end));
                let mut first = explained
                    .next()
                    .unwrap_or_else(|| Diagnostic::refused("no versions fit together"));
                for other in explained {
                    let news = other
                        .chain
                        .iter()
                        .filter(|line| !first.chain.contains(line))
                        .cloned()
                        .collect::<Vec<_>>();
                    if !news.is_empty() {
                        first
                            .chain
                            .push(format!("nor another way: {}", other.message));
                        first
                            .chain
                            .extend(news.iter().map(|line| format!("  {line}")));
                    }
                }
                first
            }
        }
    }

    fn explain_dead_end(&self, dead_end: &DeadEnd) -> Diagnostic {
        match dead_end {
            DeadEnd::Missing(goal) if self.trying && !matches!(goal.origin, Origin::Pick(_)) => {
                Diagnostic::new(Category::Missing, format!("no module {}", goal.requirement))
            }
            DeadEnd::Missing(goal) => {
                let mut error = self
                    .catalog
                    .missing(&goal.requirement.any_of[0])
                    .chain(links(goal));
                if goal.requirement.any_of.len() > 1 {
                    error.message = format!("none of {} is on MODULEPATH", goal.requirement);
                }
                if matches!(goal.origin, Origin::Pick(_)) {
                    error.category = Category::Refused;
                }
                error
            }
            DeadEnd::ReplacesLoading { pick, loading } => Diagnostic::refused(format!(
                "cannot load {} for {loading}, which it would replace",
                pick.file.id
            ))
            .chain(links(&pick.goal)),
            DeadEnd::Clash {
                first,
                second,
                clash,
            } => {
                let (a, b) = (&first.file.id, &second.file.id);
                let mut chain = links(&first.goal);
                let other_side: Vec<_> = links(&second.goal)
                    .into_iter()
                    .filter(|line| !chain.contains(line))
                    .collect();
                chain.extend(other_side);
                chain.extend(match clash {
                    Clash::SameName => None,
                    Clash::SameFamily(family) => {
                        Some(format!("{a} and {b} are both of the family {family}"))
                    }
                    Clash::Conflict { holder, conflict } => {
                        Some(conflict_line(&holder.id, &holder.path, conflict))
                    }
                });
                let message = match trail(&second.goal).first() {
                    Some((root, _)) => {
                        format!("cannot load {}: it needs both {a} and {b}", root.file.id)
                    }
                    None => format!("cannot load {b} beside {a}"),
                };
                let hint = "these files disagree, so tell whoever keeps them; `--force` loads it all the same";
                Diagnostic::refused(message)
                    .chain(chain)
                    .hint(hint.to_owned())
            }
        }
    }

    /// `holder`, which is `new` or `other`, declares the conflict.
    pub(super) fn explain_conflict(
        &self,
        new: &ModuleId,
        other: &Loaded,
        holder: &Loaded,
        conflict: &Requirement,
    ) -> Diagnostic {
        let (root, chain) = self.why_loaded(other);
        Diagnostic::refused(format!("cannot load {new} beside {}", other.id))
            .chain(chain)
            .chain([conflict_line(&holder.id, &holder.file, conflict)])
            .hint(self.way_round(root))
    }

    pub(super) fn explain_broken(
        &self,
        holder: &Loaded,
        edge: &Edge,
        lost: &ModuleId,
    ) -> Diagnostic {
        let (root, mut chain) = self.why_loaded(holder);
        chain.push(link(&holder.id, &holder.file, &edge.requirement));
        let message = match self
            .replacements
            .iter()
            .rfind(|replacement| replacement.old == *lost)
        {
            Some(replacement) => {
                chain.extend(replacement.chain.iter().cloned());
                match replacement.root == root.id {
                    true => format!(
                        "cannot load {}: it needs both {lost} and {}",
                        root.id, replacement.new
                    ),
                    false => format!("cannot load {} beside {}", replacement.root, root.id),
                }
            }
            None if self.inactive.iter().any(|module| module.id == *lost) => {
                format!("{lost} would go out of reach, and {} needs it", holder.id)
            }
            None => {
                let hint = format!("module unload {} {}", root.id.name(), lost.name());
                return Diagnostic::refused(format!(
                    "cannot unload {lost}: {} needs it",
                    holder.id
                ))
                .chain(chain)
                .hint(hint);
            }
        };
        Diagnostic::refused(message)
            .chain(chain)
            .hint(self.way_round(root))
    }

    /// The same as a warning, for a script, which goes on without what it asked for.
    pub(super) fn explain_loss(&self, holder: &Loaded, edge: &Edge, lost: &ModuleId) -> Diagnostic {
        let fate = match self
            .replacements
            .iter()
            .rfind(|replacement| replacement.old == *lost)
        {
            Some(replacement) => format!("{} has replaced it", replacement.new),
            None => "it is no longer loaded".to_owned(),
        };
        Diagnostic::refused(format!("{} needs {lost}, and {fate}", holder.id))
            .at(&holder.file, edge.requirement.line)
    }

    fn way_round(&self, obstacle: &Loaded) -> String {
        if self.before.0.iter().any(|module| module.id == obstacle.id) {
            format!("module unload {}", obstacle.id.name())
        } else {
            "load them one at a time, with `module purge` in between".to_owned()
        }
    }

    /// The module that the user asked for, and the links from it down to this one.
    fn why_loaded<'m>(&'m self, mut module: &'m Loaded) -> (&'m Loaded, Vec<String>) {
        let mut chain = Vec::new();
        let mut seen = vec![&module.id];
        while module.automatic {
            let holders = self
                .active
                .iter()
                .rev()
                .map(|m| &**m)
                .chain(self.frames.iter().map(|frame| &frame.module));
            let edge_to = |holder: &'m Loaded| {
                Some((
                    holder,
                    holder
                        .edges
                        .iter()
                        .find(|edge| edge.target.as_ref() == Some(&module.id))?,
                ))
            };
            let Some((holder, edge)) = holders
                .filter(|holder| !seen.contains(&&holder.id))
                .find_map(edge_to)
            else {
                break;
            };
            chain.insert(0, link(&holder.id, &holder.file, &edge.requirement));
            seen.push(&holder.id);
            module = holder;
        }
        (module, chain)
    }
}
