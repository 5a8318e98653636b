//! The paths through a script that are being followed at once, each as the state of its shell.

use super::{ShellState, Status};

/// The most paths that are told apart. Each condition that cannot be decided may double them.
const PATH_LIMIT: usize = 16;

/// The states in which a point of the script can be reached. No two are the same.
#[derive(Clone, Default)]
pub struct Paths(Vec<ShellState>);

impl Paths {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds a path. Past the limit, the last one is made to stand for it too.
    pub fn add(&mut self, shell: ShellState) {
        if self.0.contains(&shell) {
            return;
        }
        match self.0.get_mut(PATH_LIMIT - 1) {
            Some(last) => last.absorb(&shell),
            None => self.0.push(shell),
        }
    }

    /// Adds every path of another set.
    pub fn add_all(&mut self, other: Paths) {
        for shell in other {
            self.add(shell);
        }
    }

    /// Makes the same change on every path.
    pub fn change_each(&mut self, change: impl Fn(&mut ShellState)) {
        for shell in &mut self.0 {
            change(shell);
        }
    }
}

impl From<ShellState> for Paths {
    fn from(shell: ShellState) -> Self {
        Paths(vec![shell])
    }
}

impl IntoIterator for Paths {
    type Item = ShellState;
    type IntoIter = std::vec::IntoIter<ShellState>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// The paths that go on after a command, sorted by its status. The default is that none does.
#[derive(Default)]
pub struct Outcomes {
    pub succeeded: Paths,
    pub failed: Paths,
}

impl Outcomes {
    /// Sorts paths on which a command has one status. If it is unknown, they go on as both.
    pub fn new(paths: impl Into<Paths>, status: Status) -> Self {
        let paths = paths.into();
        let (succeeded, failed) = match status {
            Status::Success => (paths, Paths::default()),
            Status::Failure => (Paths::default(), paths),
            Status::Unknown => (paths.clone(), paths),
        };
        Outcomes { succeeded, failed }
    }

    /// Adds the outcomes of another path.
    pub fn add(&mut self, other: Outcomes) {
        self.succeeded.add_all(other.succeeded);
        self.failed.add_all(other.failed);
    }

    /// The outcomes of `! COMMAND`.
    pub fn negated(self) -> Self {
        Outcomes {
            succeeded: self.failed,
            failed: self.succeeded,
        }
    }

    /// Every path that goes on, for where the status is not looked at.
    pub fn into_paths(self) -> Paths {
        let mut paths = self.succeeded;
        paths.add_all(self.failed);
        paths
    }
}
