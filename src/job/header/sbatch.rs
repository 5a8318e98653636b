//! The options of `sbatch`: those of Slurm 22.05, and some that later releases have added.

use crate::diagnostic::nearest;
use crate::job::error::BadDirective;

const WITH_VALUE: &str = "\
    account acctg-freq array batch bb bbf begin chdir cluster cluster-constraint clusters \
    comment constraint container container-id context core-spec cores-per-socket cpu-freq \
    cpus-per-gpu cpus-per-task deadline delay-boot dependency distribution error exclude export \
    export-file extra extra-node-info gid gpu-bind gpu-freq gpus gpus-per-node gpus-per-socket \
    gpus-per-task gres gres-flags hint input job-name kill-on-invalid-dep licenses mail-type \
    mail-user mcs-label mem mem-bind mem-per-cpu mem-per-gpu mincpus network nodefile nodelist \
    nodes ntasks ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket \
    ntasks-per-tres open-mode output partition power prefer priority profile qos reservation \
    segment signal sockets-per-node switches tasks-per-node thread-spec threads-per-core time \
    time-min tmp tres-bind tres-per-task uid wait-all-nodes wckey wrap";
const WITH_OPTIONAL_VALUE: &str = "\
    exclusive get-user-env nice no-kill oom-kill-step propagate requeue";
const WITHOUT_VALUE: &str = "\
    contiguous help hold ignore-pbs no-requeue overcommit oversubscribe parsable quiet reboot \
    spread-job stepmgr test-only usage use-min-nodes verbose version wait";

const LETTERS_WITH_VALUE: &str = "abcdeimnopqtwxABCDFGJLMNS";
const LETTERS_WITHOUT_VALUE: &str = "hksvHOQVW";

/// A name that is more edits than this from every option may be that of a site's plugin.
const TYPING_SLIPS: usize = 2;

/// Whether an option has a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    /// It follows an `=`, or is the next word.
    Value,
    /// If there is one, it follows an `=`.
    OptionalValue,
    Nothing,
}

/// Finds a long option by its name, or by a start that no other name has. Neither has dashes.
pub fn long_option(written: &str) -> Result<(&'static str, Takes), BadDirective> {
    if let Some(exact) = long_options().find(|(name, _)| *name == written) {
        return Ok(exact);
    }
    let longer: Vec<_> = long_options()
        .filter(|(name, _)| name.starts_with(written))
        .collect();
    let option = format!("--{written}");
    match longer[..] {
        [only] => Ok(only),
        [] => Err(match mistyped_for(written) {
            Some(meant) => BadDirective::Mistyped { option, meant },
            None => BadDirective::Unknown { option },
        }),
        _ => {
            let names: Vec<_> = longer.iter().map(|(name, _)| format!("--{name}")).collect();
            let choices = names.join(", ");
            Err(BadDirective::Ambiguous { option, choices })
        }
    }
}

/// Finds an option of one letter.
pub fn short_option(letter: char) -> Option<Takes> {
    if LETTERS_WITH_VALUE.contains(letter) {
        return Some(Takes::Value);
    }
    LETTERS_WITHOUT_VALUE
        .contains(letter)
        .then_some(Takes::Nothing)
}

fn long_options() -> impl Iterator<Item = (&'static str, Takes)> {
    let kinds = [
        (WITH_VALUE, Takes::Value),
        (WITH_OPTIONAL_VALUE, Takes::OptionalValue),
        (WITHOUT_VALUE, Takes::Nothing),
    ];
    kinds
        .into_iter()
        .flat_map(|(names, takes)| names.split(' ').map(move |name| (name, takes)))
}

fn mistyped_for(written: &str) -> Option<&'static str> {
    let written = written.to_lowercase().replace('_', "-");
    let meant = nearest(&written, long_options().map(|(name, _)| name))?;
    (strsim::osa_distance(&written, meant) <= TYPING_SLIPS).then_some(meant)
}
