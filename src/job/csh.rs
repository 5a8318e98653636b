//! Rewrites a C shell script as Bourne shell, line for line, so that line numbers stay the same.
//!
//! That is enough because csh itself reads its control structures a line at a time. Each block
//! opens with the command `:`, since a Bourne shell does not allow an empty one.

/// Takes the place of every csh expression. It is a command whose status is not known.
pub const CONDITION: &str = "csh_condition";

/// The Bourne shell text for a C shell script.
pub fn as_bourne(text: &str) -> String {
    let mut bourne = String::new();
    for line in text.lines() {
        bourne += &translate(line.trim_start());
        bourne.push('\n');
    }
    bourne
}

fn translate(line: &str) -> String {
    let Some((keyword, rest)) = split_keyword(line) else {
        return line.to_owned();
    };
    match keyword {
        "set" => {
            let (name, value) = rest.split_once('=').unwrap_or((rest, ""));
            if name.trim_end() == "path" {
                // csh keeps PATH in step with this list, which is not followed.
                return "PATH=$(:)".into();
            }
            format!("{}={}", name.trim_end(), value.trim_start())
        }
        "setenv" => {
            let (name, value) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
            format!("export {name}={}", value.trim_start())
        }
        "unsetenv" => format!("unset {rest}"),
        "if" => translate_if(rest),
        "else" if starts_with_keyword(rest, "if") => format!("elif {CONDITION}; then :"),
        "else" => "else :".into(),
        "endif" => "fi".into(),
        "foreach" => {
            let (name, list) = rest.split_at(rest.find('(').unwrap_or(rest.len()));
            let (items, _) = split_parentheses(list);
            format!("for {name} in {items}; do :")
        }
        "while" => format!("while {CONDITION}; do :"),
        "end" => "done".into(),
        "switch" => {
            // Each `case` closes the item before it, so a first item is needed.
            let (value, _) = split_parentheses(rest);
            format!("case {value} in {CONDITION}) :")
        }
        "case" => {
            let (pattern, _) = rest.rsplit_once(':').unwrap_or((rest, ""));
            format!(";; {pattern}) :")
        }
        "default" => ";; *) :".into(),
        "endsw" => ";; esac".into(),
        _ => line.replace(">>&", ">>"),
    }
}

/// Translates what follows `if`, which is `(EXPRESSION) then` or `(EXPRESSION) COMMAND`.
fn translate_if(rest: &str) -> String {
    let (_expression, command) = split_parentheses(rest);
    let first_word = command.split([' ', '\t', ';', '#']).next();
    if first_word == Some("then") {
        return format!("if {CONDITION}; then :");
    }
    format!("{CONDITION} && {}", translate(command))
}

/// Splits off the word that starts a line, if it is made of letters and so could be a keyword.
fn split_keyword(line: &str) -> Option<(&str, &str)> {
    let end = line.find(|c: char| !c.is_ascii_alphabetic());
    let (word, rest) = line.split_at(end.unwrap_or(line.len()));
    let is_whole_word = rest.is_empty() || rest.starts_with([' ', '\t', '(', ':']);
    is_whole_word.then(|| (word, rest.trim()))
}

fn starts_with_keyword(text: &str, keyword: &str) -> bool {
    split_keyword(text).is_some_and(|(word, _)| word == keyword)
}

/// Splits `(INSIDE) REST` into its two parts. Without the parentheses, all of the text is the rest.
fn split_parentheses(text: &str) -> (&str, &str) {
    if !text.starts_with('(') {
        return ("", text);
    }
    let mut depth = 0;
    for (index, character) in text.char_indices() {
        match character {
            '(' => depth += 1,
            ')' if depth == 1 => return (&text[1..index], text[index + 1..].trim_start()),
            ')' => depth -= 1,
            _ => {}
        }
    }
    ("", text)
}
