//! Simple commands: `module` itself, the builtins that steer a script, and all other programs.

use std::path::{Path, PathBuf};

use super::{Context, Node, OnFailure, Walker};
use crate::job::paths::Outcomes;
use crate::job::shell::unknown;
use crate::job::syntax::{Source, children, field};
use crate::job::visitor::MODULE_COMMANDS;
use crate::job::{Call, ShellState, Status, UNKNOWN, conditions, words};

/// The words that can stand before a command and leave its meaning as it is.
const PREFIXES: [&str; 3] = ["time", "command", "builtin"];

/// The programs that run their arguments as a command, which may be rmod.
const LAUNCHERS: [&str; 9] = [
    "srun", "mpirun", "mpiexec", "env", "exec", "nohup", "timeout", "nice", "xargs",
];

/// What becomes of the code that a module command prints.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    Evaluated,
    Printed,
}

impl Walker<'_> {
    pub(super) fn simple_command(
        &mut self,
        node: Node,
        context: Context,
        mut shell: ShellState,
    ) -> Outcomes {
        let expanded = words::split(&word_nodes(node, context.source), context.source, &shell);
        let words = without_prefixes(&expanded);
        let Some((program, arguments)) = words.split_first() else {
            return Outcomes::new(shell, Status::Unknown);
        };
        if self.is_module_command(program) {
            let status = self.visit_call(node, words, Output::Printed, context, &mut shell);
            return Outcomes::new(shell, status);
        }
        if let Some(&function) = self.functions.get(program) {
            return self.call_function(function, arguments, context, shell);
        }

        self.visit_programs(node, &expanded, context, &mut shell);
        match (program.as_str(), arguments) {
            ("source" | ".", [file, ..]) => return self.source_file(node, file, context, shell),
            ("exit", _) => {}
            ("return", _) => self.jumps.returned.add(shell),
            ("break", _) => self.jumps.broken.add(shell),
            ("continue", _) => self.jumps.continued.add(shell),
            _ => {
                let status = self.builtin_or_program(node, words, context, &mut shell);
                return Outcomes::new(shell, status);
            }
        }
        // After a jump, no path reaches the next statement.
        Outcomes::default()
    }

    fn builtin_or_program(
        &mut self,
        node: Node,
        words: &[String],
        context: Context,
        shell: &mut ShellState,
    ) -> Status {
        let arguments = &words[1..];
        match without_system_directory(&words[0]) {
            "true" | ":" => return Status::Success,
            "false" => return Status::Failure,
            "test" => return conditions::of_test(arguments),
            "eval" => return self.eval(node, arguments, context, shell),
            "cd" | "pushd" | "popd" => shell.directory = destination(arguments, shell),
            "read" | "getopts" => {
                for name in arguments {
                    shell.set(name, unknown());
                }
            }
            "shift" => shell.set_arguments(None),
            // A module command in a message is only text.
            "echo" | "printf" => self.cover(node, context.source),
            _ => match launched_rmod(words) {
                Some(rmod) => return self.visit_call(node, rmod, Output::Printed, context, shell),
                None => self.visitor.other_command(words),
            },
        }
        Status::Unknown
    }

    /// Follows `eval "$(rmod …)"` and `eval module …`. Nothing is known of any other `eval`.
    fn eval(
        &mut self,
        node: Node,
        arguments: &[String],
        context: Context,
        shell: &mut ShellState,
    ) -> Status {
        if let Some(inner) = word_nodes(node, context.source)
            .into_iter()
            .find_map(substituted_command)
        {
            let nodes = [field(inner, "name"), field(inner, "argument")].concat();
            let words = words::split(&nodes, context.source, shell);
            if words.first().is_some_and(|program| is_rmod(program)) {
                return self.visit_call(inner, &words, Output::Evaluated, context, shell);
            }
            shell.may_have_other_commands = true;
            return Status::Unknown;
        }
        let code = arguments.join(" ");
        let words: Vec<String> = code.split_whitespace().map(String::from).collect();
        match words.first() {
            Some(program) if MODULE_COMMANDS.contains(&program.as_str()) => {
                self.visit_call(node, &words, Output::Printed, context, shell)
            }
            _ => {
                shell.may_have_other_commands = true;
                Status::Unknown
            }
        }
    }

    /// A script may define its own `module`. One that uses `eval` is the real one, written out.
    fn is_module_command(&self, program: &str) -> bool {
        if is_rmod(program) {
            return true;
        }
        let function = self.functions.get(program);
        MODULE_COMMANDS.contains(&program) && function.is_none_or(|own| own.has_eval)
    }

    fn visit_call(
        &mut self,
        node: Node,
        words: &[String],
        output: Output,
        context: Context,
        shell: &mut ShellState,
    ) -> Status {
        self.cover(node, context.source);
        let mut words = words.to_vec();
        words[0] = file_name(&words[0]).to_owned();
        let call = Call {
            place: context.source.place(node),
            words: &words,
            is_evaluated: output == Output::Evaluated,
            is_tested: context.on_failure == OnFailure::Handled,
            is_piped: is_stage_of_pipeline(node, context.source),
        };
        self.visitor.module_command(&call, shell)
    }
}

