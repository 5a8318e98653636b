//! rmod's own command line, and the standard streams.
//!
//! A command runs in one direction. `call` works out who is calling and in whose grammar, `parse`
//! finds the command in the table of `commands`, and the command makes a request of `ops` and
//! prints the report.

mod app;
mod bare;
mod call;
mod caller;
mod command;
mod commands;
mod console;
mod definition;
mod error;
mod hand_back;
mod misuse;
mod options;
mod pager;
mod parse;
mod released;
mod script;
mod vocabulary;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::rc::Rc;
use std::time::Instant;

use clap::error::ErrorKind;

use crate::compat::lmod::command_line::{
    QUIET, TIMER, is_switched_off, restore_protected_variables,
};
use crate::compat::lmod::programs::version_text;
use crate::compat::screen::Errors;
use crate::diagnostic::Diagnostic;
use crate::env::Environment;
use crate::lang::{Invocation, SiteEndsCommand};
use crate::ops::context::Execution;
use crate::ops::error::TooManyToSwap;
use crate::ops::listener::Listener;
use crate::render::message;
use crate::render::printable::Colour;
use crate::shell::Shell;
use app::App;
use call::{Call, Refusal};
use caller::Caller;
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
    let mut env: Rc<Environment> = Rc::new(environment.into_iter().collect());
    let console = Console::new(&env);
    let (caller, status) = match Call::identify(arguments.into_iter().collect(), &mut env) {
        Ok(call) => {
            restore_protected_variables(&call.typed, Rc::make_mut(&mut env));
            // The settings refer to it for as long as the process lives.
            let call = Box::leak(Box::new(call));
            (call.caller, respond(call, env, &console))
        }
        Err(Refusal { caller, error }) => {
            console.error(&error);
            caller.report_failure(caller.shell().unwrap_or(Shell::Sh), FAILURE, &console);
            (caller, FAILURE)
        }
    };
    caller.finish();
    ExitCode::from(status)
}

fn respond(call: &'static Call, env: Rc<Environment>, console: &Console) -> u8 {
    if call.lmod.is_some() && is_switched_off(&env) {
        return SUCCESS;
    }
    if let Some(line) = call.lmod.as_ref().and_then(|line| line.echo.as_ref()) {
        console.say(&format!("{line}\n"));
    }
    let parsed = match parse::parse(&call.words) {
        Ok(parsed) => parsed,
        Err(misuse) => {
            warn_about_words(call, console);
            return respond_to_misuse(call, &misuse, console);
        }
    };
    let caller = call.caller;
    let changes_shell = parsed.runner.output == Output::ShellChange;
    let grammar = script::RmodGrammar(env.clone());
    let app = App {
        env,
        console,
        caller,
        typed: &call.typed,
        invocation: Invocation {
            shell: caller.shell().or(parsed.shell()).unwrap_or(Shell::Sh),
            command: parsed.runner.name_for_modulefiles,
        },
        // Even a search writes a file, its index, so a dry run is honoured by every command.
        execution: if parsed.has_undeclared_dry_run() {
            Execution::DryRun
        } else {
            Execution::Real
        },
        grammar: &grammar,
        vocabulary: &vocabulary::RmodVocabulary,
        definition: definition::whole,
    };

    // Even after a panic, a shell that evaluates the output has to be told of the failure.
    let outcome = catch_unwind(AssertUnwindSafe(|| run_or_hand_back(call, &parsed, &app)));
    let is_question = call.modules.as_ref().is_some_and(|line| line.is_question);
    let status = match outcome {
        // To `modulecmd`, the answer no is only in the code.
        Ok(Ok(Status::Failure)) if is_question && caller.is_tool() => {
            caller.report_failure(app.invocation.shell, FAILURE, console);
            return SUCCESS;
        }
        Ok(Ok(Status::Success)) => SUCCESS,
        Ok(Ok(Status::Failure)) | Err(_) => FAILURE,
        Ok(Err(error)) => report_error(call, &error, console),
    };
    if status == SUCCESS && !changes_shell {
        caller.report_success(console);
    } else if status != SUCCESS && (changes_shell || caller.is_tool()) {
        caller.report_failure(app.invocation.shell, status, console);
    }
    status
}

fn run_or_hand_back(call: &Call, parsed: &Parsed, app: &App) -> Result<Status, Diagnostic> {
    if parsed.runner.output != Output::ShellChange
        && let Some(code) = hand_back::code(call, &app.env)?
    {
        app.console.code(&code)?;
        return Ok(Status::Success);
    }
    warn_about_words(call, app.console);
    let is_timed_by_lmod = call.lmod.is_some() && call.typed.is_set(TIMER);
    if !is_timed_by_lmod && !call.modules.as_ref().is_some_and(|line| line.is_timed) {
        return parsed.run(app);
    }
    let start = Instant::now();
    let outcome = parsed.run(app);
    let seconds = start.elapsed().as_secs_f64();
    app.console.say(&if is_timed_by_lmod {
        format!("\nmain  {seconds:.6}\n\n")
    } else {
        format!("TIMER Total execution took {:.3} ms\n", seconds * 1000.0)
    });
    outcome
}

fn warn_about_words(call: &Call, console: &Console) {
    if !call.typed.is_set(QUIET) {
        let for_lmod = call.lmod.iter().flat_map(|line| &line.warnings);
        let for_modules = call.modules.iter().flat_map(|line| &line.warnings);
        for warning in for_lmod.chain(for_modules) {
            console.warning(warning);
        }
    }
}

/// Prints an error, and gives the exit status for it.
///
/// Lmod keeps the message for `last-error`, and then leaves it out if `--quiet` was given.
fn report_error(call: &Call, error: &Diagnostic, console: &Console) -> u8 {
    if let Some(SiteEndsCommand { is_success }) = error.cause() {
        return if *is_success { SUCCESS } else { FAILURE };
    }
    let follows_lmod = call.lmod.is_some() || console.errors() == Errors::Kept;
    let shell = call.caller.evaluating_shell();
    let is_kept = follows_lmod && shell.is_some_and(Shell::has_local_variables);
    if is_kept {
        let message = message::error(error, Colour::Off);
        call.caller.keep_last_error(&message, console);
    }
    let is_hidden = (is_kept && call.typed.is_set(QUIET)) || console.errors() == Errors::Hidden;
    if !is_hidden {
        console.error(error);
    }
    if error.cause::<TooManyToSwap>().is_some() && call.modules.is_none() {
        return WRONG_USAGE;
    }
    let status = error.cause().and_then(Error::exit_status);
    status.unwrap_or(FAILURE)
}

/// Prints help, the version or a complaint, and keeps it off a stdout that will be evaluated.
fn respond_to_misuse(call: &Call, misuse: &Misuse, console: &Console) -> u8 {
    let caller = call.caller;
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
    // The older tools have only one status for a failure.
    let status = if call.lmod.is_some() || call.modules.is_some() {
        FAILURE
    } else {
        WRONG_USAGE
    };
    if is_evaluated {
        let shell = caller.shell().or(misuse.shell).unwrap_or(Shell::Sh);
        caller.report_failure(shell, status, console);
    }
    status
}
