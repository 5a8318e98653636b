//! Which arguments of Tcl's control commands are themselves code.

use super::parse::{self, SyntaxError};
use super::tree::{Command, Word};

/// An argument that a command evaluates.
pub enum Code {
    /// The expression of an `if` or an `elseif`.
    Condition(Word),
    /// Any other expression.
    Expression(Word),
    Script(Word),
}

/// The arguments that the command `name` evaluates. The body of a `proc` is not among them.
pub fn code_in(name: &str, command: &Command) -> Result<Vec<Code>, SyntaxError> {
    let script = |word: &Word| Code::Script(word.clone());
    let expression = |word: &Word| Code::Expression(word.clone());
    Ok(match (name, command.arguments()) {
        ("if", clauses) => if_clauses(clauses),
        ("switch", arguments) => switch_bodies(arguments)?,
        ("try", [body, handlers @ ..]) => try_bodies(body, handlers),
        ("expr", words) => words.iter().map(expression).collect(),
        ("while", [test, body]) => vec![expression(test), script(body)],
        ("for", [start, test, next, body]) => {
            vec![script(start), expression(test), script(next), script(body)]
        }
        // With `{*}` there is no telling which word is which.
        ("while" | "for", words) => words.iter().map(script).collect(),
        ("catch", [body, ..]) => vec![script(body)],
        ("foreach" | "lmap" | "eval" | "uplevel", [.., body]) => vec![script(body)],
        ("dict", [.., body]) if matches!(command.argument(0), Some("for" | "map")) => {
            vec![script(body)]
        }
        ("namespace", [.., body]) if command.argument(0) == Some("eval") => vec![script(body)],
        _ => Vec::new(),
    })
}

/// `if test ?then? body ?elseif test ?then? body …? ?else? ?body?`
fn if_clauses(words: &[Word]) -> Vec<Code> {
    let mut code = Vec::new();
    let mut is_condition_next = true;
    for word in words {
        if is_condition_next {
            code.push(Code::Condition(word.clone()));
            is_condition_next = false;
            continue;
        }
        match word.as_str() {
            Some("then" | "else") => {}
            Some("elseif") => is_condition_next = true,
            _ => code.push(Code::Script(word.clone())),
        }
    }
    code
}

/// `switch ?options? value pattern body …`, where the patterns and bodies may be one list.
fn switch_bodies(mut words: &[Word]) -> Result<Vec<Code>, SyntaxError> {
    while let [option, rest @ ..] = words
        && rest.len() >= 2
        && let Some(option) = option.as_str().filter(|text| text.starts_with('-'))
    {
        let has_value = option.starts_with("-m") || option.starts_with("-i");
        words = &rest[usize::from(has_value)..];
        if option == "--" {
            break;
        }
    }
    let clauses = match words {
        [_, list] => match list.literal() {
            Some(text) => parse::list(text, list.origin())?,
            None => return Ok(vec![Code::Script(list.clone())]),
        },
        [_, clauses @ ..] => clauses.to_vec(),
        [] => Vec::new(),
    };
    if clauses.len() % 2 == 1 {
        return Err(SyntaxError);
    }
    let bodies = clauses.into_iter().skip(1).step_by(2);
    let own_bodies = bodies.filter(|body| body.as_str() != Some("-"));
    Ok(own_bodies.map(Code::Script).collect())
}

/// `try body ?on|trap what variables body …? ?finally body?`
fn try_bodies(body: &Word, handlers: &[Word]) -> Vec<Code> {
    let handler_bodies = handlers.chunks(4).filter_map(<[Word]>::last);
    let bodies = std::iter::once(body).chain(handler_bodies);
    let own_bodies = bodies.filter(|body| body.as_str() != Some("-"));
    own_bodies.cloned().map(Code::Script).collect()
}