/// The nodes of a command's name and arguments.
fn word_nodes(command: Node, source: &Source) -> Vec<Node> {
    let mut nodes = [field(command, "name"), field(command, "argument")].concat();
    // In `a >file b`, the parser makes `b` a second destination of the redirection.
    if let Some(parent) = source.ancestors(command).next()
        && parent.kind() == "redirected_statement"
    {
        for redirection in field(parent, "redirect") {
            nodes.extend(field(redirection, "destination").into_iter().skip(1));
        }
    }
    nodes
}

fn without_prefixes(mut words: &[String]) -> &[String] {
    while let [first, rest @ ..] = words
        && PREFIXES.contains(&first.as_str())
    {
        words = rest;
    }
    words
}

/// `/usr/bin/test` does what the builtin does, but `./test` is some program of the user's.
fn without_system_directory(program: &str) -> &str {
    let name = program.strip_prefix("/usr/bin/");
    name.or(program.strip_prefix("/bin/")).unwrap_or(program)
}

fn file_name(program: &str) -> &str {
    program.rsplit('/').next().unwrap_or(program)
}

fn is_rmod(program: &str) -> bool {
    file_name(program) == "rmod"
}

fn is_stage_of_pipeline(command: Node, source: &Source) -> bool {
    let mut ancestors = source.ancestors(command);
    let statement = ancestors.find(|node| node.kind() != "redirected_statement");
    statement.is_some_and(|node| node.kind() == "pipeline")
}

/// Where `cd` goes with these arguments, if that is known.
fn destination(arguments: &[String], shell: &ShellState) -> Option<PathBuf> {
    let directory = arguments.last()?;
    if directory == "-" || directory.contains(UNKNOWN) {
        return None;
    }
    shell.resolve(Path::new(directory))
}

/// The words from `rmod` on, if a launcher such as `srun` runs it.
fn launched_rmod(words: &[String]) -> Option<&[String]> {
    if !LAUNCHERS.contains(&file_name(&words[0])) {
        return None;
    }
    let start = words.iter().position(|word| is_rmod(word))?;
    // Any other word before rmod is the launched program, and rmod is only its argument.
    let mut neighbours = words[..start].windows(2);
    let is_launched = neighbours.all(|pair| is_for_launcher(&pair[1], &pair[0]));
    is_launched.then_some(&words[start..])
}

/// Whether a word is an option, an option's value, an assignment or a number.
fn is_for_launcher(word: &str, previous: &str) -> bool {
    word.starts_with('-')
        || previous.starts_with('-')
        || word.contains('=')
        || word.starts_with(char::is_numeric)
}

/// The first command in a word such as `"$(…)"`.
fn substituted_command(mut node: Node) -> Option<Node> {
    while let "string" | "command_substitution" | "redirected_statement" | "list" = node.kind() {
        node = *children(node).first()?;
    }
    (node.kind() == "command").then_some(node)
}
