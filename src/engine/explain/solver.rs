//! Explains why the solver found no plan.

use crate::diagnostic::{Category, Diagnostic};
use crate::engine::Session;
use crate::engine::error::{Error, Evidence, Remedy};
use crate::solve::{Clash, DeadEnd, Failure, Goal, Origin, Pick};

impl Session<'_> {
    pub(in crate::engine) fn explain_failure(&self, failure: Failure, goal: &Goal) -> Diagnostic {
        match failure {
            Failure::Lookup(error) => error,
            Failure::TooHard => {
                let requirement = goal.requirement.to_string();
                Error::SearchTooLong { requirement }.into()
            }
            Failure::DeadEnds(dead_ends) => {
                let explained = dead_ends.iter().map(|one| self.explain_dead_end(one));
                let combined = explained.reduce(with_another_way);
                combined.unwrap_or_else(|| Error::NoVersionsFit.into())
            }
        }
    }

    fn explain_dead_end(&self, dead_end: &DeadEnd) -> Diagnostic {
        match dead_end {
            DeadEnd::Missing(goal) => self.explain_missing(goal),
            DeadEnd::Clash {
                first,
                second,
                clash,
            } => explain_clash(first, second, clash),
            DeadEnd::ReplacesLoading { pick, loading } => {
                let error = Error::ReplacesLoading {
                    new: pick.file.id.to_string(),
                    loading: loading.to_string(),
                };
                Diagnostic::from(error).chain(links(&pick.goal))
            }
        }
    }

    fn explain_missing(&self, goal: &Goal) -> Diagnostic {
        let requirement = goal.requirement.to_string();
        let is_dependency = goal.parent().is_some();
        if self.progress.is_trying && !is_dependency {
            return Error::OptionalMissing { requirement }.into();
        }
        let alternatives = &goal.requirement.any_of;
        let mut error = self.catalog().missing(&alternatives[0]).chain(links(goal));
        if alternatives.len() > 1 {
            let hint = error.hint.clone();
            error = error.wrap(Error::AlternativesMissing { requirement, hint });
        }
        if is_dependency {
            error = error.with_category(Category::Refused);
        }
        error
    }
}

fn explain_clash(first: &Pick, second: &Pick, clash: &Clash) -> Diagnostic {
    let mut chain = links(&first.goal);
    let mut other_side = links(&second.goal);
    other_side.retain(|line| !chain.contains(line));
    chain.extend(other_side);
    let reason = match clash {
        Clash::SameName => None,
        Clash::SameFamily(family) => Some(Evidence::SameFamily(
            &first.file.id,
            &second.file.id,
            family,
        )),
        Clash::Conflict { holder, conflict } => {
            Some(Evidence::Conflicts(&holder.id, &holder.path, conflict))
        }
    };
    chain.extend(reason.map(|line| line.to_string()));

    let remedy = Remedy::MendFiles;
    let error = match second.goal.root() {
        Some(root) => Error::NeedsBoth {
            root: root.file.id.to_string(),
            first: first.file.id.to_string(),
            second: second.file.id.to_string(),
            remedy,
        },
        None => Error::Incompatible {
            new: second.file.id.to_string(),
            other: first.file.id.to_string(),
            remedy,
        },
    };
    Diagnostic::from(error).chain(chain)
}

/// Adds to one dead end whatever another has to say that is new.
fn with_another_way(first: Diagnostic, other: Diagnostic) -> Diagnostic {
    let new_lines = other
        .chain
        .iter()
        .filter(|line| !first.chain.contains(line));
    let indented: Vec<_> = new_lines.map(|line| format!("  {line}")).collect();
    if indented.is_empty() {
        return first;
    }
    let heading = Evidence::AnotherWay(&other.message).to_string();
    first.chain([heading]).chain(indented)
}

/// The requirements that led to a goal, with the outermost first.
fn links(mut goal: &Goal) -> Vec<String> {
    let mut links = Vec::new();
    while let Origin::Pick(pick) = &goal.origin {
        let file = &pick.file;
        links.push(Evidence::Needs(&file.id, &file.path, &goal.requirement).to_string());
        goal = &pick.goal;
    }
    links.reverse();
    links
}
