//! What `mpirun`, `mpiexec` and `srun` tell a process about its place in a job.

use std::fs;

use bstr::ByteSlice;

use crate::env::Environment;

/// The names that one launcher gives to its variables.
struct Launcher {
    local_rank: &'static str,
    rank: &'static str,
    ranks_on_node: fn(&Environment) -> Option<u32>,
}

const SLURM_LOCAL_RANK: &str = "SLURM_LOCALID";

/// Slurm comes last, because the others start their own daemons with `srun`.
const LAUNCHERS: [Launcher; 4] = [
    Launcher {
        local_rank: "OMPI_COMM_WORLD_LOCAL_RANK",
        rank: "OMPI_COMM_WORLD_RANK",
        ranks_on_node: |env| number(env, "OMPI_COMM_WORLD_LOCAL_SIZE"),
    },
    // The `mpiexec` of MPICH, Intel MPI and MVAPICH.
    Launcher {
        local_rank: "MPI_LOCALRANKID",
        rank: "PMI_RANK",
        ranks_on_node: |env| number(env, "MPI_LOCALNRANKS"),
    },
    // Cray's `mpiexec`.
    Launcher {
        local_rank: "PALS_LOCAL_RANKID",
        rank: "PALS_RANKID",
        ranks_on_node: |env| number(env, "PALS_LOCAL_SIZE"),
    },
    Launcher {
        local_rank: SLURM_LOCAL_RANK,
        rank: "SLURM_PROCID",
        ranks_on_node: slurm_tasks_on_node,
    },
];

/// Slurm numbers its own steps from here, such as the shell that `salloc` starts.
const FIRST_SPECIAL_STEP: u32 = 0xffff_fff0;

/// A process that a launcher has started.
pub struct Rank {
    /// How many ranks this node has, if the launcher says.
    pub on_node: Option<u32>,
    /// It is the one rank of the job that prints what all would say.
    pub speaks_for_all: bool,
    /// The variable that gives the rank on the node, as `NAME=VALUE`.
    mark: String,
}

impl Rank {
    /// `None` if no launcher has started this process.
    pub fn of(env: &Environment) -> Option<Self> {
        let mut launchers = LAUNCHERS.iter();
        let (launcher, local_rank) =
            launchers.find_map(|it| Some((it, number(env, it.local_rank)?)))?;
        // A batch script has a rank too, but is in no step.
        if launcher.local_rank == SLURM_LOCAL_RANK && !is_in_slurm_step(env) {
            return None;
        }
        Some(Rank {
            on_node: (launcher.ranks_on_node)(env),
            speaks_for_all: number(env, launcher.rank).unwrap_or(local_rank) == 0,
            mark: format!("{}={local_rank}", launcher.local_rank),
        })
    }

    /// Whether a process was started with this rank too, as a script around rmod is.
    pub fn is_also_that_of(&self, process: i32) -> bool {
        let variables = fs::read(format!("/proc/{process}/environ")).unwrap_or_default();
        let mut variables = variables.split_str("\0");
        variables.any(|variable| variable == self.mark.as_bytes())
    }
}

/// Whether the launcher offers the interface by which MPI's ranks find each other.
pub fn offers_pmi(env: &Environment) -> bool {
    env.get("PMI_RANK").is_some() || env.get("PMIX_RANK").is_some()
}

fn number(env: &Environment, name: &str) -> Option<u32> {
    env.text(name)?.parse().ok()
}

fn is_in_slurm_step(env: &Environment) -> bool {
    let step = number(env, "SLURM_STEP_ID").or_else(|| number(env, "SLURM_STEPID"));
    step.is_some_and(|step| step < FIRST_SPECIAL_STEP)
}

/// Slurm writes `4(x2),1` for three nodes that have four, four and one.
fn slurm_tasks_on_node(env: &Environment) -> Option<u32> {
    let mut nodes_before = number(env, "SLURM_NODEID")?;
    for group in env.text("SLURM_STEP_TASKS_PER_NODE")?.split(',') {
        let group = group.trim_end_matches(')');
        let (tasks, nodes) = group.split_once("(x").unwrap_or((group, "1"));
        match nodes_before.checked_sub(nodes.parse().ok()?) {
            Some(rest) => nodes_before = rest,
            None => return tasks.parse().ok(),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_slurm_node_finds_its_own_count() {
        let mut env = Environment::default();
        env.set("SLURM_STEP_TASKS_PER_NODE", Some("4(x2),1,3".into()));
        let counts = ["0", "1", "2", "3", "4"].map(|node| {
            env.set("SLURM_NODEID", Some(node.into()));
            slurm_tasks_on_node(&env)
        });
        assert_eq!(counts, [Some(4), Some(4), Some(1), Some(3), None]);
    }
}
