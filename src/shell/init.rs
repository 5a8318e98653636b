//! The code that defines `module` and `ml`, from the files in `shells/`.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::{Shell, ShellCode};
use crate::env::Value;

/// The body of tcsh's `module`. An alias that sources a file is the one kind that takes pipes,
/// redirections and `&&` as a function would.
pub const TCSH_BODY: &str = include_str!("../../shells/module.tcsh");

/// `tcsh_body` is where [`TCSH_BODY`] was written, if it could be, and `bash_env` is for a user who has no BASH_ENV.
pub fn code(
    shell: Shell,
    rmod: &Path,
    tcsh_body: Option<&Path>,
    bash_env: Option<&Path>,
    exports: &[(&str, Value)],
) -> Option<ShellCode> {
    let template = match shell {
        Shell::Bash => include_str!("../../shells/init.bash"),
        Shell::Zsh => include_str!("../../shells/init.zsh"),
        Shell::Ksh => include_str!("../../shells/init.ksh"),
        Shell::Sh => include_str!("../../shells/init.sh"),
        Shell::Fish => include_str!("../../shells/init.fish"),
        Shell::Tcsh => include_str!("../../shells/init.tcsh"),
        _ => return None,
    };
    let set_bash_env = match shell {
        _ if bash_env.is_none() => "",
        Shell::Fish => "test -n \"$BASH_ENV\"; or set -gx BASH_ENV @BASH_ENV@\n",
        Shell::Tcsh => "if ( ! $?BASH_ENV ) setenv BASH_ENV @BASH_ENV@\n",
        _ => "[ -n \"${BASH_ENV-}\" ] || export BASH_ENV=@BASH_ENV@;\n",
    };
    let whole = [
        template,
        set_bash_env,
        completion_template(shell).unwrap_or_default(),
    ]
    .concat();
    let mut code = ShellCode::default();
    let paths = [Some(rmod), tcsh_body, bash_env].into_iter().flatten();
    let paths = paths.map(|path| path.as_os_str().as_bytes());
    let mut values = exports.iter().map(|(_, value)| &**value).chain(paths);
    shell.syntax().prepare_to_quote(&mut code, &mut values);
    for (name, value) in exports {
        code.put(&match shell {
            Shell::Fish => ["set -gx ", name, " "],
            Shell::Tcsh => ["setenv ", name, " "],
            _ => ["export ", name, "="],
        });
        shell.syntax().quote(&mut code, value);
        code.put(&[";\n"]);
    }
    code.append(
        fill(
            shell,
            &whole,
            &[
                ("@RMOD@", Some(rmod)),
                ("@BODY@", tcsh_body),
                ("@BASH_ENV@", bash_env),
            ],
        )
        .as_bytes(),
    );
    Some(code)
}

/// The part of [`code`] that sets up tab completion.
pub fn completions(shell: Shell, rmod: &Path) -> Option<ShellCode> {
    completion_template(shell).map(|template| fill(shell, template, &[("@RMOD@", Some(rmod))]))
}

fn completion_template(shell: Shell) -> Option<&'static str> {
    match shell {
        Shell::Bash => Some(include_str!("../../shells/complete.bash")),
        Shell::Zsh => Some(include_str!("../../shells/complete.zsh")),
        Shell::Fish => Some(include_str!("../../shells/complete.fish")),
        _ => None,
    }
}

fn fill(shell: Shell, template: &str, paths: &[(&str, Option<&Path>)]) -> ShellCode {
    let mut code = ShellCode::default();
    // Comments are left out: an interactive zsh would run them.
    for line in template
        .lines()
        .filter(|line| !line.is_empty() && !line.trim_start().starts_with('#'))
    {
        let mut rest = line;
        for (placeholder, path) in paths {
            if let Some((before, after)) = rest.split_once(placeholder) {
                code.put(&[before]);
                shell.syntax().quote(
                    &mut code,
                    path.map_or(&[], |path| path.as_os_str().as_bytes()),
                );
                rest = after;
            }
        }
        code.put(&[rest, "\n"]);
    }
    code
}
