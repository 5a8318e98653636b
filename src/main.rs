//! Captures the process's arguments and environment, and hands them to the command line.

mod arena;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: arena::Arena = arena::Arena;

fn main() -> ExitCode {
    #[allow(clippy::disallowed_methods)]
    rmod::run(std::env::args_os(), std::env::vars_os())
}
