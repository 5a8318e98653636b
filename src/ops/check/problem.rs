//! The things that `check` finds in a script, and the words for each.

use crate::diagnostic::Cause;
use crate::job::Scheduler;
use crate::ops::error::MIXED_VERSIONS_HINT;

/// Something about a script that is not the failure of one of its commands.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    // The script as a file.
    #[error("a byte-order mark hides the #! line")]
    ByteOrderMark,
    #[error("the lines end in CRLF, which schedulers and shells do not take")]
    WindowsLineEnds,
    #[error("a blank follows the backslash, so the line does not go on")]
    BlankAfterBackslash,
    #[error("the lines end in CR alone, so schedulers and shells see only one line")]
    OldMacLineEnds,
    #[error("sbatch refuses a script that does not start with #!")]
    NoInterpreter,
    #[error("the script is for {shell}")]
    OtherLanguage { shell: String },

    // How a module line is written.
    #[error("this only prints code, and changes nothing")]
    NotEvaluated { line: String },
    #[error("in a pipeline its changes are lost")]
    InPipeline,
    #[error("only bash inherits `module`, and the script is for {shell}")]
    ModuleNotInherited { shell: String },
    #[error("with --export=NIL the job does not inherit `module`")]
    ModuleNotExported,
    #[error("it depends on a value that only the running job has")]
    UnknownValue,

    // What a module line does.
    #[error("the job also has whatever is loaded where it is submitted")]
    NoPurge,
    #[error("{request} is {module} today, and may be another version when the job runs")]
    LooseVersion { request: String, module: String },
    #[error("{what}")]
    SideEffect { what: String },
    /// It is added to the first requirement that a load has broken.
    #[error("and {others} more requirements are broken so")]
    BrokenRequirements { others: usize },
    #[error("{what} is for a GPU, and the script asks for none")]
    NoGpuRequested {
        what: String,
        scheduler: Option<Scheduler>,
    },
    #[error("{uri} is not pulled, so the job will need the network")]
    NotPulled { uri: String },

    // The script's other commands.
    #[error("{command} is not on PATH, but {} has it", supplier.module)]
    CommandInModule { command: String, supplier: Supplier },
    #[error("{command} is not on PATH here, and no module has it")]
    CommandNotFound { command: String },
    #[error("{command} is not on PATH here, where the loaded modules' directories are missing")]
    SoftwareAbsent { command: String },
    #[error("srun follows the job's --export, so its programs do not get the loaded modules")]
    SrunDropsModules,
}

/// The module to load for a command.
#[derive(Clone, Debug)]
pub struct Supplier {
    pub module: String,
    /// The modules to load before it, in a hierarchy.
    pub route: Vec<String>,
    /// How many other modules have the command.
    pub others: usize,
}

impl Cause for Problem {
    fn details(&self) -> Vec<String> {
        match self {
            Problem::BrokenRequirements { others: 1.. } => vec![self.to_string()],
            _ => Vec::new(),
        }
    }

    fn hint(&self) -> Option<String> {
        let fix = match self {
            Problem::ByteOrderMark => "save the file as UTF-8 with no mark",
            Problem::WindowsLineEnds => "convert it with dos2unix",
            Problem::BlankAfterBackslash => "remove the blank",
            Problem::OldMacLineEnds => "convert it with mac2unix",
            Problem::NoInterpreter => "start it with #!/bin/bash",
            Problem::OtherLanguage { .. } => "only Bourne and C shell scripts are checked",
            Problem::NotEvaluated { line } => &format!("eval \"$({line})\""),
            Problem::InPipeline => "redirect to a file, not to a pipe",
            Problem::ModuleNotInherited { shell } => &format!(
                "start the script with #!/bin/bash, or set `module` up in it with `rmod init {shell}`"
            ),
            Problem::NoPurge => "put `module purge` before the first load",
            Problem::LooseVersion { module, .. } => &format!("write {module}"),
            Problem::SideEffect { .. } => "if that is meant, say so with `module swap`",
            Problem::BrokenRequirements { .. } => MIXED_VERSIONS_HINT,
            Problem::NoGpuRequested { scheduler, .. } => how_to_ask_for_gpu(*scheduler),
            Problem::ModuleNotExported => "start the script with #!/bin/bash -l",
            Problem::CommandInModule { command, supplier } => &how_to_get(command, supplier),
            Problem::CommandNotFound { .. } => {
                "check its spelling, unless the compute nodes have it"
            }
            Problem::SoftwareAbsent { .. } => "check the script on a machine that has the software",
            Problem::SrunDropsModules => "put `export SLURM_EXPORT_ENV=ALL` before this line",
            Problem::NotPulled { uri } => &format!("rmod container pull {uri}"),
            Problem::UnknownValue => return None,
        };
        Some(fix.to_owned())
    }
}

fn how_to_ask_for_gpu(scheduler: Option<Scheduler>) -> &'static str {
    match scheduler {
        Some(Scheduler::Slurm) | None => "add `#SBATCH --gpus=1`",
        Some(Scheduler::Pbs) => {
            "add ngpus=1 to `#PBS -l select=…`, or on Torque gpus=1 to `nodes=…`"
        }
        Some(Scheduler::Lsf) => "add `#BSUB -gpu num=1`",
        Some(Scheduler::GridEngine) => {
            "add `#$ -l gpu=1`, or whatever your site calls that resource"
        }
    }
}

fn how_to_get(command: &str, supplier: &Supplier) -> String {
    let mut modules = supplier.route.clone();
    modules.push(supplier.module.clone());
    let fix = format!("put `module load {}` before this line", modules.join(" "));
    match supplier.others {
        0 => fix,
        _ => format!("{fix}, or choose another from `rmod provides {command}`"),
    }
}

/// Why the failure of a command may be no fault of the script. It prefaces the failure's message.
#[derive(Debug, thiserror::Error)]
pub enum Excuse {
    #[error("unless the job sets it, ")]
    VariableMayBeSet,
    #[error("unless an earlier line helps, ")]
    EarlierLineUnknown,
    #[error("the script goes on from this: ")]
    FailureIsHandled,
    #[error("on some ways through the script, ")]
    SometimesSucceeds,
}
