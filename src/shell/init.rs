//! The code that defines `module` and `ml`, made from the scripts in `shells/`.
//!
//! A script holds placeholders such as `@RMOD@`, each of which is replaced by a quoted path.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::{Shell, ShellCode};
use crate::env::Value;

/// The body of tcsh's `module`, which is kept in a file. An alias that sources a file is the only
/// kind that takes pipes, redirections and `&&` as a function would.
pub const TCSH_BODY: &str = include_str!("../../shells/module.tcsh");

/// A word in a script, and the path that replaces it.
struct Placeholder<'a> {
    word: &'static str,
    path: &'a [u8],
}

impl<'a> Placeholder<'a> {
    /// Without a path, the word is replaced by an empty string.
    fn new(word: &'static str, path: Option<&'a Path>) -> Self {
        let path = path.map(|path| path.as_os_str().as_bytes());
        let path = path.unwrap_or_default();
        Placeholder { word, path }
    }
}

/// The code that sets a shell up, or `None` for a language that has no `module` command.
///
/// - `rmod` is the path of the binary.
/// - `tcsh_body` is where [`TCSH_BODY`] has been written, if it could be.
/// - `bash_env` becomes the value of BASH_ENV, unless the user has one.
/// - `exports` are variables to set.
pub fn code(
    shell: Shell,
    rmod: &Path,
    tcsh_body: Option<&Path>,
    bash_env: Option<&Path>,
    exports: &[(&str, Value)],
) -> Option<ShellCode> {
    let definitions = definitions_script(shell)?;
    let placeholders = [
        Placeholder::new("@RMOD@", Some(rmod)),
        Placeholder::new("@BODY@", tcsh_body),
        Placeholder::new("@BASH_ENV@", bash_env),
    ];

    let mut code = ShellCode::default();
    let paths = placeholders.iter().map(|placeholder| placeholder.path);
    let mut values = exports.iter().map(|(_, value)| &**value).chain(paths);
    shell.syntax().prepare_to_quote(&mut code, &mut values);

    for (name, value) in exports {
        export(&mut code, shell, name, value);
    }
    fill_in(&mut code, shell, definitions, &placeholders);
    if bash_env.is_some() {
        fill_in(&mut code, shell, bash_env_script(shell), &placeholders);
    }
    if let Some(script) = completion_script(shell) {
        fill_in(&mut code, shell, script, &placeholders);
    }
    Some(code)
}

/// The part of [`code`] that sets up tab completion, or `None` for a shell that has none.
pub fn completions(shell: Shell, rmod: &Path) -> Option<ShellCode> {
    let script = completion_script(shell)?;
    let placeholders = [Placeholder::new("@RMOD@", Some(rmod))];
    let mut code = ShellCode::default();
    fill_in(&mut code, shell, script, &placeholders);
    Some(code)
}

fn definitions_script(shell: Shell) -> Option<&'static str> {
    match shell {
        Shell::Bash => Some(include_str!("../../shells/init.bash")),
        Shell::Zsh => Some(include_str!("../../shells/init.zsh")),
        Shell::Ksh => Some(include_str!("../../shells/init.ksh")),
        Shell::Sh => Some(include_str!("../../shells/init.sh")),
        Shell::Fish => Some(include_str!("../../shells/init.fish")),
        Shell::Tcsh => Some(include_str!("../../shells/init.tcsh")),
        Shell::Python | Shell::Json | Shell::Perl | Shell::R | Shell::Cmake => None,
    }
}

fn bash_env_script(shell: Shell) -> &'static str {
    match shell {
        Shell::Fish => "test -n \"$BASH_ENV\"; or set -gx BASH_ENV @BASH_ENV@",
        Shell::Tcsh => "if ( ! $?BASH_ENV ) setenv BASH_ENV @BASH_ENV@",
        _ => "[ -n \"${BASH_ENV-}\" ] || export BASH_ENV=@BASH_ENV@;",
    }
}

fn completion_script(shell: Shell) -> Option<&'static str> {
    match shell {
        Shell::Bash => Some(include_str!("../../shells/complete.bash")),
        Shell::Zsh => Some(include_str!("../../shells/complete.zsh")),
        Shell::Fish => Some(include_str!("../../shells/complete.fish")),
        _ => None,
    }
}

fn export(code: &mut ShellCode, shell: Shell, name: &str, value: &[u8]) {
    match shell {
        Shell::Fish => code.put(&["set -gx ", name, " "]),
        Shell::Tcsh => code.put(&["setenv ", name, " "]),
        _ => code.put(&["export ", name, "="]),
    }
    shell.syntax().quote(code, value);
    code.put(&[";\n"]);
}

/// Adds a script, with its placeholders replaced. A line holds at most one of them.
fn fill_in(code: &mut ShellCode, shell: Shell, script: &str, placeholders: &[Placeholder]) {
    for line in script.lines() {
        // Comments are left out, because an interactive zsh would run them.
        if line.is_empty() || line.trim_start().starts_with('#') {
            continue;
        }
        let mut rest = line;
        for placeholder in placeholders {
            if let Some((before, after)) = rest.split_once(placeholder.word) {
                code.put(&[before]);
                shell.syntax().quote(code, placeholder.path);
                rest = after;
            }
        }
        code.put(&[rest, "\n"]);
    }
}
