//! Finds the programs that a command starts, also behind launchers such as `srun` and `env`.
//!
//! Past an option that is not known here, nothing is found: the next word might be its value.

use super::header::{Takes, long_option, short_option};

/// The options that `srun` has and `sbatch` lacks, or that differ between the two.
const SRUN: Options = Options {
    flags: "-E -I -K -X -Z -l -u --bcast --compress --disable-status --exact --immediate \
            --interactive --kill-on-bad-exit --label --overlap --preserve-env --pty \
            --quit-on-interrupt --resv-ports --unbuffered --whole --x11",
    with_value: "-T -W -r --accel-bind --cpu-bind --cpu_bind --epilog --het-group --jobid --mpi \
                 --prolog --relative --task-epilog --task-prolog --wait",
    with_two_values: "",
};

/// The options of Open MPI, MPICH and Intel MPI, each of which may have one dash or two.
const MPI: Options = Options {
    flags: "allow-run-as-root display-allocation display-map envall genvall l nooversubscribe \
            oversubscribe prepend-rank print-rank-map q quiet report-bindings tag-output \
            timestamp-output use-hwthread-cpus v verbose",
    with_value: "H N bind-to bootstrap c cpu-bind depth envlist f genvlist host hostfile hosts \
                 iface launcher machinefile map-by n np npernode npersocket output-filename \
                 perhost ppn rank-by rankfile rf timeout x",
    with_two_values: "env genv gmca mca prtemca",
};

/// The words that the shell itself reads before a command. A function may follow them.
const KEYWORDS: [&str; 3] = ["time", "noglob", "nocorrect"];

/// A program that a command would start.
pub struct Program<'a> {
    pub name: &'a str,
    pub arguments: &'a [String],
    pub started_by: Starter,
}

/// What looks a program's name up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Starter {
    /// The shell, which also has functions and aliases.
    Shell,
    /// A program such as `env`, which only looks on PATH.
    Wrapper,
    /// `srun` or `mpirun`, which also look in the working directory.
    ParallelLauncher,
}

/// A launcher's options, by the number of words that follow each. Blanks part the names.
#[derive(Clone, Copy)]
struct Options {
    flags: &'static str,
    with_value: &'static str,
    with_two_values: &'static str,
}

impl Options {
    fn new(flags: &'static str, with_value: &'static str) -> Self {
        Options {
            flags,
            with_value,
            with_two_values: "",
        }
    }

    fn values_of(self, option: &str) -> Option<usize> {
        let lists = [self.flags, self.with_value, self.with_two_values];
        let has_option = |list: &&str| list.split_whitespace().any(|name| name == option);
        lists.iter().position(has_option)
    }

    /// As `values_of`, but a value may also be joined to its option, as in `-n4` or `--name=4`.
    fn values_after(self, word: &str) -> Option<usize> {
        let is_joined = if word.starts_with("--") {
            word.contains('=')
        } else {
            word.get(..2).and_then(|letter| self.values_of(letter)) == Some(1)
        };
        self.values_of(word).or(is_joined.then_some(0))
    }
}

/// The programs of one command, from the outermost launcher inwards.
pub fn programs(words: &[String]) -> Vec<Program<'_>> {
    let mut programs = Vec::new();
    let mut pending = vec![(words, Starter::Shell)];
    while let Some((words, started_by)) = pending.pop() {
        let Some((name, arguments)) = words.split_first() else {
            continue;
        };
        programs.push(Program {
            name,
            arguments,
            started_by,
        });
        let launcher = name.rsplit('/').next().unwrap_or(name);
        if is_parallel_launcher(launcher) {
            // A colon parts the programs of one parallel job.
            let parts = arguments.split(|word| word == ":").rev();
            let commands = parts.filter_map(|part| launched(launcher, part));
            pending.extend(commands.map(|command| (command, Starter::ParallelLauncher)));
        } else if let Some(command) = launched(launcher, arguments) {
            let is_keyword = started_by == Starter::Shell && KEYWORDS.contains(&name.as_str());
            let starter = if is_keyword {
                Starter::Shell
            } else {
                Starter::Wrapper
            };
            pending.push((command, starter));
        }
    }
    programs
}

fn is_parallel_launcher(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    matches!(
        stem,
        "srun" | "mpirun" | "mpiexec" | "orterun" | "aprun" | "ibrun"
    )
}

/// The command among a launcher's arguments. `None` if it is no launcher, or if that is not sure.
fn launched<'a>(launcher: &str, arguments: &'a [String]) -> Option<&'a [String]> {
    let options = match launcher {
        "srun" => return after_options(arguments, srun_values),
        _ if is_parallel_launcher(launcher) => return after_options(arguments, mpi_values),
        "command" | "nohup" | "noglob" | "nocorrect" => Options::new("", ""),
        "env" => Options::new("", "-u --unset"),
        "exec" => Options::new("-l", "-a"),
        "ionice" => Options::new("-t", "-c -n"),
        "nice" => Options::new("", "-n"),
        "numactl" => Options::new("-l --localalloc", "-C -N -i -m -p"),
        "setsid" => Options::new("-c -f -w", ""),
        "stdbuf" => Options::new("", "-e -i -o"),
        "taskset" => Options::new("-a -c --cpu-list", ""),
        "time" => Options::new("-a -p -v --verbose", "-f -o"),
        "timeout" => Options::new("-v --foreground --preserve-status", "-k -s"),
        "xargs" => Options::new("-0 -r -t", "-I -L -P -a -d -n"),
        _ => return None,
    };
    let rest = after_options(arguments, |word| options.values_after(word))?;
    match launcher {
        // A duration or a set of CPUs comes before the command.
        "timeout" | "taskset" => rest.get(1..),
        _ => Some(rest),
    }
}

/// Passes over options and assignments. `values_after` says how many words belong to an option.
fn after_options(
    arguments: &[String],
    values_after: impl Fn(&str) -> Option<usize>,
) -> Option<&[String]> {
    let mut start = 0;
    loop {
        let word = arguments.get(start)?;
        if word == "--" {
            start += 1;
            break;
        } else if word.starts_with('-') {
            start += 1 + values_after(word)?;
        } else if word.contains('=') {
            start += 1;
        } else {
            break;
        }
    }
    let (own, command) = arguments.split_at(start);
    (!own.iter().any(|word| changes_the_search(word))).then_some(command)
}

/// Whether a launcher's word may make it look for the command somewhere else.
fn changes_the_search(word: &str) -> bool {
    const STARTS: [&str; 6] = [
        "PATH=",
        "--export=PATH=",
        "--container",
        "--chdir",
        "--wdir",
        "--path",
    ];
    word.contains(",PATH=") || STARTS.iter().any(|start| word.starts_with(start))
}

fn srun_values(word: &str) -> Option<usize> {
    if let Some(count) = SRUN.values_after(word) {
        return Some(count);
    }
    if let Some(name) = word.strip_prefix("--") {
        let (_, takes) = long_option(name).ok()?;
        return Some(usize::from(takes == Takes::Value));
    }
    // `-D` changes the directory in which the command is looked for.
    let letter = word.chars().nth(1).filter(|letter| *letter != 'D')?;
    match (short_option(letter)?, word.len()) {
        (Takes::Value, 2) => Some(1),
        (Takes::Value, _) | (_, 2) => Some(0),
        _ => None,
    }
}

fn mpi_values(word: &str) -> Option<usize> {
    let is_joined = word.contains('=');
    let name = word.trim_start_matches('-');
    MPI.values_of(name).or(is_joined.then_some(0))
}
