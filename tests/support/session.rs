//! A session is bash commands together with what they print, as a terminal would show them.
//!
//! A line that starts with `$ ` is a command, and lines that start with `> ` directly after it
//! continue it. Every other line is output.

use similar::Algorithm;

/// A script that echoes each of the session's commands and runs it, so that its output is the
/// session as it really goes.
pub fn script(session: &str) -> String {
    let mut script = String::new();
    let mut lines = session.lines().peekable();
    while let Some(line) = lines.next() {
        if !line.starts_with("$ ") {
            continue;
        }
        let mut typed = vec![line];
        while let Some(continuation) = lines.next_if(|line| line.starts_with("> ")) {
            typed.push(continuation);
        }
        let quoted = typed.join("\n").replace('\'', r"'\''");
        let without_prompts: Vec<_> = typed.iter().map(|line| &line[2..]).collect();
        let command = without_prompts.join("\n");
        // The subshell gives `$?` back the value that it had before the echo.
        script += &format!("status=$?; echo '{quoted}'; (exit $status); {command}\n");
    }
    script
}

/// Both texts merged, with `-` before a line that is only expected and `+` before one that is only
/// printed. It is `None` if they have the same lines.
pub fn difference(expected: &str, printed: &str) -> Option<String> {
    let expected: Vec<_> = expected.lines().collect();
    let printed: Vec<_> = printed.lines().collect();
    if expected == printed {
        return None;
    }
    let mut merged = String::new();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &expected, &printed) {
        for change in operation.iter_changes(&expected, &printed) {
            merged += &format!("{} {}\n", change.tag(), change.value());
        }
    }
    Some(merged)
}

/// Fails with the difference unless both texts have the same lines.
#[track_caller]
pub fn assert_same_lines(expected: &str, printed: &str) {
    if let Some(difference) = difference(expected, printed) {
        panic!("\n{difference}");
    }
}
