//! Recognises a call to `modulecmd`, and speaks to that caller as Environment Modules does.

use std::path::Path;

use crate::config::{Dialect, MODULES_VERSION};
use crate::env::Environment;
use crate::shell::{Shell, ShellCode};

/// The release of Environment Modules whose command line rmod has.
pub const RELEASE: &str = MODULES_VERSION;

/// Whether rmod was started under one of the names of Environment Modules' program.
pub fn is_modulecmd(program: &Path) -> bool {
    program.ends_with("modulecmd") || program.ends_with("modulecmd.tcl")
}

/// Makes this process use the modules dialect, whatever the settings say.
pub fn choose_dialect(env: &mut Environment) {
    env.set(
        "RMOD_DIALECT",
        Some(Dialect::MODULES.name.to_owned().into()),
    );
}

/// What `--version` prints. EasyBuild and ReFrame want the first line to start as it does.
pub fn version_text() -> String {
    let own_version = env!("CARGO_PKG_VERSION");
    format!(
        "Modules Release {RELEASE} (the interface that rmod {own_version} offers; \
         this is not Environment Modules)\n"
    )
}

/// Code that reports a failure to the `module` function of a shell or a language.
pub fn failure(shell: Shell) -> ShellCode {
    match shell {
        Shell::Perl => perl_status(b"0"),
        _ => shell.failure(1),
    }
}

/// Code that gives an answer. A shell prints its lines, and a language's function returns them as
/// one text, with spaces between them.
pub fn answer(shell: Shell, lines: &[String]) -> ShellCode {
    if shell.has_local_variables() {
        return shell.print(&lines.join("\n"));
    }
    let text = shell.quoted(lines.join(" ").as_bytes());
    let (start, end) = match shell {
        Shell::Perl => return perl_status(text.as_bytes()),
        Shell::Python => ("import os\n_mlstatus = ", "\n"),
        Shell::Tcl => ("set _mlstatus ", "\n"),
        Shell::Cmake => ("set(_mlstatus ", ")\n"),
        Shell::R => ("mlstatus <- ", "\n"),
        Shell::Lisp => ("(message \"%s\" ", ")\n"),
        Shell::Ruby => ("_mlstatus = ", "\n"),
        _ => ("echo ", "\n"),
    };
    between(start, text.as_bytes(), end)
}

/// Perl's `module` may have a `$_mlstatus` of its own, so the name is given no package.
fn perl_status(value: &[u8]) -> ShellCode {
    between("{ no strict 'vars'; $_mlstatus = ", value, "; }\n")
}

fn between(start: &str, quoted: &[u8], end: &str) -> ShellCode {
    let mut code = ShellCode::default();
    code.append(start.as_bytes());
    code.append(quoted);
    code.append(end.as_bytes());
    code
}
