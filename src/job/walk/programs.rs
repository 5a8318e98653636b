//! Shows the programs of a command to the visitor, and notes what may bring further commands.

use std::path::Path;

use super::{Context, Node, OnFailure, Walker};
use crate::job::launchers::programs;
use crate::job::shell::Export;
use crate::job::syntax::{Source, children};
use crate::job::{Call, ShellState, csh};

/// The tools that change the shell's PATH, and the subcommands with which they do.
const ACTIVATORS: [&str; 6] = ["conda", "mamba", "micromamba", "pyenv", "spack", "uenv"];
const ACTIVATING_VERBS: [&str; 5] = ["activate", "env", "load", "shell", "view"];

impl Walker<'_> {
    /// Visits a command that is neither a module command nor a function of the script.
    pub(super) fn visit_programs(
        &mut self,
        node: Node,
        words: &[String],
        context: Context,
        shell: &mut ShellState,
    ) {
        let is_written = words[0] != csh::CONDITION;
        if is_written && is_well_parsed(node, context.source) && !has_own_path(node, context.source)
        {
            let call = Call {
                place: context.source.place(node),
                words,
                is_evaluated: false,
                is_tested: context.on_failure == OnFailure::Handled,
                is_piped: false,
            };
            for program in programs(words) {
                self.visitor.program(&call, &program, shell);
            }
        }
        shell.may_have_other_commands |= activates(words);
    }
}

/// Does to PATH what sourcing an environment's set-up file would do, as far as that is known.
pub fn activate(file: &Path, shell: &mut ShellState) {
    let found = shell.resolve(file).filter(|found| found.is_file());
    let bin = found.as_deref().and_then(Path::parent);
    match (bin, shell.value("PATH")) {
        // A virtual environment only adds its own directory. A conda environment may do anything.
        (Some(bin), Some(old)) if bin.join("../pyvenv.cfg").is_file() => {
            let path = format!("{}:{}", bin.display(), old.concat());
            shell.assign("PATH", Some(vec![path]), Export::Always);
        }
        _ => shell.may_have_other_commands = true,
    }
}

fn activates(words: &[String]) -> bool {
    let [program, verb, ..] = words else {
        return false;
    };
    program == "workon"
        || (ACTIVATORS.contains(&program.as_str()) && ACTIVATING_VERBS.contains(&verb.as_str()))
}

/// Where the parser is lost, any word may be taken for a command.
fn is_well_parsed(command: Node, source: &Source) -> bool {
    !command.has_error() && !source.ancestors(command).any(|node| node.is_error())
}

/// Whether the command is one such as `PATH=bin tool`.
fn has_own_path(command: Node, source: &Source) -> bool {
    let sets_path =
        |part: Node| part.kind() == "variable_assignment" && source.text(part).starts_with("PATH");
    children(command).into_iter().any(sets_path)
}
