//! The check of MPI: which library `--mpi` would take, and whether ranks can share a container.

use super::finding::{Finding, Status};
use crate::container::{HostMpi, Runtime};
use crate::diagnostic::Diagnostic;
use crate::env::Environment;
use crate::state::State;

/// Says what an image must have in order to use the loaded MPI.
pub fn check_library(env: &Environment, state: &State) -> Finding {
    const CHECK: &str = "MPI";
    let Ok(mpi) = HostMpi::find(env, state) else {
        return Finding::new(
            CHECK,
            "no loaded module has one; load one to check it for --mpi",
        );
    };
    let (family, path) = (mpi.library.family, mpi.library.path.display());
    let found = format!("{} has {path}: for images with {family}", mpi.module);
    match mpi.glibc_needed(env) {
        Ok(Some(glibc)) => Finding::new(CHECK, format!("{found} and glibc {glibc} or later")),
        Ok(None) => Finding::new(CHECK, found),
        Err(problem) => warning(CHECK, &problem),
    }
}

/// Says whether MPI's ranks on this node could reach each other's memory.
pub fn check_ranks(runtime: &Runtime) -> Finding {
    const CHECK: &str = "MPI ranks";
    match runtime.check_ranks() {
        Ok(()) => Finding::new(CHECK, "nothing keeps the ranks on a node apart"),
        Err(problem) => warning(CHECK, &problem),
    }
}

/// Containers without MPI run all the same, so no problem here is a fault.
fn warning(check: &'static str, problem: &Diagnostic) -> Finding {
    let fix = problem.hint.as_deref().unwrap_or_default();
    Finding::new(check, problem.to_string()).needing(Status::Warning, fix)
}
