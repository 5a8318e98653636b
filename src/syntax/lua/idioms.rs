//! Recognises the Lua idioms that YAML can express, or that `convert` can settle by trial.

use super::scope::Scope;
use super::tree::Node;
use crate::syntax::DirectoryTest;

/// The statements of an `if` that has no `elseif` and no `else`.
fn lone_branch(statement: Node) -> Option<Vec<Node>> {
    if statement.field("alternative").is_some() {
        return None;
    }
    let mut steps = statement.field("consequence")?.children();
    steps.retain(|step| step.kind() != "empty_statement");
    Some(steps)
}

/// Matches `if isDir(dir) then prepend_path("PATH", dir) end`, and also gives `dir`.
pub fn directory_test<'a>(
    scope: &Scope<'a>,
    statement: Node<'a>,
) -> Option<(DirectoryTest, Node<'a>)> {
    let test = statement.field("condition")?.without_parentheses();
    let [directory] = test.arguments()[..] else {
        return None;
    };
    if scope.global_called_by(test)? != "isDir" || !only_joins_text(scope, directory) {
        return None;
    }
    let mut values = Vec::new();
    for step in lone_branch(statement)? {
        let [variable, value] = step.arguments()[..] else {
            return None;
        };
        let function = scope.global_called_by(step)?;
        let is_edit = matches!(function, "prepend_path" | "append_path" | "setenv");
        if !is_edit || variable.string().is_none() || !value.is_same_code(directory) {
            return None;
        }
        values.push(value.range().start);
    }
    let whole = statement.range();
    let body = statement.field("consequence")?.range();
    let found = DirectoryTest {
        opening: whole.start..body.start,
        values,
        closing: body.end..whole.end,
    };
    Some((found, directory))
}

/// Whether an expression only joins text, and so has the same value each time that it is written.
fn only_joins_text<'a>(scope: &Scope<'a>, expression: Node<'a>) -> bool {
    let is_joining_call = |call: Node<'a>| match scope.global_called_by(call) {
        Some(name) => name == "pathJoin" || name.starts_with("myModule"),
        None => call.field("name").is_some_and(is_getenv),
    };
    let is_joining = |node: Node<'a>| match node.kind() {
        "function_call" => is_joining_call(node),
        "binary_expression" => node.operator() == Some(".."),
        "unary_expression" | "function_definition" => false,
        _ => true,
    };
    expression.descendants().into_iter().all(is_joining)
}

fn is_getenv(function: Node) -> bool {
    let part = |name| function.field(name).and_then(Node::identifier);
    part("table") == Some("os") && part("field") == Some("getenv")
}

/// The `isloaded` calls of a condition that asks only about the mode, the loaded modules and
/// Lmod's version. `None` if it depends on anything else.
pub fn questions_of_state<'a>(scope: &Scope<'a>, condition: Node<'a>) -> Option<Vec<Node<'a>>> {
    let mut questions = Vec::new();
    let mut pending = vec![condition];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "string" | "number" | "true" | "false" | "nil" => {}
            "parenthesized_expression" | "unary_expression" | "binary_expression" => {
                pending.extend(node.children());
            }
            _ => match scope.global_called_by(node)? {
                "isloaded" => questions.push(node),
                "mode" | "LmodVersion" | "convertToCanonical" => pending.extend(node.arguments()),
                _ => return None,
            },
        }
    }
    Some(questions)
}

/// Whether an `if` does nothing but load the one module that `question` asks about.
pub fn only_loads<'a>(scope: &Scope<'a>, statement: Node<'a>, question: Node<'a>) -> bool {
    let steps = lone_branch(statement).unwrap_or_default();
    let [step] = steps[..] else {
        return false;
    };
    let function = scope.global_called_by(step);
    match (&step.arguments()[..], &question.arguments()[..]) {
        ([loaded], [asked]) if matches!(function, Some("load" | "depends_on" | "prereq")) => {
            only_joins_text(scope, *asked) && loaded.is_same_code(*asked)
        }
        _ => false,
    }
}
