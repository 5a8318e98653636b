//! Code that runs away from where it is written: functions, and the files that a script sources.

use std::ffi::OsStr;
use std::mem;
use std::path::Path;

use super::{Context, Node, OnFailure, Walker, programs};
use crate::job::paths::{Outcomes, Paths};
use crate::job::shell::Export;
use crate::job::syntax::Source;
use crate::job::{Doubt, Script, ShellState, Status, UNKNOWN, Unjudged};

/// Parsing a sourced file counts as one step for each this many bytes.
const BYTES_PER_STEP: usize = 100;

/// The files in the `init` directories of rmod and the older tools, without any extension.
const INIT_FILES: [&str; 11] = [
    "bash",
    "bash_completion",
    "csh",
    "cshrc",
    "job",
    "ksh",
    "lmod_bash_completions",
    "profile",
    "sh",
    "tcsh",
    "zsh",
];

/// A function that the script has defined.
#[derive(Clone, Copy)]
pub struct Function {
    pub source: &'static Source,
    pub body: Node,
    /// Whether `eval` stands anywhere in the body.
    pub has_eval: bool,
    /// Whether `return` stands anywhere in the body.
    pub has_return: bool,
}

impl Walker<'_> {
    pub(super) fn define_function(&mut self, definition: Node, source: &'static Source) {
        if let Some(name) = definition.child_by_field_name("name")
            && let Some(body) = definition.child_by_field_name("body")
        {
            let name = source.text(name).to_owned();
            let function = Function {
                source,
                body,
                has_eval: source.has_command(body, "eval"),
                has_return: source.has_command(body, "return"),
            };
            self.functions.insert(name, function);
        }
    }

    /// Walks a function's body, and then puts back the caller's arguments and hidden variables.
    pub(super) fn call_function(
        &mut self,
        function: Function,
        arguments: &[String],
        context: Context,
        caller: ShellState,
    ) -> Outcomes {
        let mut callee = caller.clone();
        callee.set_arguments(Some(arguments));

        let outer_locals = mem::take(&mut self.locals);
        let mut paths = self.walk_until_return(function.body, function.source, context, callee);
        let locals = mem::replace(&mut self.locals, outer_locals);

        paths.change_each(|shell| {
            shell.set_arguments(caller.arguments());
            for name in &locals {
                shell.assign(name, caller.value(name), Export::IfExported);
            }
        });
        Outcomes::new(paths, Status::Unknown)
    }

    /// Walks the file that `command` sources, where it can be read.
    pub(super) fn source_file(
        &mut self,
        command: Node,
        name: &str,
        context: Context,
        mut shell: ShellState,
    ) -> Outcomes {
        let path = Path::new(name);
        if is_set_up_file(path) {
            self.visitor.other_command(&["source".into(), name.into()]);
            if is_of_python_environment(path) {
                programs::activate(path, &mut shell);
            }
            return Outcomes::new(shell, Status::Unknown);
        }
        let found = shell.resolve(path);
        let Some(script) = found.and_then(|found| Script::read_sourced(&found, path)) else {
            shell.doubt = Doubt::Trees;
            let place = context.source.place(command);
            self.visitor.unjudged(place, Unjudged::UnreadableSource);
            return Outcomes::new(shell, Status::Unknown);
        };

        let source = Source::parse(script, self.main.syntax);
        self.steps += source.script.text.len() / BYTES_PER_STEP;
        let paths = self.walk_until_return(source.root(), source, context, shell);
        Outcomes::new(paths, Status::Unknown)
    }

    fn walk_until_return(
        &mut self,
        body: Node,
        source: &'static Source,
        caller: Context,
        shell: ShellState,
    ) -> Paths {
        let context = Context {
            source,
            on_failure: OnFailure::Unhandled,
            depth: caller.depth,
        };
        let outer_returned = mem::take(&mut self.jumps.returned);
        let mut paths = self.walk(body, context, shell.into()).into_paths();
        paths.add_all(mem::replace(&mut self.jumps.returned, outer_returned));
        paths
    }
}

/// Whether a file is the system's, a module tool's or a Python environment's.
///
/// Such a file is not followed. It loads nothing for the job, and at most defines `module`, as it
/// has done for the shell that checks the script.
fn is_set_up_file(path: &Path) -> bool {
    path.starts_with("/etc") || is_of_python_environment(path) || is_init_file(path)
}

fn is_of_python_environment(path: &Path) -> bool {
    path.ends_with("activate") || path.ends_with("profile.d/conda.sh")
}

/// Whether a path is one such as `$MODULESHOME/init/bash`, and not a project's `init/tools.sh`.
fn is_init_file(path: &Path) -> bool {
    let is_in_init = path.parent().is_some_and(|parent| parent.ends_with("init"));
    let name = path.file_stem().and_then(OsStr::to_str).unwrap_or_default();
    is_in_init && (INIT_FILES.contains(&name) || name.contains(UNKNOWN))
}
