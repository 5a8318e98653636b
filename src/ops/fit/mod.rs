//! `load --fit`, `upgrade` and `avail --fits`: versions that fit together, in any language.
//!
//! 1. `site` and `lookup` show the index to the solver, as if every file had a manifest.
//! 2. `demands` and `choice` say what has to be loaded and what is preferred, and get a set.
//! 3. The engine loads that set, and has the last word.
//! 4. If a file then does something else than the index saw, `lessons` learns it, and all starts again.

pub mod advice;
pub mod beside;
mod choice;
mod demands;
mod error;
mod lessons;
mod lookup;
mod order;
mod plan;
mod reasons;
mod refusal;
mod shell;
mod site;
mod uses;

use super::context::{Auto, Context};
use super::search::fresh::with_index;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Notice, Session};
use crate::index::Depth;
use crate::solve::Universe;
use error::Error;
use lessons::{Lesson, Lessons};
pub use order::{Aim, Order};
use plan::find_plan;
use shell::Shell;

/// How often a set is chosen again, because a file has done something unforeseen.
const ATTEMPT_LIMIT: usize = 20;

/// Loads the requests in versions that fit with each other, and with the session's modules.
pub fn load(cx: &Context, session: &mut Session, order: &Order) -> Result<()> {
    if cx.setup().auto == Auto::Off {
        return Err(Error::AutoIsOff.into());
    }
    let shell = Shell::of(session);
    with_index(cx, Depth::Everything, |index| {
        let mut lessons = Lessons::default();
        let mut plan = find_plan(cx.catalog(), index, &shell, order, &mut lessons)?;
        for attempt in 1.. {
            let load = session.load_pinned(plan.pins);
            let Err(failure) = load.outcome else {
                break;
            };
            let lesson = lessons.learn(plan.beliefs, load.conduct, cx.catalog().order());
            let next = (lesson != Lesson::Nothing && attempt < ATTEMPT_LIMIT)
                .then(|| find_plan(cx.catalog(), index, &shell, order, &mut lessons));
            plan = match next {
                Some(Ok(next)) => next,
                Some(Err(refusal)) if lesson == Lesson::OtherRelations => return Err(refusal),
                _ => {
                    load.output
                        .into_iter()
                        .for_each(|output| session.notify(output));
                    return Err(failure);
                }
            };
            if lesson == Lesson::BrokenFile {
                session.notify(Notice::Warning(failure));
            }
        }
        plan.notes
            .into_iter()
            .for_each(|note| session.notify(Notice::Note(note)));
        Ok(())
    })
}

/// Whether a failure says that no versions fit, and not that a file or a name is wrong.
pub fn is_refusal(failure: &Diagnostic) -> bool {
    matches!(failure.cause(), Some(Error::NothingFits { .. }))
}

/// The requests and patterns that a failure of the search puts the blame on.
pub fn culprits(failure: &Diagnostic) -> &[String] {
    match failure.cause() {
        Some(Error::NothingFits { labels, .. }) => labels,
        Some(Error::NothingMatches { pattern } | Error::SeveralNames { pattern, .. }) => {
            std::slice::from_ref(pattern)
        }
        _ => &[],
    }
}
