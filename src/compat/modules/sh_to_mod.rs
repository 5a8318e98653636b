//! `sh-to-mod`, which writes what a shell script does as a Tcl modulefile.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::tcl_words::{TclCommand, word};
use crate::catalog::{Recorder, normal};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Key;
use crate::modulefile::{Directive, Mode};
use crate::ops::context::Context;
use crate::shell::ShellCode;

/// The arguments of all commands start at the second tab stop.
const TAB_WIDTH: usize = 8;

/// Runs the script, and gives the modulefile. That is empty if the script changes nothing.
pub fn run(cx: &Context, shell: &str, script: &Path, arguments: &[OsString]) -> Result<Vec<u8>> {
    // `bash-eval` may name a program on PATH. A shell would look there for a script too.
    let is_on_path = shell == "bash-eval" && !script.is_file();
    let mut line = ShellCode::default();
    if is_on_path {
        line.word(script.as_os_str().as_bytes());
    } else {
        let found = script.metadata();
        found.map_err(|error| Diagnostic::io("read", script, error))?;
        line.word(normal(script).as_os_str().as_bytes());
    }
    for argument in arguments {
        line.word(argument.as_bytes());
    }

    let mut recorder = Recorder::new(cx.catalog(), Mode::Show);
    let languages = cx.catalog().languages();
    languages.source_as_module(shell, line.as_bytes(), &mut recorder)?;
    let mut lines: Vec<_> = recorder.directives.iter().filter_map(line_for).collect();
    lines.sort();
    if !lines.is_empty() {
        lines.insert(0, b"#%Module\n".to_vec());
    }
    Ok(lines.concat())
}

fn line_for(directive: &Directive) -> Option<Vec<u8>> {
    let command = match directive {
        Directive::Edit(key, op) if !is_private(key) => TclCommand::for_edit(key, op)?,
        // The only code that a script leaves is a `cd`.
        Directive::Code(_, code) => TclCommand {
            name: "chdir",
            arguments: word(ShellCode::words(code.trim_ascii()).last()?),
        },
        _ => return None,
    };
    let name = command.name.as_bytes();
    let tabs: &[u8] = if name.len() < TAB_WIDTH {
        b"\t\t"
    } else {
        b"\t"
    };
    Some([name, tabs, &command.arguments, b"\n"].concat())
}

fn is_private(key: &Key) -> bool {
    key.name().starts_with("__MODULES_")
}
