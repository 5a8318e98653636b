//! A C shell script as Bourne shell, line for line. csh reads its control structures by the line too.

/// A command whose status is not known.
const CONDITION: &str = "csh_condition";

pub fn as_bourne(text: &str) -> String {
    text.lines()
        .map(|line| translate(line.trim_start()) + "\n")
        .collect()
}

fn translate(line: &str) -> String {
    let (word, rest) = line.split_at(
        line.find(|c: char| !c.is_ascii_alphabetic())
            .unwrap_or(line.len()),
    );
    if !rest.is_empty() && !rest.starts_with([' ', '\t', '(', ':']) {
        return line.to_owned();
    }
    let rest = rest.trim();
    match word {
        "set" => match rest.split_once('=') {
            Some((name, value)) => format!("{}={}", name.trim_end(), value.trim_start()),
            None => format!("{rest}="),
        },
        "setenv" => {
            let (name, value) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
            format!("export {name}={}", value.trim_start())
        }
        "unsetenv" => format!("unset {rest}"),
        "if" => match after_brackets(rest).1 {
            command if command.starts_with("then") => format!("if {CONDITION}; then :"),
            command => format!("{CONDITION} && {}", translate(command)),
        },
        "else" if rest.starts_with("if") => format!("elif {CONDITION}; then :"),
        "else" => "else :".into(),
        "endif" => "fi".into(),
        "foreach" => {
            let (name, list) = rest.split_at(rest.find('(').unwrap_or(rest.len()));
            format!("for {name} in {}; do :", after_brackets(list).0)
        }
        "while" => format!("while {CONDITION}; do :"),
        "end" => "done".into(),
        "switch" => format!("case {} in {CONDITION}) :", after_brackets(rest).0),
        "case" => format!(
            ";; {}) :",
            rest.rsplit_once(':').map_or(rest, |(pattern, _)| pattern)
        ),
        "default" => ";; *) :".into(),
        "endsw" => ";; esac".into(),
        _ => line.replace(">>&", ">>"),
    }
}

/// What the brackets at the start of the text hold, and what follows them.
fn after_brackets(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let end = text.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    });
    end.filter(|end| *end > 0).map_or(("", text), |end| {
        (&text[1..end], text[end + 1..].trim_start())
    })
}
