//! The work that a search still has to do, as a stack that each decision can keep a copy of.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Goal;
use super::logic::Variable;

/// One piece of work.
#[derive(Clone)]
pub enum Task {
    Meet(Goal),
    /// A later goal. It is left out if no module has its name, which the engine reports in its turn.
    MeetLater(Goal),
    /// A goal that is left out if nothing can meet it.
    MeetIfPossible(Goal),
    /// Binds the later picks to meet a goal, if they can. It gets its variable when it is first done.
    Wish(Goal, Rc<OnceCell<Variable>>),
    /// MODULEPATH may have changed by this point, so the picks that follow are only guesses.
    PassModulepathChange,
}

/// A stack of tasks. A clone shares them with the original, and so costs nothing.
#[derive(Clone, Default)]
pub struct Tasks {
    top: Option<Rc<Node>>,
}

#[derive(Clone)]
struct Node {
    task: Task,
    below: Tasks,
}

impl Tasks {
    pub fn push(&mut self, task: Task) {
        let below = std::mem::take(self);
        self.top = Some(Rc::new(Node { task, below }));
    }

    pub fn pop(&mut self) -> Option<Task> {
        let Node { task, below } = Rc::unwrap_or_clone(self.top.take()?);
        *self = below;
        Some(task)
    }
}
