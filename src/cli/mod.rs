//! rmod's own command line, and the standard streams.
//!
//! A command runs in one direction. `caller` works out who is calling, `parse` finds the command
//! in the table of `commands`, and the command makes a request of `ops` and prints the report.

mod app;
mod bare;
mod caller;
mod command;
mod commands;
mod console;
mod definition;
mod error;
mod misuse;
mod options;
mod parse;
mod released;
mod script;
mod vocabulary;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::rc::Rc;

use clap::error::ErrorKind;

use crate::compat::lmod::programs::version_text;
use crate::diagnostic::Result;
use crate::env::Environment;
use crate::lang::Invocation;
use crate::ops::context::Execution;
use crate::shell::Shell;
use app::App;
use caller::{Call, Caller};
use command::{Output, Status};
use console::{Console, Stream};
use error::Error;
use parse::{Misuse, Parsed};

const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;
const WRONG_USAGE: u8 = 2;

/// Runs rmod with the given arguments, the program's name first, and the given environment.
pub fn run(
    arguments: impl IntoIterator<Item = OsString>,
    environment: impl IntoIterator<Item = (OsString, OsString)>,
) -> ExitCode {
    let env: Rc<Environment> = Rc::new(environment.into_iter().collect());
    let call = Call::identify(arguments.into_iter().collect());
    let console = Console::new(&env);
    let status = match parse::parse(&call.words) {
        Ok(parsed) => respond(&call, &parsed, env, &console),
        Err(misuse) => respond_to_misuse(call.caller, &misuse, &console),
    };
    call.caller.finish();
    ExitCode::from(status)
}

fn respond(call: &Call, parsed: &Parsed, env: Rc<Environment>, console: &Console) -> u8 {
    let caller = call.caller;
    let shell = caller.shell().or(parsed.shell()).unwrap_or(Shell::Sh);
    let changes_shell = parsed.runner.output == Output::ShellChange;
    let app = App {
        env,
        console,
        invocation: Invocation {
            shell,
            command: parsed.runner.name_for_modulefiles,
        },
        called_as: caller.called_as(),
        // Even a search writes a file, its index, so a dry run is honoured by every command.
        execution: if parsed.has_undeclared_dry_run() {
            Execution::DryRun
        } else {
            Execution::Real
        },
        forced_stream: caller.is_lmod().then_some(Stream::Stderr),
        grammar: &script::RmodGrammar,
        definition: definition::whole,
    };

    // Even after a panic, a shell that evaluates the output has to be told of the failure.
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        if caller.is_function() && !changes_shell {
            call.hand_back(&app.env, console)?;
            return Ok(Status::Success);
        }
        parsed.run(&app)
    }));
    let status = outcome.map_or(FAILURE, |outcome| exit_status(outcome, console));

    if status == SUCCESS && !changes_shell {
        caller.report_success(console);
    } else if status != SUCCESS && (changes_shell || caller.is_lmod()) {
        caller.report_failure(shell, status, console);
    }
    status
}

/// Prints the error, if there is one.
fn exit_status(outcome: Result<Status>, console: &Console) -> u8 {
    match outcome {
        Ok(Status::Success) => SUCCESS,
        Ok(Status::Failure) => FAILURE,
        Err(error) => {
            console.error(&error);
            error
                .cause()
                .and_then(Error::exit_status)
                .unwrap_or(FAILURE)
        }
    }
}

/// Prints help, the version or a complaint, and keeps it off a stdout that will be evaluated.
fn respond_to_misuse(caller: Caller, misuse: &Misuse, console: &Console) -> u8 {
    let is_complaint = misuse.error.use_stderr();
    let is_evaluated = caller != Caller::Direct || misuse.may_be_evaluated;
    let stream = if is_complaint || is_evaluated {
        Stream::Stderr
    } else {
        Stream::Stdout
    };
    if misuse.error.kind() == ErrorKind::DisplayVersion && caller != Caller::Direct {
        console.say(&version_text());
    } else {
        console.styled(stream, &misuse.error.render());
    }

    if !is_complaint {
        caller.report_success(console);
        return SUCCESS;
    }
    if is_evaluated {
        let shell = caller.shell().or(misuse.shell).unwrap_or(Shell::Sh);
        caller.report_failure(shell, WRONG_USAGE, console);
    }
    WRONG_USAGE
}
