//! Tests whose outcome is known: comparisons of known text and numbers.

use tree_sitter::Node;

use super::walk::Scope;
use super::words::children;
use super::{UNKNOWN, World};

/// What `[ ]` or `[[ ]]` holds.
pub(super) fn holds(test: Node, scope: Scope, world: &World) -> Option<bool> {
    let operator = test
        .child_by_field_name("operator")
        .map(|operator| scope.text(operator))?;
    let operands: Vec<_> = children(test)
        .into_iter()
        .filter(|part| part.kind() != "test_operator")
        .collect();
    let inner = Scope {
        depth: scope.depth + 1,
        ..scope
    };
    let sides = || operands.iter().map(|side| holds(*side, inner, world));
    match operator {
        _ if inner.depth > super::walk::DEPTH_LIMIT => None,
        "!" => sides().next()?.map(|is_so| !is_so),
        "&&" | "||" => {
            let (decisive, verdicts) = (operator == "||", sides().collect::<Vec<_>>());
            if verdicts.contains(&Some(decisive)) {
                Some(decisive)
            } else {
                verdicts.into_iter().reduce(Option::and)?
            }
        }
        _ => {
            let mut words: Vec<_> = operands
                .iter()
                .map(|part| scope.whole(Some(*part), world))
                .collect();
            words.insert(words.len().saturating_sub(1), operator.to_owned());
            compared(&words)
        }
    }
}

/// The arguments of `test`.
pub(super) fn compared(words: &[String]) -> Option<bool> {
    let number = |word: &str| word.parse::<i64>().ok();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        _ if words.concat().contains(['*', '?', '[', UNKNOWN]) => None,
        [left, operator @ ("=" | "==" | "!="), right] => {
            Some((left == right) == (operator != "!="))
        }
        [operator @ ("-z" | "-n"), text] => Some(text.is_empty() == (operator == "-z")),
        [left, operator, right] => {
            let order = number(left)?.cmp(&number(right)?);
            let verdicts = [
                ("-eq", order.is_eq()),
                ("-ne", order.is_ne()),
                ("-lt", order.is_lt()),
                ("-le", order.is_le()),
                ("-gt", order.is_gt()),
                ("-ge", order.is_ge()),
            ];
            verdicts
                .into_iter()
                .find(|(name, _)| *name == operator)
                .map(|(_, verdict)| verdict)
        }
        _ => None,
    }
}
