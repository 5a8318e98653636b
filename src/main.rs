//! Captures the process's arguments and environment, and hands them to the command line.

use std::process::ExitCode;

fn main() -> ExitCode {
    #[allow(clippy::disallowed_methods)]
    rmod::run(std::env::args_os(), std::env::vars_os())
}
