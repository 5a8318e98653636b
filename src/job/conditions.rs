//! Decides the tests that can be decided: comparisons of text and numbers that are known.

use tree_sitter::Node;

use super::syntax::{DEPTH_LIMIT, Source, children};
use super::{ShellState, Status, UNKNOWN, words};

/// Decides the expression inside `[ ]` or `[[ ]]`. `depth` is how deeply it is nested.
pub fn of_expression(node: Node, source: &Source, shell: &ShellState, depth: usize) -> Status {
    let Some(operator) = node.child_by_field_name("operator") else {
        return Status::Unknown;
    };
    if depth >= DEPTH_LIMIT {
        return Status::Unknown;
    }
    let mut operands = children(node);
    operands.retain(|child| child.kind() != "test_operator");

    let decide = |operand| of_expression(operand, source, shell, depth + 1);
    let word = |operand| words::unsplit(operand, source, shell);
    match (source.text(operator), operands.as_slice()) {
        ("!", &[operand]) => decide(operand).negated(),
        ("&&", &[left, right]) => decide(left).and(decide(right)),
        ("||", &[left, right]) => decide(left).or(decide(right)),
        (operator, &[operand]) => of_test(&[operator.into(), word(operand)]),
        (operator, &[left, right]) => of_test(&[word(left), operator.into(), word(right)]),
        _ => Status::Unknown,
    }
}

/// Decides the command `test` with these arguments.
pub fn of_test(arguments: &[String]) -> Status {
    let may_be_pattern_or_unknown = |word: &String| word.contains(['*', '?', '[', UNKNOWN]);
    if arguments.iter().any(may_be_pattern_or_unknown) {
        return Status::Unknown;
    }
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let holds = match arguments[..] {
        ["-z", text] => Some(text.is_empty()),
        ["-n", text] => Some(!text.is_empty()),
        [left, "=" | "==", right] => Some(left == right),
        [left, "!=", right] => Some(left != right),
        [left, operator, right] => compare_numbers(left, operator, right),
        _ => None,
    };
    holds.map_or(Status::Unknown, Status::from)
}

/// Decides whether a pattern of a `case` matches its word.
pub fn of_pattern(pattern: &str, word: &str) -> Status {
    if pattern == "*" {
        return Status::Success;
    }
    if pattern.contains(['*', '?', '[', UNKNOWN]) || word.contains(UNKNOWN) {
        return Status::Unknown;
    }
    Status::from(pattern == word)
}

fn compare_numbers(left: &str, operator: &str, right: &str) -> Option<bool> {
    let left: i64 = left.parse().ok()?;
    let right: i64 = right.parse().ok()?;
    match operator {
        "-eq" => Some(left == right),
        "-ne" => Some(left != right),
        "-lt" => Some(left < right),
        "-le" => Some(left <= right),
        "-gt" => Some(left > right),
        "-ge" => Some(left >= right),
        _ => None,
    }
}
