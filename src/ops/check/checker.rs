//! What `check` knows while it follows one script, and how it judges a command that fails.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;
use std::rc::Rc;

use super::findings::{Attempt, Findings, Severity};
use super::problem::{Excuse, Problem};
use crate::catalog::NotFound;
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::engine;
use crate::job::{Call, Doubt, Header, ShellState, Status, Syntax};
use crate::lang::{Invocation, UnsetVariable};
use crate::ops::context::{Auto, Context, Execution, Setup};
use crate::ops::error::Error;
use crate::ops::listener::Silence;
use crate::shell::Shell;

/// Advice that is given at most once for each script.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    DefiningModule,
    ExportingToSrun,
    Purging,
    RequestingGpu,
}

/// The state of the check of one script.
pub struct Checker<'a> {
    /// The context of `check` itself, whose environment is the submitting shell's.
    pub cx: &'a Context<'a>,
    pub header: &'a Header,
    pub findings: &'a mut Findings,
    /// The words of the script's other commands so far. Any of them may be a file that was made.
    earlier_words: HashSet<String>,
    /// The last part of each of those words, taken as a path.
    earlier_file_names: HashSet<Option<OsString>>,
    closed_topics: Vec<Topic>,
}

impl<'a> Checker<'a> {
    /// Starts the check of a script that has this header.
    pub fn new(cx: &'a Context, header: &'a Header, findings: &'a mut Findings) -> Self {
        Checker {
            cx,
            header,
            findings,
            earlier_words: HashSet::new(),
            earlier_file_names: HashSet::new(),
            closed_topics: Vec::new(),
        }
    }

    /// Runs an operation in silence, as a new process would at this point of the script.
    pub fn try_out<T>(
        &self,
        state: &ShellState,
        auto: Auto,
        operation: impl FnOnce(&Context) -> Result<T>,
    ) -> Result<T> {
        let kind = match self.header.syntax() {
            Syntax::Csh => Shell::Tcsh,
            Syntax::Bourne | Syntax::Other => Shell::Bash,
        };
        let setup = Setup {
            invocation: Invocation {
                shell: kind,
                command: "load",
            },
            execution: Execution::Trial,
            auto,
            ..self.cx.setup()
        };
        // Relative paths start where the script stands. If that directory is missing, they fail.
        let own_directory = std::env::current_dir();
        if let Some(directory) = state.directory() {
            let _ = std::env::set_current_dir(directory);
        }
        let env = Rc::new(state.env.to_environment());
        let outcome = Context::run(env, setup, &Silence, operation);
        if let Ok(directory) = own_directory {
            let _ = std::env::set_current_dir(directory);
        }
        outcome
    }

    /// Closes a topic, and says whether it was still open.
    pub fn close_topic(&mut self, topic: Topic) -> bool {
        let was_open = !self.closed_topics.contains(&topic);
        if was_open {
            self.closed_topics.push(topic);
        }
        was_open
    }

    /// Notes something about a line that is no fault.
    pub fn advise(&mut self, call: &Call, advice: impl Into<Diagnostic>) {
        self.findings
            .add(Severity::Advice, call.place.clone(), advice);
    }

    /// Notes that a line has a value which only the running job knows.
    pub fn note_unknown_value(&mut self, call: &Call) {
        self.findings.add(
            Severity::Unjudged,
            call.place.clone(),
            Problem::UnknownValue,
        );
    }

    /// Notes the words of a command that may make a file or a collection.
    pub fn note_words(&mut self, words: &[String]) {
        for word in words {
            if self.earlier_words.insert(word.clone()) {
                self.earlier_file_names.insert(file_name(Path::new(word)));
            }
        }
    }

    /// Whether an earlier line may have saved a collection of this name.
    pub fn may_be_saved_earlier(&self, name: &str) -> bool {
        self.earlier_words.contains(name)
    }

    /// Whether a file that is missing now may have been made by an earlier line.
    pub fn may_be_made_earlier(&self, path: &Path) -> bool {
        !path.exists() && self.earlier_file_names.contains(&file_name(path))
    }

    /// Notes that a command fails, and gives the status with which the script is to be followed.
    ///
    /// After a fault that is unknown. The script is then followed as if it had been mended, so that
    /// its later lines are checked too.
    pub fn fail(&mut self, call: &Call, state: &mut ShellState, error: &Diagnostic) -> Status {
        let excuse = excuse_for(error, call, state);
        let is_handled = matches!(excuse, Some(Excuse::FailureIsHandled));
        self.findings.add_failure(attempt(call), error, excuse);
        if !call.is_tested {
            state.doubt = state.doubt.max(Doubt::Modules);
        }
        if is_handled {
            Status::Failure
        } else {
            Status::Unknown
        }
    }
}

/// The call as the findings keep it.
pub fn attempt(call: &Call) -> Attempt {
    Attempt {
        place: call.place.clone(),
        words: call.words.to_vec(),
    }
}

fn file_name(path: &Path) -> Option<OsString> {
    path.file_name().map(OsString::from)
}

fn excuse_for(error: &Diagnostic, call: &Call, state: &ShellState) -> Option<Excuse> {
    let is_missing = error.category == Category::Missing || error.cause::<NotFound>().is_some();
    let earlier_line_may_help = match state.doubt {
        Doubt::None => false,
        Doubt::Modules => needs_another_module(error),
        Doubt::Trees => needs_another_module(error) || is_missing,
    };
    if error.cause::<UnsetVariable>().is_some() {
        Some(Excuse::VariableMayBeSet)
    } else if earlier_line_may_help {
        Some(Excuse::EarlierLineUnknown)
    } else if call.is_tested {
        Some(Excuse::FailureIsHandled)
    } else {
        None
    }
}

fn needs_another_module(error: &Diagnostic) -> bool {
    matches!(
        error.cause(),
        Some(engine::Error::PrerequisiteNotLoaded { .. })
    ) || matches!(error.cause(), Some(Error::BehindOtherModules { .. }))
}
