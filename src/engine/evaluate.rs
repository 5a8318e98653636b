//! Runs a module's file with the session as its host.

use foldhash::HashSet;

use super::error::Error;
use super::load::Load;
use super::progress::{Frame, Requester};
use super::{Notice, Session, Writing};
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::modulefile::{Effect, Effects, Evaluation, Mode, ModuleFile, Trace};
use crate::solve::Universe;
use crate::state::Loaded;

/// The longest chain of dependencies.
const CHAIN_LIMIT: usize = 10_000;
/// Files nest on the call stack, so it grows by `STACK_SIZE` bytes for every so many of them.
const FILES_PER_STACK: usize = 64;
const STACK_SIZE: usize = 8 << 20;

/// A frame whose file has ended, and how it ended.
pub struct Finished {
    pub frame: Frame,
    pub outcome: Result<()>,
}

impl Session<'_> {
    /// Runs a file to load it, and then the site's hook. The frame holds the module's record.
    ///
    /// A file that meets a member of its family is rolled back, and starts again without that one.
    pub(super) fn evaluate_load(&mut self, load: &Load) -> Result<Frame> {
        if self.progress.frames.len() >= CHAIN_LIMIT {
            return Err(Error::ChainTooLong { limit: CHAIN_LIMIT }.into());
        }
        let mut displaced = HashSet::default();
        loop {
            self.run_unload_hooks()?;
            let savepoint = self.savepoint();
            let frame = self.new_frame(load);
            self.trace("Loading", &frame.module);
            let Finished { frame, outcome } = self.evaluate(frame, &load.file);
            match frame.rival.clone() {
                Some(rival) if displaced.insert(rival.clone()) => {
                    self.roll_back(savepoint);
                    self.displace(&rival, &load.file.id, load.requester)?;
                }
                _ => return outcome.map(|()| frame).map_err(failure_of_file),
            }
        }
    }

    /// Tells a user who is tracing the command of one step, indented by its depth.
    pub(super) fn trace(&mut self, step: &str, module: &Loaded) {
        if self.catalog().settings().tracing {
            let indent = "  ".repeat(self.progress.frames.len() + 1);
            let file = module.modulefile().path;
            let line = format!("{indent}{step}: {} (fn: {})\n", module.id, file.display());
            self.notify(Notice::Output(line));
        }
    }

    fn new_frame(&mut self, load: &Load) -> Frame {
        let file = &load.file;
        let manifest = self.catalog().manifest(file);
        let owner = self.transaction.new_owner();
        let module = Loaded {
            automatic: load.automatic,
            declared: manifest.is_some(),
            ..Loaded::new(
                file.id.clone(),
                file.path.clone(),
                load.asked.clone(),
                owner,
            )
        };
        Frame {
            manifest,
            is_named: load.requester == Requester::User,
            ..Frame::new(Mode::Load, module)
        }
    }

    /// Runs a file in a frame. A load ends with the site's hook.
    pub(super) fn evaluate(&mut self, frame: Frame, file: &ModuleFile) -> Finished {
        // An optional module's own requirements are not optional.
        let was_trying = std::mem::take(&mut self.progress.is_trying);
        let is_checking = &self.catalog().languages().is_checking;
        let was_checking = is_checking.replace(self.context.writing == Writing::Never);
        self.progress.enter(frame);
        let mut outcome = self.keep_name_unique().and_then(|()| self.run_file(file));
        if self.frame().mode == Mode::Load {
            outcome = outcome.and_then(|()| self.run_load_hook());
        }
        is_checking.set(was_checking);
        self.watch_end(&outcome);
        let frame = self.progress.frames.pop().expect("this call pushed it");
        self.progress.is_trying = was_trying;
        Finished { frame, outcome }
    }

    fn run_file(&mut self, file: &ModuleFile) -> Result<()> {
        let languages = self.catalog().languages();
        let evaluation = if self.progress.frames.len().is_multiple_of(FILES_PER_STACK) {
            stacker::grow(STACK_SIZE, || languages.observe(file, self))
        } else {
            languages.observe(file, self)
        };
        self.note_effects(evaluation)
    }

    /// Keeps what the unload pass must know of an evaluation, and gives its outcome.
    fn note_effects(&mut self, evaluation: Evaluation) -> Result<()> {
        self.frame_mut().module.has_unload_code |= evaluation.effects.has_unload_code();
        let traces = self.traces_to_keep(&evaluation.effects);
        self.frame_mut().module.traces.extend(traces);
        evaluation.outcome
    }

    /// The record of a sourced script is large, and so it is kept only during a trial.
    pub(super) fn traces_to_keep(&self, effects: &Effects) -> Vec<Trace> {
        let mut traces = effects.traces().to_vec();
        if !self.catalog().settings().trial {
            traces.retain(|trace| !matches!(trace, Trace::Sourced { .. } | Trace::SourceCall(_)));
        }
        if self.dialect().refresh_runs_code && effects.has(Effect::ShellCode) {
            traces.push(Trace::GaveCode);
        }
        traces
    }
}

/// A file's failure, as whoever asked for its module is to see it.
fn failure_of_file(error: Diagnostic) -> Diagnostic {
    // The module itself was found, so a dependency that is missing makes it a refusal.
    if error.category == Category::Missing {
        return error.with_category(Category::Refused);
    }
    error
}
