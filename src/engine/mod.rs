//! Loads, unloads and swaps modules, as one transaction that ends in a difference or in nothing.
//!
//! A caller opens a [`Session`], asks it for changes (`commands`, `modulepath`, `replay`), and
//! finishes it. One `load` runs through these files in turn:
//!
//! 1. `choose` picks a file for the request, and asks the solver through `plan` when it has to.
//! 2. `load` and `replace` make room for that file, and `evaluate` runs it.
//! 3. The file calls back into `host`. A dependency goes through `depend`, and back to step 1.
//! 4. `hierarchy` makes the other modules follow any change to MODULEPATH.
//! 5. `finish` makes the last checks, and works out the difference for the shell.

mod between;
mod choose;
mod command_hooks;
mod commands;
mod conflict;
mod context;
mod depend;
mod error;
mod evaluate;
mod explain;
mod family;
mod finish;
mod graph;
mod handling;
mod hierarchy;
mod host;
mod inventory;
mod limits;
mod list_edit;
mod lists;
mod load;
mod log;
mod login;
mod module_hooks;
mod modulepath;
mod modules;
mod notice;
mod pairs;
mod pinned;
mod plan;
mod progress;
mod prompt;
mod put_back;
mod query;
mod refresh;
mod relink;
mod replace;
mod replay;
mod shared_entries;
mod source;
mod stale;
mod summary;
mod takeover;
mod transaction;
mod turns;
mod unload;
mod unneeded;
mod variants;

use std::rc::Rc;

use crate::catalog::Catalog;
use crate::config::Dialect;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Key, Ledger, Owner};
use crate::state::{Loaded, State};
use context::Context;
pub use context::{Force, Writing};
pub use error::{Error, Warning};
pub use finish::Outcome;
pub use list_edit::{ListAction, ListEdit};
pub use login::{Occasion, site_modulepath};
use modules::ModuleList;
pub use notice::Notice;
use pinned::Pinning;
pub use pinned::{Conduct, Pin, Pins};
use plan::Plan;
use progress::Progress;
use relink::Unmended;
pub use replay::{Completeness, Restoring};
pub use takeover::{FormerTool, OlderTool, Presence, Takeover, ToolRecord};
use transaction::Transaction;

/// One command's work on the loaded modules. Nothing reaches the shell before [`Session::finish`].
///
/// The fields are grouped by how long they live. Anything that a failed load must take back
/// belongs in the transaction, which a savepoint copies whole.
pub struct Session<'a> {
    /// What is fixed for the whole command.
    context: Context<'a>,
    /// The modules as the command found them.
    before: Modules,
    /// The changes to variables and aliases. A savepoint rolls it back with the transaction.
    ledger: Ledger,
    /// In the order in which their files finished. A savepoint rolls both lists back too.
    active: ModuleList,
    /// The modules that MODULEPATH does not reach.
    inactive: ModuleList,
    /// Everything else that the command has done so far.
    transaction: Transaction,
    /// What is being done at this moment. Whoever changes a part of it also puts it back.
    progress: Progress,
    /// The solver's last answer. It is only a cache: when it is empty, the solver is asked again.
    plan: Plan,
    /// The edges that nothing could mend. Without this cache, all edges are looked at again.
    unmended: Option<Unmended>,
    /// The versions that have been chosen beforehand, while they are being loaded.
    pinning: Option<Pinning>,
}

/// The active and inactive modules at one moment.
struct Modules {
    active: ModuleList,
    inactive: Vec<Rc<Loaded>>,
}

impl<'a> Session<'a> {
    /// Starts a command in a shell that has the given state.
    pub fn new(catalog: &'a Catalog, state: State, force: Force, writing: Writing) -> Self {
        let modulepath = catalog.env().get("MODULEPATH").cloned();
        let next_owner = first_free_owner(&state.active, &state.inactive);
        Session {
            context: Context {
                catalog,
                force,
                writing,
                modulepath_key: Key::own("MODULEPATH"),
            },
            before: Modules {
                active: ModuleList::new(state.active.clone()),
                inactive: state.inactive.clone(),
            },
            ledger: Ledger::open(catalog.env().clone(), state.histories),
            transaction: Transaction::new(next_owner, modulepath),
            active: ModuleList::new(state.active),
            inactive: ModuleList::new(state.inactive),
            progress: Progress::default(),
            plan: Plan::default(),
            unmended: None,
            pinning: None,
        }
    }

    /// Fails with the refusal, unless the command is forced. Then the refusal is only a warning.
    pub fn refuse_unless_forced(&mut self, refusal: impl Into<Diagnostic>) -> Result<()> {
        let refusal = refusal.into();
        if !self.is_forced() {
            return Err(refusal);
        }
        let message = refusal.message.clone();
        self.warn(refusal.wrap(Warning::Forced { message }));
        Ok(())
    }

    fn catalog(&self) -> &'a Catalog {
        self.context.catalog
    }

    fn dialect(&self) -> &'a Dialect {
        &self.catalog().settings().dialect
    }

    /// Whether the command goes on past refusals.
    pub fn is_forced(&self) -> bool {
        self.context.force == Force::On
    }

    /// Keeps something to tell the user when the command ends.
    pub fn notify(&mut self, notice: Notice) {
        self.transaction.notices.push(notice);
    }

    fn warn(&mut self, warning: impl Into<Diagnostic>) {
        self.notify(Notice::Warning(warning.into()));
    }
}

/// The lowest owner that is above those of all the modules.
fn first_free_owner(active: &[Rc<Loaded>], inactive: &[Rc<Loaded>]) -> Owner {
    let owners = active.iter().chain(inactive).map(|module| module.owner.0);
    Owner(owners.max().unwrap_or(Owner::USER.0) + 1)
}
