//! Captures the process's arguments and environment, and hands them to the command line.

use std::process::ExitCode;

/// A process this short spends much of its time in page faults, and this allocator causes fewer.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    #[allow(clippy::disallowed_methods)]
    rmod::run(std::env::args_os(), std::env::vars_os())
}
