//! What a user can ask to be changed in the shell.

use std::path::PathBuf;

use crate::diagnostic::Result;
pub use crate::engine::Occasion;
use crate::engine::{Force, ListEdit};
use crate::env::End;
use crate::name::Request;
use crate::ops::context::Context;
use crate::ops::lock::LockSource;
use crate::ops::names::{parse_requests, specs};

/// One or more changes, which succeed or fail together.
#[derive(Clone)]
pub struct ChangeRequest {
    /// There is at least one.
    pub changes: Vec<Change>,
    pub force: Force,
    pub versions: VersionChoice,
    pub fitting: Fitting,
    pub occasion: Occasion,
    /// The tags for the modules that the changes name.
    pub tags: Vec<String>,
}

/// One change. Modules are named as the user typed them.
#[derive(Clone)]
pub enum Change {
    /// Unloads some modules, and then loads others.
    Load {
        modules: Vec<String>,
        unload: Vec<String>,
    },
    /// Loads those of the modules that exist and do not decline.
    TryLoad {
        modules: Vec<String>,
    },
    /// Loads one of the modules.
    LoadAny {
        modules: Vec<String>,
    },
    /// Moves the user's modules to the highest versions that fit together, and that meet these requests.
    Upgrade {
        modules: Vec<String>,
    },
    Unload {
        modules: Vec<String>,
    },
    /// `OLD NEW`, or `NEW` alone to replace the loaded version of it.
    Swap {
        modules: Vec<String>,
    },
    Purge,
    Reset,
    Refresh,
    Update,
    /// With no name, restores the default collection.
    RestoreCollection {
        name: Option<String>,
    },
    /// Loads a project file's modules in place of the loaded ones.
    RestoreProject {
        file: String,
    },
    /// Loads a project file's modules beside the loaded ones.
    LoadProject {
        file: String,
    },
    RestoreLock {
        path: PathBuf,
        source: LockSource,
    },
    Use {
        directories: Vec<PathBuf>,
        end: End,
        priority: i32,
    },
    Unuse {
        directories: Vec<PathBuf>,
    },
    /// Runs modulefiles for their changes alone. Each is named by its path, or as a module.
    Source {
        files: Vec<String>,
    },
    EditList(ListEdit),
    /// Saves the shell as a stash, and resets it.
    Stash,
    /// Restores a stash, which is given by its name or its number, and deletes it.
    PopStash {
        stash: String,
    },
}

/// Which version a name without one stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VersionChoice {
    Default,
    Latest,
}

/// Whether a load chooses versions that fit together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fitting {
    /// The setting `fit` decides.
    Usual,
    On,
    Off,
}

impl From<Change> for ChangeRequest {
    fn from(change: Change) -> Self {
        ChangeRequest {
            changes: vec![change],
            force: Force::Off,
            versions: VersionChoice::Default,
            fitting: Fitting::Usual,
            occasion: Occasion::Ordinary,
            tags: Vec::new(),
        }
    }
}

impl ChangeRequest {
    /// The same request, with each module's variants joined to its name.
    pub fn with_specs(&self, cx: &Context) -> Self {
        let join = |words: &mut Vec<String>| *words = specs(cx.catalog(), words);
        let mut request = self.clone();
        for change in &mut request.changes {
            match change {
                Change::Load { modules, unload } => {
                    join(modules);
                    join(unload);
                }
                Change::TryLoad { modules }
                | Change::LoadAny { modules }
                | Change::Upgrade { modules }
                | Change::Unload { modules }
                | Change::Swap { modules } => join(modules),
                _ => {}
            }
        }
        request
    }

    /// Whether the request reads no modulefile, because it replays the effects in a lock.
    pub fn is_frozen(&self) -> bool {
        let Some(Change::RestoreLock { source, .. }) = self.changes.first() else {
            return false;
        };
        *source == LockSource::RecordedEffects
    }
}

impl Change {
    /// The modules that the user has named in order to load them.
    pub fn modules_to_load(&self) -> &[String] {
        match self {
            Change::Load { modules, .. }
            | Change::TryLoad { modules }
            | Change::LoadAny { modules } => modules,
            Change::Swap { modules } => &modules[modules.len().saturating_sub(1)..],
            Change::LoadProject { file } => std::slice::from_ref(file),
            _ => &[],
        }
    }
}

impl VersionChoice {
    /// Parses the names of modules to load.
    pub fn requests(self, cx: &Context, typed: &[String]) -> Result<Vec<Request>> {
        Ok(self.applied_to(cx, parse_requests(typed)?))
    }

    /// The same for requests that have been parsed already.
    pub fn applied_to(self, cx: &Context, mut requests: Vec<Request>) -> Vec<Request> {
        if self == VersionChoice::Latest {
            for request in &mut requests {
                if let Some(highest) = highest_version(cx, request) {
                    *request = highest;
                }
            }
        }
        requests
    }
}

/// `None` if the request names a version already.
fn highest_version(cx: &Context, request: &Request) -> Option<Request> {
    let latest = format!("{}/latest", request.text()).parse().ok()?;
    let id = cx.catalog().available(&latest)?;
    Some(Request::exactly(&id).with_variants(request.variants()))
}
