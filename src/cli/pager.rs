//! Shows a listing through the user's pager.

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Arc;

use signal_hook::consts::{SIGINT, SIGQUIT};

use super::console::Stream;
use crate::compat::screen::Pager;
use crate::compat::{lmod, modules};
use crate::config::Manners;
use crate::env::Environment;
use crate::ops::context::Context;

/// The statuses with which `sh` says that it could not run a command.
const NOT_RUN: [i32; 2] = [126, 127];

/// The pager for `rmod` itself. It is the one that `module` has, so a user chooses it only once.
/// There is none if stdout is being captured.
pub fn of_site(cx: &Context) -> Option<Pager> {
    if !Stream::Stdout.is_terminal() || cx.env().text("TERM") == Some("dumb") {
        return None;
    }
    let older = &cx.settings().older;
    match cx.settings().dialect.manners {
        Manners::Modules => modules::screen::read(older, cx.env()).pager,
        Manners::Lmod | Manners::Rmod => lmod::screen::read(older, cx.env()).pager,
    }
}

/// Shows the text on a stream's terminal, and waits for the user. Returns false if the pager
/// cannot be run, so that the text is still to be printed.
pub fn show(pager: &Pager, text: &str, stream: Stream, env: &Environment) -> bool {
    if !is_installed(pager, env) {
        return false;
    }
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &pager.command]);
    command.env("LESS", &pager.options);
    command.stdin(Stdio::piped()).stdout(stream.for_child());
    let Ok(mut child) = command.spawn() else {
        return false;
    };

    // These keys are for the pager. If they ended rmod, it would share the terminal with the shell.
    for signal in [SIGINT, SIGQUIT] {
        let _ = signal_hook::flag::register(signal, Arc::default());
    }
    if let Some(mut input) = child.stdin.take() {
        // The user may leave before the end.
        let _ = input.write_all(text.as_bytes());
    }
    let status = child.wait().ok().and_then(|status| status.code());
    !status.is_some_and(|status| NOT_RUN.contains(&status))
}

fn is_installed(pager: &Pager, env: &Environment) -> bool {
    let program = pager.command.split_whitespace().next().unwrap_or_default();
    let search_path = env.get("PATH").map(|path| OsStr::new(path.as_path()));
    which::which_in(program, search_path, ".").is_ok()
}
