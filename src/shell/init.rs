//! The code that defines `module` and `ml`, made from the scripts in `shells/`.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::{Shell, ShellCode, template};
use crate::env::Value;

/// The body of tcsh's `module`, which is kept in a file. An alias that sources a file is the only
/// kind that takes pipes, redirections and `&&` as a function would.
pub const TCSH_BODY: &str = include_str!("../../shells/module.tcsh");

/// The functions that [`code`] defines.
const FUNCTIONS: [&str; 4] = ["module", "ml", "clearMT", "clearLmod"];

/// What a shell needs, beside `module`, so that other tools find the module tool that they expect.
#[derive(Default)]
pub struct Identity {
    /// Variables to export, such as `LMOD_CMD`.
    pub exports: Vec<(&'static str, Value)>,
    /// Variables to export only if the shell has no value for them.
    pub defaults: Vec<(&'static str, Value)>,
    /// A file that defines `module` for the bash of a job script.
    pub bash_env: Option<PathBuf>,
    /// A value of BASH_ENV that is a module tool's, and not the user's. It is replaced.
    pub old_bash_env: Option<PathBuf>,
    pub bash_functions: BashFunctions,
}

/// Whether the programs that bash starts inherit `module`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum BashFunctions {
    #[default]
    Exported,
    Local,
}

/// The scripts of one shell.
struct Scripts {
    bash_env: &'static str,
    /// They define the [`FUNCTIONS`].
    definitions: &'static [&'static str],
}

/// The code that sets a shell up, or `None` for a language that has no `module` command.
///
/// `rmod` is the path of the binary. `tcsh_body` is where [`TCSH_BODY`] has been written, if it
/// could be.
pub fn code(
    shell: Shell,
    rmod: &Path,
    tcsh_body: Option<&Path>,
    identity: &Identity,
) -> Option<ShellCode> {
    let scripts = scripts(shell)?;
    let placeholders = [
        ("@RMOD@", bytes_of(Some(rmod))),
        ("@BODY@", bytes_of(tcsh_body)),
        ("@BASH_ENV@", bytes_of(identity.bash_env.as_deref())),
        ("@OLD@", bytes_of(identity.old_bash_env.as_deref())),
    ];

    let mut code = ShellCode::default();
    let variables = identity.exports.iter().chain(&identity.defaults);
    let paths = placeholders.iter().map(|(_, path)| *path);
    let mut values = variables.map(|(_, value)| &**value).chain(paths);
    shell.syntax().prepare_to_quote(&mut code, &mut values);

    if identity.bash_env.is_some() || identity.old_bash_env.is_some() {
        template::add(&mut code, shell, scripts.bash_env, &placeholders);
    }
    for (name, value) in &identity.exports {
        export(&mut code, shell, name, value);
    }
    for (name, value) in &identity.defaults {
        unless_set(&mut code, shell, name);
        export(&mut code, shell, name, value);
    }
    for script in scripts.definitions {
        template::add(&mut code, shell, script, &placeholders);
    }
    if shell == Shell::Bash {
        export_functions(&mut code, identity.bash_functions);
    }
    if let Some(script) = completion_script(shell) {
        template::add(&mut code, shell, script, &placeholders);
    }
    Some(code)
}

/// The part of [`code`] that sets up tab completion, or `None` for a shell that has none.
pub fn completions(shell: Shell, rmod: &Path) -> Option<ShellCode> {
    let script = completion_script(shell)?;
    let placeholders = [("@RMOD@", bytes_of(Some(rmod)))];
    let mut code = ShellCode::default();
    template::add(&mut code, shell, script, &placeholders);
    Some(code)
}

/// The handler that names the modules with a missing command, or `None` for a shell that has no
/// place for one.
pub fn not_found_handler(shell: Shell, rmod: &Path) -> Option<ShellCode> {
    let script = match shell {
        Shell::Bash => include_str!("../../shells/not-found.bash"),
        Shell::Zsh => include_str!("../../shells/not-found.zsh"),
        Shell::Fish => include_str!("../../shells/not-found.fish"),
        _ => return None,
    };
    let placeholders = [("@RMOD@", bytes_of(Some(rmod)))];
    let mut code = ShellCode::default();
    template::add(&mut code, shell, script, &placeholders);
    Some(code)
}

/// The code that removes the functions that [`code`] has defined.
pub fn removal_of_functions(shell: Shell) -> ShellCode {
    let command = match shell {
        Shell::Sh | Shell::Bash | Shell::Zsh | Shell::Ksh => "unset -f ",
        Shell::Fish => "functions -e ",
        Shell::Tcsh => "unalias ",
        Shell::Rc => "fn ",
        _ => return ShellCode::default(),
    };
    let mut code = ShellCode::default();
    code.put(&[command, &FUNCTIONS.join(" "), ";"]);
    code
}

fn bytes_of(path: Option<&Path>) -> &[u8] {
    path.map_or(&[], |path| path.as_os_str().as_bytes())
}

fn scripts(shell: Shell) -> Option<Scripts> {
    const CLEAR: &str = include_str!("../../shells/lmod/clear.sh");
    let definitions: &[&str] = match shell {
        Shell::Bash => &[include_str!("../../shells/init.bash"), CLEAR],
        Shell::Ksh => &[include_str!("../../shells/init.ksh"), CLEAR],
        Shell::Sh => &[include_str!("../../shells/init.sh"), CLEAR],
        Shell::Zsh => &[
            include_str!("../../shells/init.zsh"),
            CLEAR,
            include_str!("../../shells/fpath.zsh"),
        ],
        Shell::Fish => &[
            include_str!("../../shells/init.fish"),
            include_str!("../../shells/lmod/clear.fish"),
        ],
        Shell::Tcsh => &[
            include_str!("../../shells/init.tcsh"),
            include_str!("../../shells/lmod/clear.tcsh"),
        ],
        Shell::Rc => &[
            include_str!("../../shells/init.rc"),
            include_str!("../../shells/lmod/clear.rc"),
        ],
        _ => return None,
    };
    let bash_env = match shell {
        Shell::Fish => include_str!("../../shells/bash-env.fish"),
        Shell::Tcsh => include_str!("../../shells/bash-env.tcsh"),
        Shell::Rc => include_str!("../../shells/bash-env.rc"),
        _ => include_str!("../../shells/bash-env.sh"),
    };
    Some(Scripts {
        bash_env,
        definitions,
    })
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
        Shell::Rc => code.put(&[name, "="]),
        _ => code.put(&["export ", name, "="]),
    }
    shell.syntax().quote(code, value);
    code.put(&[";\n"]);
}

/// Starts a command that runs only if a variable has no value. The shell decides that, because the
/// code may be kept in a file and run again later.
fn unless_set(code: &mut ShellCode, shell: Shell, name: &str) {
    match shell {
        Shell::Fish => code.put(&["test -n \"$", name, "\"; or "]),
        Shell::Tcsh => code.put(&["if ( ! $?", name, " ) "]),
        Shell::Rc => code.put(&["if (~ $^", name, " '') "]),
        _ => code.put(&["[ -n \"${", name, "-}\" ] || "]),
    }
}

fn export_functions(code: &mut ShellCode, functions: BashFunctions) {
    // A function that bash has inherited stays exported until it is told otherwise.
    let command = match functions {
        BashFunctions::Exported => "export -f ",
        BashFunctions::Local => "export -fn ",
    };
    code.put(&[command, &FUNCTIONS.join(" "), ";\n"]);
}
