//! Walks a script's syntax tree, and carries each open path through each of its statements.

mod assignments;
mod commands;
mod control;
mod functions;
mod programs;

use std::collections::{HashMap, HashSet};

use super::mentions::Mentions;
use super::paths::{Outcomes, Paths};
use super::syntax::{DEPTH_LIMIT, Source, children, field};
use super::unreached::Coverage;
use super::{ShellState, Status, Visitor, conditions};
use functions::Function;

/// The most nodes that are visited in all, however the script's loops and calls repeat them.
const STEP_LIMIT: usize = 20_000;

/// A node of a [`Source`], all of which live as long as the process.
type Node = tree_sitter::Node<'static>;

/// Follows the whole of a script, and says how much of it that covered.
pub fn walk_script(
    main: &'static Source,
    start: ShellState,
    visitor: &mut dyn Visitor,
) -> Coverage {
    let mut walker = Walker {
        visitor,
        main,
        functions: HashMap::new(),
        has_foreign_function: false,
        jumps: Jumps::default(),
        locals: Vec::new(),
        covered_lines: HashSet::new(),
        steps: 0,
    };
    let context = Context {
        source: main,
        on_failure: OnFailure::Unhandled,
        depth: 1,
    };
    let mut last_places = Mentions::of(main).into_last_places().into_iter().peekable();
    let mut paths = Paths::from(start);
    for statement in children(main.root()) {
        paths = walker.walk(statement, context, paths).into_paths();
        let mut spent = Vec::new();
        while let Some((_, name)) = last_places.next_if(|last| last.0 <= statement.end_byte()) {
            spent.push(name);
        }
        paths = walker.without_variables(paths, &spent);
    }
    Coverage {
        lines: walker.covered_lines,
        was_cut_short: walker.steps > STEP_LIMIT,
    }
}

/// What the script makes of a command's failure.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OnFailure {
    /// It tests the status, and goes on.
    Handled,
    /// It does not look at the status, or looks only in order to stop.
    Unhandled,
}

/// Where a node stands: in which file, under which kind of test, and how deep.
#[derive(Clone, Copy)]
struct Context {
    source: &'static Source,
    on_failure: OnFailure,
    depth: usize,
}

impl Context {
    fn with(self, on_failure: OnFailure) -> Self {
        Context { on_failure, ..self }
    }
}

/// The paths that have jumped out of the innermost function or loop, and wait for its end.
#[derive(Default)]
struct Jumps {
    returned: Paths,
    broken: Paths,
    continued: Paths,
}

/// The part of a walk that all its paths share.
struct Walker<'a> {
    visitor: &'a mut dyn Visitor,
    /// The script that is being checked, as opposed to those that it sources.
    main: &'static Source,
    functions: HashMap<String, Function>,
    /// A file that the script sources has defined a function.
    has_foreign_function: bool,
    jumps: Jumps,
    /// The variables that the innermost function has declared `local`.
    locals: Vec<String>,
    covered_lines: HashSet<u32>,
    steps: usize,
}

impl Walker<'_> {
    /// Carries some paths through one statement.
    fn walk(&mut self, node: Node, mut context: Context, paths: Paths) -> Outcomes {
        self.steps += 1;
        context.depth += 1;
        if paths.is_empty() || self.steps > STEP_LIMIT || context.depth > DEPTH_LIMIT {
            return Outcomes::default();
        }
        match node.kind() {
            "program"
            | "compound_statement"
            | "do_group"
            | "else_clause"
            | "variable_assignments"
            | "ERROR" => self.sequence(&children(node), context, paths),
            "redirected_statement" => self.sequence(&field(node, "body"), context, paths),
            "negated_command" => self.sequence(&children(node), context, paths).negated(),
            "list" => self.and_or_list(node, context, paths),
            "if_statement" => self.if_statement(node, context, paths),
            // What a subshell or a stage of a pipeline changes is lost when it ends.
            "subshell" => {
                self.sequence(&children(node), context, paths.clone());
                Outcomes::new(paths, Status::Unknown)
            }
            "pipeline" => {
                for stage in children(node) {
                    self.walk(stage, context, paths.clone());
                }
                Outcomes::new(paths, Status::Unknown)
            }
            "function_definition" => {
                self.has_foreign_function |= !std::ptr::eq(context.source, self.main);
                self.define_function(node, context.source);
                Outcomes::new(paths, Status::Success)
            }
            _ => {
                let mut outcomes = Outcomes::default();
                for shell in paths {
                    outcomes.add(self.walk_one_path(node, context, shell));
                }
                outcomes
            }
        }
    }

    /// Walks a statement whose course depends on the values of variables.
    fn walk_one_path(&mut self, node: Node, context: Context, mut shell: ShellState) -> Outcomes {
        let source = context.source;
        let mut status = Status::Unknown;
        match node.kind() {
            "command" => return self.simple_command(node, context, shell),
            "case_statement" => return self.case_statement(node, context, shell),
            "for_statement" | "c_style_for_statement" | "while_statement" => {
                return self.loop_statement(node, context, shell);
            }
            "test_command" => {
                if let Some(&expression) = children(node).first() {
                    status = conditions::of_expression(expression, source, &shell, context.depth);
                }
            }
            "variable_assignment" => assignments::assign(node, source, &mut shell),
            "declaration_command" => {
                self.locals.extend(assignments::local_names(node, source));
                assignments::declare(node, source, &mut shell);
            }
            "unset_command" => assignments::unset(node, source, &mut shell),
            _ => {}
        }
        Outcomes::new(shell, status)
    }

    /// Walks statements in turn. Only the status of the last can be tested from outside.
    fn sequence(&mut self, statements: &[Node], context: Context, mut paths: Paths) -> Outcomes {
        let Some((last, earlier)) = statements.split_last() else {
            return Outcomes::new(paths, Status::Success);
        };
        for statement in earlier {
            let outcomes = self.walk(*statement, context.with(OnFailure::Unhandled), paths);
            paths = outcomes.into_paths();
        }
        self.walk(*last, context, paths)
    }

    /// The paths without some variables that the rest of the main script does not mention.
    fn without_variables(&self, paths: Paths, spent: &[&str]) -> Paths {
        // The words of a function from another file have not been looked through.
        if self.has_foreign_function {
            return paths;
        }
        let mut kept = Paths::default();
        for mut shell in paths {
            for name in spent {
                shell.forget(name);
            }
            kept.add(shell);
        }
        kept
    }

    /// Records that the lines of a node need no report as unreached.
    fn cover(&mut self, node: Node, source: &Source) {
        if std::ptr::eq(source, self.main) {
            let rows = node.start_position().row..=node.end_position().row;
            self.covered_lines.extend(rows.map(|row| row as u32 + 1));
        }
    }
}
