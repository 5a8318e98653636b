//! Fills in the scripts of `shells/`, in which a word such as `@RMOD@` stands for a quoted value.

use super::{Shell, ShellCode};

/// A word in a script, and the value that replaces it.
pub type Placeholder<'a> = (&'static str, &'a [u8]);

/// The text of a file, with its comments, and with its placeholders replaced.
pub fn file(shell: Shell, script: &str, placeholders: &[Placeholder]) -> ShellCode {
    let mut code = ShellCode::default();
    let mut values = placeholders.iter().map(|(_, value)| *value);
    shell.syntax().prepare_to_quote(&mut code, &mut values);
    fill_in(&mut code, shell, script, placeholders);
    code
}

/// Adds a script that a shell will evaluate. Comments are left out, because an interactive zsh
/// would run them.
pub(super) fn add(code: &mut ShellCode, shell: Shell, script: &str, placeholders: &[Placeholder]) {
    for line in script.lines() {
        if !line.is_empty() && !line.trim_start().starts_with('#') {
            fill_in(code, shell, line, placeholders);
            code.put(&["\n"]);
        }
    }
}

fn fill_in(code: &mut ShellCode, shell: Shell, text: &str, placeholders: &[Placeholder]) {
    let mut rest = text;
    while let Some((position, (word, value))) = first_in(rest, placeholders) {
        code.put(&[&rest[..position]]);
        shell.syntax().quote(code, value);
        rest = &rest[position + word.len()..];
    }
    code.put(&[rest]);
}

fn first_in<'a>(text: &str, placeholders: &[Placeholder<'a>]) -> Option<(usize, Placeholder<'a>)> {
    let locate = |placeholder: &Placeholder<'a>| Some((text.find(placeholder.0)?, *placeholder));
    placeholders.iter().filter_map(locate).min()
}
