//! Plays one `module`, `ml` or `rmod` line of a script as the real command.

mod commands;
mod names;
mod suppliers;

use std::path::Path;

use super::checker::{Checker, Topic, attempt};
use super::findings::Severity;
use super::problem::Problem;
use super::review;
use crate::catalog::NotFound;
use crate::diagnostic::{Place, Result};
use crate::engine::Outcome;
use crate::job::{Call, Doubt, Program, ShellState, Status, UNKNOWN, Unjudged, Visitor};
use crate::ops::change::change;
use crate::ops::change::request::{Change, ChangeRequest, Fitting};
use crate::ops::context::{Auto, Context};
use crate::ops::names::path_text;
use crate::ops::script::{Grammar, ScriptCommand};
use crate::ops::{avail, collections, list};
use commands::Commands;

/// Is handed each module line as a script is followed.
pub struct Player<'a> {
    checker: Checker<'a>,
    commands: Commands,
    grammar: &'a dyn Grammar,
    /// For the loads that do not say whether their versions are to fit.
    fitting: Fitting,
}

impl Visitor for Player<'_> {
    fn module_command(&mut self, call: &Call, state: &mut ShellState) -> Status {
        let command = match self.grammar.read(call.words) {
            ScriptCommand::Help => return Status::Success,
            ScriptCommand::Invalid(_) if has_unknown_word(call) => {
                return self.give_up(call, state, Doubt::Trees);
            }
            ScriptCommand::Invalid(error) => return self.checker.fail(call, state, &error),
            command => command,
        };
        if matches!(command, ScriptCommand::Init) {
            self.checker.close_topic(Topic::DefiningModule);
        }
        if is_shell_function(call) && self.checker.close_topic(Topic::DefiningModule) {
            review::module_is_defined(&mut self.checker, call, state);
        }
        self.play_command(command, call, state)
    }

    fn program(&mut self, call: &Call, program: &Program, state: &ShellState) {
        self.commands.visit(&mut self.checker, call, program, state);
        if program.name == "srun" {
            review::srun_passes_modules_on(&mut self.checker, call, state);
        }
    }

    fn finish(&mut self) {
        self.commands.report(&mut self.checker);
    }

    fn unjudged(&mut self, place: Place, reason: Unjudged) {
        self.checker.findings.add(Severity::Unjudged, place, reason);
    }

    fn other_command(&mut self, words: &[String]) {
        self.checker.note_words(words);
        // A sourced file may define `module`, unless it only activates a Python environment.
        if let [verb, file, ..] = words
            && (verb == "source" || verb == ".")
            && Path::new(file)
                .file_stem()
                .is_none_or(|name| name != "activate")
        {
            self.checker.close_topic(Topic::DefiningModule);
        }
    }
}

impl<'a> Player<'a> {
    /// `grammar` reads each line as the real command would.
    pub fn new(checker: Checker<'a>, grammar: &'a dyn Grammar, fitting: Fitting) -> Self {
        Player {
            checker,
            commands: Commands::default(),
            grammar,
            fitting,
        }
    }

    /// Gives the shell the modules of a fresh login, for a job that inherits none.
    pub fn log_in(&mut self, state: &mut ShellState) -> Result<()> {
        let outcome = self.try_change(state, Auto::Usual, &Change::Reset.into())?;
        self.apply(&outcome, state);
        state.is_purged = true;
        Ok(())
    }

    fn play_command(
        &mut self,
        command: ScriptCommand,
        call: &Call,
        state: &mut ShellState,
    ) -> Status {
        match command {
            ScriptCommand::Change { request, auto } => {
                return self.play_shell_change(call, state, request, auto);
            }
            ScriptCommand::IsLoaded { modules } => {
                return self.ask(call, state, |cx| list::is_loaded(cx, &modules));
            }
            ScriptCommand::IsAvail { modules } => {
                return self.ask(call, state, |cx| avail::is_avail(cx, &modules));
            }
            ScriptCommand::Run { request, auto } => {
                let mut own_state = state.clone();
                self.play_change(call, &mut own_state, request, auto);
            }
            ScriptCommand::Launch {
                target,
                wants_gpu,
                auto,
            } => {
                review::image(&mut self.checker, call, state, &target, auto);
                if wants_gpu {
                    review::gpu_is_requested(&mut self.checker, call, "this container");
                }
            }
            ScriptCommand::MakeImage => self.checker.note_words(call.words),
            ScriptCommand::Save { name } => self.checker.note_words(&[name]),
            ScriptCommand::WriteLock { path } => self.checker.note_words(&[path_text(&path)]),
            _ => {}
        }
        Status::Unknown
    }

    /// The answer of `is-loaded` or `is-avail`, if nothing about it is in doubt.
    fn ask(
        &self,
        call: &Call,
        state: &ShellState,
        question: impl FnOnce(&Context) -> Result<bool>,
    ) -> Status {
        if has_unknown_word(call) || state.doubt != Doubt::None {
            return Status::Unknown;
        }
        let answer = self.checker.try_out(state, Auto::Usual, question);
        answer.map_or(Status::Unknown, Status::from)
    }

