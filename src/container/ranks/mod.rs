//! Decides whether a launch joins the namespaces of the other ranks on its node.
//!
//! An unprivileged container has a user namespace of its own. The kernel lets no process read the
//! memory of one in another such namespace, and that is how MPI passes large messages on a node.

mod error;
mod launcher;
mod roster;

use std::path::PathBuf;

use rustix::process::{Pid, geteuid, getppid};

use super::{LaunchPlan, LaunchTarget, Runtime};
use crate::diagnostic::Result;
use crate::env::Environment;
use error::{RanksApart, WITHOUT_DIRECT_COPIES, WouldHang};
use launcher::Rank;
use roster::{Admission, Roster};

pub use error::Reason;

/// What the user's options and the runtime's installation say about sharing namespaces.
pub enum Sharing {
    /// The runtime gives a container no user namespace of its own.
    NotNeeded,
    /// The user has turned sharing off.
    Declined,
    /// The user has turned sharing on.
    Requested,
    Possible,
    Impossible(Reason),
}

/// Whether planning may write down that this rank is coming.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attendance {
    Real,
    DryRun,
}

/// A container that the ranks on a node share.
pub struct SharedContainer {
    /// The directory of their roster.
    pub roster: PathBuf,
    /// How many ranks the node has, if the launcher says.
    pub ranks: Option<u32>,
}

impl LaunchPlan {
    /// Has a rank share its container with the node's other ranks, or warns that it cannot.
    ///
    /// This is the last step of planning, because the ranks compare their plans.
    pub fn join_ranks(&mut self, runtime: &Runtime, attendance: Attendance) -> Result<()> {
        let Some(rank) = Rank::of(&runtime.env) else {
            return Ok(());
        };
        let is_instance = matches!(self.target, LaunchTarget::Instance(_));
        if rank.on_node == Some(1) || is_instance || geteuid().is_root() {
            return Ok(());
        }
        let outcome = match runtime.driver.sharing(runtime, &self.runtime_options) {
            Sharing::NotNeeded | Sharing::Declined => return Ok(()),
            Sharing::Requested => {
                let ready = runtime.driver.check_ready_to_share(runtime);
                return Ok(ready.map_err(WouldHang)?);
            }
            Sharing::Possible => self.sign_roster(&rank, runtime, attendance),
            Sharing::Impossible(reason) => Err(reason),
        };
        if let Err(reason) = outcome
            && (rank.speaks_for_all || matches!(reason, Reason::ContainersDiffer))
            && !avoids_direct_copies(&runtime.env)
        {
            self.warnings.push(RanksApart(reason).into());
        }
        Ok(())
    }

    /// A rank that stays alone with nothing to say about it succeeds too.
    fn sign_roster(
        &mut self,
        rank: &Rank,
        runtime: &Runtime,
        attendance: Attendance,
    ) -> Result<(), Reason> {
        let parent = Pid::as_raw(getppid());
        if rank.is_also_that_of(parent) {
            // Without PMI these are separate tasks, whose scripts may start many containers.
            if launcher::offers_pmi(&runtime.env) {
                return Err(Reason::Wrapped);
            }
            return Ok(());
        }
        runtime.driver.check_ready_to_share(runtime)?;

        let roster = Roster::of(parent);
        let clear_the_way = || runtime.driver.forget_shared_container(runtime, parent);
        let admission = match attendance {
            Attendance::Real => roster.sign(&self.description(), clear_the_way),
            Attendance::DryRun => Ok(Admission::Admitted),
        };
        let roster = roster.directory;
        match admission {
            Ok(Admission::Admitted) => {
                let ranks = rank.on_node;
                self.shared = Some(SharedContainer { roster, ranks });
                Ok(())
            }
            Ok(Admission::OtherContainer {
                is_first_refusal: true,
            }) => Err(Reason::ContainersDiffer),
            Ok(Admission::OtherContainer { .. } | Admission::TooLate) => Ok(()),
            Err(error) => Err(Reason::RosterUnusable { roster, error }),
        }
    }

    /// All that a rank would take over from the first one, in place of its own.
    fn description(&self) -> Vec<u8> {
        let gpus: Vec<_> = self.gpus.drivers().iter().map(|it| it.gpu).collect();
        let mounts = (&self.binds, &self.libraries, gpus);
        let parts = (self.target.path(), mounts, &self.runtime_options);
        format!("{parts:?}").into_bytes()
    }
}

impl Runtime {
    /// Fails with the warning that ranks would get on this node, if they would get one.
    pub fn check_ranks(&self) -> Result<()> {
        let outcome = match self.driver.sharing(self, &[]) {
            _ if geteuid().is_root() => Ok(()),
            Sharing::NotNeeded => Ok(()),
            Sharing::Declined => Err(Reason::Declined),
            Sharing::Requested | Sharing::Possible => self.driver.check_ready_to_share(self),
            Sharing::Impossible(reason) => Err(reason),
        };
        Ok(outcome.map_err(RanksApart)?)
    }
}

/// Whether the user has followed the warning's advice. Many set `UCX_TLS` for other reasons.
fn avoids_direct_copies(env: &Environment) -> bool {
    let mut settings = WITHOUT_DIRECT_COPIES.iter();
    settings.all(|(name, _)| env.get(name).is_some())
}
