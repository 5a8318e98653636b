//! The table of commands on an input of its usual size, and on one ten times as large.

mod inputs;

use std::fs;
use std::path::Path;

use crate::Result;
use crate::arguments::Arguments;
use crate::searching::wait_for_files_to_age;
use crate::subject::Subject;
use crate::timing::{Turns, medians_of};
use crate::tools::Rmod;
use inputs::Input;

const MOST_ROUNDS: usize = 3;

/// One way in which an input can grow, and the commands that are timed on it.
struct Axis {
    what: &'static str,
    usual_size: usize,
    write: fn(&Input) -> Result<()>,
    /// `TREE` stands for the input's tree, and `FILE` for its other file.
    commands: &'static [&'static str],
}

const AXES: [Axis; 12] = [
    // The loads grow with this site too: ten times the modules have about 25 times the dependencies,
    // direct or not, and `avail --fits` has to follow those.
    Axis {
        what: "modules",
        usual_size: 1000,
        write: inputs::modules,
        commands: &["avail", "keyword package", "avail --fits", "lint"],
    },
    Axis {
        what: "versions of one name",
        usual_size: 500,
        write: inputs::versions,
        commands: &["avail", "spider m0"],
    },
    Axis {
        what: "MODULEPATH entries",
        usual_size: 20,
        write: inputs::entries,
        commands: &["avail"],
    },
    Axis {
        what: "compilers, with 3 MPIs each",
        usual_size: 50,
        write: inputs::hierarchy,
        commands: &["spider m0/1", "lint"],
    },
    Axis {
        what: "extensions of a module",
        usual_size: 1000,
        write: inputs::extensions,
        commands: &["provides e1"],
    },
    Axis {
        what: "rules, and as many names",
        usual_size: 500,
        write: inputs::rules,
        commands: &["avail", "lint --software"],
    },
    Axis {
        what: "rule files",
        usual_size: 300,
        write: inputs::rule_files,
        commands: &["tree --reverse m0", "site diff TREE TREE"],
    },
    Axis {
        what: "hooks",
        usual_size: 20,
        write: inputs::hooks,
        commands: &["avail"],
    },
    Axis {
        what: "lines of a modulefile",
        usual_size: 500,
        write: inputs::lines,
        commands: &["show m0", "convert TREE --dry-run --output FILE"],
    },
    Axis {
        what: "conditions that export",
        usual_size: 200,
        write: inputs::conditions,
        commands: &["check FILE"],
    },
    Axis {
        what: "module lines",
        usual_size: 50,
        write: inputs::module_lines,
        commands: &["check FILE"],
    },
    Axis {
        what: "usage records",
        usual_size: 20_000,
        write: inputs::usage_records,
        commands: &["site usage FILE"],
    },
];

/// Prints the table.
pub fn report(arguments: &Arguments, scratch: &Path) -> Result<()> {
    let rmod = Rmod::install(&arguments.rmod, scratch.join("home"))?;
    let mut pairs = Vec::new();
    for (number, axis) in AXES.iter().enumerate() {
        let pair = [axis.usual_size, axis.usual_size * 10].map(|size| Input {
            directory: scratch.join(format!("{number}-{size}")),
            size,
            seed: arguments.seed,
        });
        pair.iter().try_for_each(axis.write)?;
        pairs.push(pair);
    }
    wait_for_files_to_age();

    println!("\n| N | Command | Time at N | At 10 N | Ratio | Memory at N | At 10 N | Ratio |");
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    let turns = Turns::even(arguments.rounds.min(MOST_ROUNDS));
    for (axis, pair) in AXES.iter().zip(&pairs) {
        for command in axis.commands {
            let subjects = pair.each_ref().map(|input| subject(&rmod, input, command));
            row(axis, command, &subjects, turns)?;
        }
    }
    Ok(())
}

fn subject(rmod: &Rmod, input: &Input, command: &str) -> Subject {
    let mut subject = rmod.command(&input.tree(), &[]);
    for word in command.split(' ') {
        subject = match word {
            "TREE" => subject.argument(input.tree()),
            "FILE" => subject.argument(input.file()),
            _ => subject.argument(word),
        };
    }
    let variables = fs::read_to_string(input.variables()).unwrap_or_default();
    for (name, value) in variables.lines().filter_map(|line| line.split_once('=')) {
        subject = subject.variable(name, value);
    }
    subject
}

fn row(axis: &Axis, command: &str, subjects: &[Subject; 2], turns: Turns) -> Result<()> {
    // A first run builds the index, and does not count.
    subjects.iter().try_for_each(Subject::run)?;
    let [time, large_time] = medians_of(subjects, turns)?;
    let memory = subjects[0].peak_megabytes()?;
    let large_memory = subjects[1].peak_megabytes()?;

    let name = command.split(" TREE").next().unwrap_or(command);
    let name = name.trim_end_matches(" FILE");
    let time_ratio = large_time / time;
    let memory_ratio = large_memory / memory;
    println!(
        "| {} {} | `{name}` | {time:.1} ms | {large_time:.0} ms | {time_ratio:.1}× \
         | {memory:.0} MB | {large_memory:.0} MB | {memory_ratio:.1}× |",
        axis.usual_size, axis.what
    );
    Ok(())
}
