//! The questions for a universe that has a manifest for every file, in every tree.

use std::rc::Rc;

use super::search::Search;
use super::tasks::Task;
use super::{Failure, Goal, Origin, Pick, Universe};
use crate::modulefile::Requirement;

/// What is preferred before any goal's best candidate. Earlier items count before later ones.
///
/// A preference only steers the picks, so some goal has to ask for what it names.
#[derive(Default)]
pub struct Preferences {
    /// Modules to keep, each with the best of its own dependencies.
    pub keep: Vec<Requirement>,
    /// Requirements to meet if they can be.
    pub wishes: Vec<Requirement>,
}

/// Picks modules that meet all the goals. Earlier goals get their best candidates first.
pub fn fit(
    universe: &dyn Universe,
    preferences: &Preferences,
    goals: &[Requirement],
) -> Result<Vec<Rc<Pick>>, Failure> {
    let wish = |requirement| Task::Wish(as_goal(requirement), Rc::default());
    // All that can be kept is settled first, or one's dependencies could rule out the next.
    let mut tasks: Vec<_> = preferences.keep.iter().map(wish).collect();
    tasks.extend(
        preferences
            .keep
            .iter()
            .map(as_goal)
            .map(Task::MeetIfPossible),
    );
    tasks.extend(preferences.wishes.iter().map(wish));
    tasks.extend(goals.iter().map(as_goal).map(Task::Meet));
    Ok(Search::whole(universe).run(tasks)?.to_vec())
}

/// Tells what can be loaded beside some modules.
pub struct Beside<'a> {
    universe: &'a dyn Universe,
    /// Each means one module, which needs nothing.
    fixed: &'a [Requirement],
    search: Search<'a>,
    questions: usize,
}

impl<'a> Beside<'a> {
    /// A search shares its work among this many questions. In one that knew the whole site, each
    /// choice of a compiler would rule out thousands of modules that have no bearing on the question.
    const QUESTIONS_PER_SEARCH: usize = 32;

    pub fn new(universe: &'a dyn Universe, fixed: &'a [Requirement]) -> Result<Self, Failure> {
        let mut search = Search::whole(universe);
        search.run(fixed.iter().map(as_goal).map(Task::Meet).collect())?;
        Ok(Beside {
            universe,
            fixed,
            search,
            questions: 0,
        })
    }

    /// What would have to be added in order to meet a requirement. It is empty if nothing would do.
    pub fn additions_for(&mut self, wanted: &Requirement) -> Result<Vec<Rc<Pick>>, Failure> {
        if self.questions == Self::QUESTIONS_PER_SEARCH {
            *self = Beside::new(self.universe, self.fixed)?;
        }
        self.questions += 1;
        self.search
            .try_out(vec![Task::MeetIfPossible(as_goal(wanted))])
    }
}

fn as_goal(requirement: &Requirement) -> Goal {
    Goal::new(requirement.clone(), Origin::User)
}
