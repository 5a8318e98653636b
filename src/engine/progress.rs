//! What a session is in the middle of: the files that are running, and why they were asked for.

use std::rc::Rc;

use super::Session;
use super::modules::{Topic, topics_of_conflict};
use super::replay::List;
use crate::env::Owner;
use crate::modulefile::{Bond, Manifest, Mode, Requirement};
use crate::name::{ModuleId, Multimap, NameList, Named, Request};
use crate::state::Loaded;

/// The state that follows the call stack. It is put back as calls return, and not by a rollback.
#[derive(Default)]
pub struct Progress {
    /// The files that are being evaluated, with the innermost last.
    pub frames: NameList<Frame>,
    /// The places of the frames that have, or once had, a conflict of a script.
    pub objectors: Multimap<Topic, usize>,
    /// The requests that are still to come, with the next one last. The solver plans for them.
    pub pending: Vec<Request>,
    pub reason: Reason,
    /// A missing module is expected, and is not worth a search of every directory for an alias.
    pub is_trying: bool,
    /// How many of the messages of scripts have been shown early, before a question to the user.
    pub shown_output: usize,
    /// A file is putting modules back one by one, so none of them loads what it needs.
    pub is_putting_back: bool,
}

/// Why files are being loaded.
#[derive(Clone, Default)]
pub enum Reason {
    /// The user asked for a module.
    #[default]
    Requested,
    /// A module is following MODULEPATH, and must not undo what the user has just asked for.
    FollowingModulepath,
    /// A list of modules is being loaded again, and the list decides what meets a requirement.
    Replaying(Rc<List>),
    /// A dependent is loaded again, and must make do with the modules that are loaded.
    BringingBack,
}

/// Who wants a module to be loaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Requester {
    User,
    /// The file that is being evaluated.
    File(Bond),
    /// rmod itself, for a module that was loaded before.
    Reload {
        automatic: bool,
    },
}

/// A file that is being evaluated.
pub struct Frame {
    pub mode: Mode,
    pub stage: Stage,
    /// The module's record, which the file's directives fill in.
    pub module: Loaded,
    pub manifest: Option<Rc<Manifest>>,
    /// The user asked for the module in this command.
    pub is_named: bool,
    /// The requirement that the file is waiting for.
    pub waiting_for: Option<Requirement>,
    /// A loaded module of the same family, which must go before the file starts again.
    pub rival: Option<ModuleId>,
    /// The requirements that the file has come to, while it is being unloaded.
    pub reached: Vec<Requirement>,
    /// The modules that the file has asked about, while a list is being loaded again.
    pub questions: Vec<Request>,
    /// The file runs only to show which trees it would open today.
    pub is_looking_for_trees: bool,
}

/// What is running in a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    File,
    /// The site's load hook. What it loads has this owner or a higher one.
    Hook {
        first_owner: Owner,
    },
    /// The site's unload hook.
    Gone,
}

impl Frame {
    pub fn new(mode: Mode, module: Loaded) -> Self {
        Frame {
            mode,
            stage: Stage::File,
            module,
            manifest: None,
            is_named: false,
            waiting_for: None,
            rival: None,
            reached: Vec::new(),
            questions: Vec::new(),
            is_looking_for_trees: false,
        }
    }
}

impl Named for Frame {
    fn id(&self) -> &ModuleId {
        &self.module.id
    }
}

impl Progress {
    /// Starts the evaluation of a file.
    pub fn enter(&mut self, frame: Frame) {
        self.frames.push(frame);
        self.note_conflicts(0);
    }

    /// Indexes the innermost module's conflicts, from the given one on.
    pub fn note_conflicts(&mut self, first: usize) {
        let place = self.frames.len() - 1;
        let module = &self.frames[place].module;
        for conflict in module.conflicts[first..]
            .iter()
            .filter(|_| !module.declared)
        {
            for topic in topics_of_conflict(module, conflict) {
                self.objectors.insert(topic, place);
            }
        }
    }
}

impl Requester {
    /// Whether the module is to be unloaded once nothing needs it.
    pub fn makes_automatic(self) -> bool {
        match self {
            Requester::User | Requester::File(Bond::Always | Bond::Lasting | Bond::Alone) => false,
            Requester::File(_) => true,
            Requester::Reload { automatic } => automatic,
        }
    }

    pub fn is_file(self) -> bool {
        matches!(self, Requester::File(_))
    }
}

const NO_FRAME: &str = "only a file that is being evaluated calls the host";

impl Session<'_> {
    /// The innermost file that is being evaluated.
    pub(super) fn frame(&self) -> &Frame {
        self.progress.frames.last().expect(NO_FRAME)
    }

    pub(super) fn frame_mut(&mut self) -> &mut Frame {
        self.progress.frames.last_mut().expect(NO_FRAME)
    }

    /// The modules whose files are being evaluated, with the innermost last.
    pub(super) fn in_progress(&self) -> impl Iterator<Item = &Loaded> {
        self.progress.frames.iter().map(|frame| &frame.module)
    }

    pub(super) fn is_in_progress(&self, id: &ModuleId) -> bool {
        self.progress.frames.with_id(id).is_some()
    }

    pub(super) fn is_following_modulepath(&self) -> bool {
        matches!(self.progress.reason, Reason::FollowingModulepath)
    }

    /// The list that is being loaded again, if one is.
    pub(super) fn replayed_list(&self) -> Option<Rc<List>> {
        match &self.progress.reason {
            Reason::Replaying(list) => Some(list.clone()),
            _ => None,
        }
    }

    /// Does some loading for another reason, apart from the requests that are pending.
    pub(super) fn with_reason<T>(
        &mut self,
        reason: Reason,
        load: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer_reason = std::mem::replace(&mut self.progress.reason, reason);
        let outer_pending = std::mem::take(&mut self.progress.pending);
        self.plan.clear();
        let outcome = load(self);
        self.plan.clear();
        self.progress.reason = outer_reason;
        self.progress.pending = outer_pending;
        outcome
    }
}
