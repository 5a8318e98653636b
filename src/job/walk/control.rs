//! The statements that choose among paths: `&&` and `||`, `if`, `case`, and loops.

use std::collections::HashSet;
use std::mem;

use super::{Context, Node, OnFailure, Walker};
use crate::job::paths::{Outcomes, Paths};
use crate::job::shell::unknown;
use crate::job::syntax::{Source, children, field, token};
use crate::job::{ShellState, Status, conditions, words};

/// The commands that end a script or a function, and the usual names for functions that do.
const STOPPING_COMMANDS: [&str; 6] = ["exit", "return", "die", "abort", "fail", "fatal"];

/// How many blocks and functions deep a stopping command is looked for.
const STOP_SEARCH_DEPTH: usize = 9;

impl Walker<'_> {
    /// Walks `LEFT && RIGHT` or `LEFT || RIGHT`.
    pub(super) fn and_or_list(&mut self, list: Node, context: Context, paths: Paths) -> Outcomes {
        let sides = children(list);
        let [left, right] = sides[..] else {
            return self.sequence(&sides, context, paths);
        };
        if token(list, "||").is_some() {
            let on_failure = self.handling_by(&[right], context.source);
            let left = self.walk(left, context.with(on_failure), paths);
            let mut outcomes = Outcomes::new(left.succeeded, Status::Success);
            outcomes.add(self.walk(right, context, left.failed));
            outcomes
        } else {
            let left = self.walk(left, context, paths);
            let mut outcomes = Outcomes::new(left.failed, Status::Failure);
            outcomes.add(self.walk(right, context, left.succeeded));
            outcomes
        }
    }

    /// Walks each clause of an `if` with the paths on which all the earlier conditions failed.
    pub(super) fn if_statement(&mut self, node: Node, context: Context, paths: Paths) -> Outcomes {
        let mut clauses = vec![node];
        clauses.extend(children(node).into_iter().filter(is_later_clause));

        let mut outcomes = Outcomes::default();
        let mut remaining = paths;
        for (index, &clause) in clauses.iter().enumerate() {
            let Clause { condition, body } = Clause::of(clause);
            // The failure of the tested command leads to the next clause, or after `!` to this one.
            let is_negated = condition.first().map(Node::kind) == Some("negated_command");
            let handler = if is_negated {
                body.as_slice()
            } else {
                clauses.get(index + 1..index + 2).unwrap_or_default()
            };
            let on_failure = self.handling_by(handler, context.source);

            let tested = self.sequence(&condition, context.with(on_failure), remaining);
            let untested = context.with(OnFailure::Unhandled);
            outcomes.add(self.sequence(&body, untested, tested.succeeded));
            remaining = tested.failed;
        }
        outcomes.add(Outcomes::new(remaining, Status::Success));
        outcomes
    }

    /// Walks each item of a `case` that may match, up to the first that surely does.
    pub(super) fn case_statement(
        &mut self,
        node: Node,
        context: Context,
        shell: ShellState,
    ) -> Outcomes {
        let expand = |word| words::unsplit(word, context.source, &shell);
        let word = node.child_by_field_name("value").map(expand);
        let word = word.unwrap_or_default();

        let mut outcomes = Outcomes::default();
        for item in children(node) {
            if item.kind() != "case_item" {
                continue;
            }
            let patterns = field(item, "value");
            let mut matches = Status::Failure;
            for &pattern in &patterns {
                matches = matches.or(conditions::of_pattern(&expand(pattern), &word));
            }
            if matches != Status::Failure {
                let start = patterns.last().map_or(0, Node::end_byte);
                let mut body = children(item);
                body.retain(|part| part.start_byte() >= start);
                let untested = context.with(OnFailure::Unhandled);
                outcomes.add(self.sequence(&body, untested, shell.clone().into()));
            }
            if matches == Status::Success {
                return outcomes;
            }
        }
        outcomes.add(Outcomes::new(shell, Status::Success));
        outcomes
    }

    /// Walks a loop over known words once for each word, and any other loop once.
    pub(super) fn loop_statement(
        &mut self,
        node: Node,
        context: Context,
        shell: ShellState,
    ) -> Outcomes {
        let variable = node.child_by_field_name("variable");
        let values = match field(node, "value").as_slice() {
            [] => unknown(),
            list => words::split(list, context.source, &shell),
        };

        let outer_broken = mem::take(&mut self.jumps.broken);
        let condition = field(node, "condition");
        let tested = self.sequence(&condition, context.with(OnFailure::Handled), shell.into());
        let mut paths = tested.into_paths();
        let body = field(node, "body");
        for value in values {
            if let Some(variable) = variable {
                let name = context.source.text(variable);
                paths.change_each(|shell| shell.set(name, vec![value.clone()]));
            }
            paths = self.iteration(&body, context, paths);
        }
        paths.add_all(mem::replace(&mut self.jumps.broken, outer_broken));
        Outcomes::new(paths, Status::Unknown)
    }

    fn iteration(&mut self, body: &[Node], context: Context, paths: Paths) -> Paths {
        let outer_continued = mem::take(&mut self.jumps.continued);
        let outcomes = self.sequence(body, context.with(OnFailure::Unhandled), paths);
        let mut paths = outcomes.into_paths();
        paths.add_all(mem::replace(&mut self.jumps.continued, outer_continued));
        paths
    }

    /// Whether the statements that run after a failure handle it, or only stop the script.
    fn handling_by(&self, handler: &[Node], source: &Source) -> OnFailure {
        let mut seen = HashSet::new();
        let stops = |&statement: &Node| self.stops(statement, source, STOP_SEARCH_DEPTH, &mut seen);
        if handler.iter().any(stops) {
            OnFailure::Unhandled
        } else {
            OnFailure::Handled
        }
    }

    /// Whether a statement surely ends the script or the present function.
    ///
    /// `seen` has each function's body that has been searched in vain, with the depth of the search.
    fn stops(
        &self,
        node: Node,
        source: &Source,
        depth_left: usize,
        seen: &mut HashSet<(usize, usize)>,
    ) -> bool {
        let Some(depth_left) = depth_left.checked_sub(1) else {
            return false;
        };
        if let "compound_statement" | "else_clause" | "redirected_statement" = node.kind() {
            let mut parts = children(node).into_iter();
            return parts.any(|part| self.stops(part, source, depth_left, seen));
        }
        let Some(name) = source.command_name(node) else {
            return false;
        };
        match self.functions.get(name) {
            // A `return` in the function leads back to the caller, which goes on.
            Some(function) => {
                !function.has_return
                    && seen.insert((function.body.id(), depth_left))
                    && self.stops(function.body, function.source, depth_left, seen)
            }
            None => STOPPING_COMMANDS.contains(&name),
        }
    }
}

/// The `if`, an `elif` or the `else` of a statement. An `else` has no condition.
struct Clause {
    condition: Vec<Node>,
    body: Vec<Node>,
}

impl Clause {
    fn of(clause: Node) -> Self {
        let body_start = token(clause, "then").map_or(0, |then| then.start_byte());
        let own = children(clause).into_iter();
        let own = own.filter(|part| !is_later_clause(part));
        let (condition, body) = own.partition(|part| part.start_byte() < body_start);
        Clause { condition, body }
    }
}

fn is_later_clause(node: &Node) -> bool {
    matches!(node.kind(), "elif_clause" | "else_clause")
}