    /// A change reaches the shell only if the code that rmod prints is evaluated there.
    fn play_shell_change(
        &mut self,
        call: &Call,
        state: &mut ShellState,
        request: ChangeRequest,
        auto: Auto,
    ) -> Status {
        let output_is_used = call.is_evaluated || call.is_piped || call.is_tested;
        if !is_shell_function(call) && !output_is_used {
            let line = call.words.join(" ");
            return self
                .checker
                .fail(call, state, &Problem::NotEvaluated { line }.into());
        }
        if is_shell_function(call) && call.is_piped {
            self.checker
                .findings
                .add(Severity::Fault, call.place.clone(), Problem::InPipeline);
        }
        self.play_change(call, state, request, auto)
    }

    fn play_change(
        &mut self,
        call: &Call,
        state: &mut ShellState,
        mut request: ChangeRequest,
        auto: Auto,
    ) -> Status {
        if let Some(doubt) = self.doubt_about(&request.changes[0], call, state) {
            return self.give_up(call, state, doubt);
        }
        let mut status = Status::Success;
        if drop_modules(&mut request, is_unknown) {
            status = self.give_up(call, state, Doubt::Modules);
        }
        let outcome = loop {
            let error = match self.try_change(state, auto, &request) {
                Ok(outcome) => break outcome,
                Err(error) => error,
            };
            status = self.checker.fail(call, state, &error);
            // Without the module that is missing, the line's others may show faults of their own.
            let missing = error
                .cause::<NotFound>()
                .map(|missing| missing.request.as_str());
            if status != Status::Unknown
                || !drop_modules(&mut request, |module| Some(module) == missing)
            {
                return status;
            }
        };

        if status == Status::Success {
            self.checker.findings.add_success(attempt(call));
        }
        if starts_afresh(&request.changes[0]) {
            state.is_purged = true;
            if state.doubt == Doubt::Modules {
                state.doubt = Doubt::None;
            }
        }
        let last_change = &request.changes[request.changes.len() - 1];
        review::change(&mut self.checker, call, state, last_change, &outcome);
        self.apply(&outcome, state);
        status
    }

    fn apply(&mut self, outcome: &Outcome, state: &mut ShellState) {
        let before = state.env.clone();
        state.env.apply(&outcome.difference.changes);
        self.commands.learn(outcome, &before, &state.env);
    }

    fn try_change(
        &self,
        state: &ShellState,
        auto: Auto,
        request: &ChangeRequest,
    ) -> Result<Outcome> {
        let mut request = request.clone();
        if request.fitting == Fitting::Usual {
            request.fitting = self.fitting;
        }
        self.checker.try_out(state, auto, |cx| change(cx, &request))
    }

    /// What would be in doubt after a change that cannot be played. `None` if it can be.
    fn doubt_about(&self, change: &Change, call: &Call, state: &ShellState) -> Option<Doubt> {
        let is_unknown_path = |path: &Path| {
            is_unknown(&path.to_string_lossy())
                || (path.is_relative() && state.directory().is_none())
        };
        let (is_blind, doubt) = match change {
            // A load is played with those of its modules that are known.
            Change::Load { .. } => return None,
            Change::Use { directories, .. } => (
                directories.iter().any(|path| is_unknown_path(path)),
                Doubt::Trees,
            ),
            Change::Unuse { directories } => (
                directories.iter().any(|path| is_unknown_path(path)),
                Doubt::Modules,
            ),
            Change::RestoreLock { path, .. } => (
                is_unknown_path(path) || self.checker.may_be_made_earlier(path),
                Doubt::Trees,
            ),
            Change::RestoreCollection { name } => {
                let name = name.as_deref().unwrap_or(collections::DEFAULT_NAME);
                let may_be_saved_earlier = self.checker.may_be_saved_earlier(name);
                (may_be_saved_earlier || has_unknown_word(call), Doubt::Trees)
            }
            // The stashes will be others by the time that the job runs.
            Change::PopStash { .. } => (true, Doubt::Trees),
            Change::Source { files } => {
                let is_unknown_file = |file: &String| {
                    let path = Path::new(file);
                    is_unknown_path(path) || self.checker.may_be_made_earlier(path)
                };
                (files.iter().any(is_unknown_file), Doubt::Trees)
            }
            _ => (has_unknown_word(call), Doubt::Modules),
        };
        is_blind.then_some(doubt)
    }

    fn give_up(&mut self, call: &Call, state: &mut ShellState, doubt: Doubt) -> Status {
        state.doubt = state.doubt.max(doubt);
        self.checker.note_unknown_value(call);
        Status::Unknown
    }
}

/// Takes some modules out of the request's last load, and says whether there were any.
fn drop_modules(request: &mut ChangeRequest, is_dropped: impl Fn(&str) -> bool) -> bool {
    let Some(Change::Load { modules, unload }) = request.changes.last_mut() else {
        return false;
    };
    let count_before = modules.len() + unload.len();
    modules.retain(|module| !is_dropped(module));
    unload.retain(|module| !is_dropped(module));
    modules.len() + unload.len() < count_before
}

/// Whether no module from outside the script is left after the change.
fn starts_afresh(change: &Change) -> bool {
    matches!(
        change,
        Change::Purge
            | Change::Reset
            | Change::RestoreCollection { .. }
            | Change::RestoreLock { .. }
    )
}

/// Whether the line calls `module` or `ml`, and not the program itself.
fn is_shell_function(call: &Call) -> bool {
    call.words[0] != "rmod"
}

fn is_unknown(word: &str) -> bool {
    word.contains(UNKNOWN)
}

fn has_unknown_word(call: &Call) -> bool {
    call.words.iter().any(|word| is_unknown(word))
}
