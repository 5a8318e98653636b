//! What every operation works with: the catalog, the loaded modules, and someone to tell.

use std::mem::ManuallyDrop;
use std::rc::Rc;

use rustix::termios::Winsize;

use super::hooks::{self, CommandHooks};
use super::listener::Listener;
pub use super::setup::{
    Auto, BadSettings, CalledAs, Execution, OlderTools, Setup, SiteCodeTiming, Verbosity,
};
use super::startup::open_catalog;
use crate::catalog::Catalog;
use crate::collection::{Collections, Place};
use crate::config::{Manners, Settings};
use crate::container;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Force, Session, Takeover, Writing};
use crate::env::Environment;
use crate::state::State;

/// Everything that is fixed while one operation runs.
pub struct Context<'a> {
    /// Only a trial frees it. Otherwise the process is about to end, and freeing a large catalog
    /// takes longer than listing it.
    catalog: ManuallyDrop<Catalog>,
    faults: Vec<Diagnostic>,
    listener: &'a dyn Listener,
    setup: Setup,
    hook_calls: hooks::Calls,
}

impl<'a> Context<'a> {
    /// Reads the settings, runs the operation, and passes on the warnings that it has left.
    pub fn run<T>(
        env: Rc<Environment>,
        setup: Setup,
        listener: &'a dyn Listener,
        operation: impl FnOnce(&Context) -> Result<T>,
    ) -> Result<T> {
        let cx = Context::open(env, setup, listener)?;
        if cx.catalog.has_hook("startup") {
            // The hook is to see what Lmod has loaded too. A damaged record is for the operation to report.
            let _ = cx.state();
        }
        // Site code that is broken would only fail again in its hooks.
        let outcome = if cx.faults.is_empty() {
            cx.hooks().around(|| operation(&cx))
        } else {
            operation(&cx)
        };
        cx.close(outcome.as_ref().err());
        if setup.execution == Execution::Trial {
            drop(ManuallyDrop::into_inner(cx.catalog));
        }
        outcome
    }

    fn open(env: Rc<Environment>, setup: Setup, listener: &'a dyn Listener) -> Result<Self> {
        let (catalog, faults) = open_catalog(env, setup, listener)?;
        Ok(Context {
            catalog: ManuallyDrop::new(catalog),
            faults,
            listener,
            setup,
            hook_calls: hooks::Calls::default(),
        })
    }

    /// Gives the catalog's warnings, except one that is also the `failure`, and ends the helpers.
    pub fn close(&self, failure: Option<&Diagnostic>) {
        hooks::show_output(&self.catalog, self.listener);
        for warning in self.catalog.take_warnings() {
            if Some(&warning) != failure {
                self.warn(warning);
            }
        }
        self.catalog.languages().stop();
    }

    /// The modules on MODULEPATH.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The environment that the command was started in.
    pub fn env(&self) -> &Rc<Environment> {
        self.catalog.env()
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        self.catalog.settings()
    }

    /// What is wrong with the settings and the site's code, under [`BadSettings::LeaveOut`].
    pub fn faults(&self) -> &[Diagnostic] {
        &self.faults
    }

    /// How the operation is being run.
    pub fn setup(&self) -> Setup {
        self.setup
    }

    /// Whose output and exit statuses the command follows.
    pub fn manners(&self) -> Manners {
        match self.setup.called_as {
            CalledAs::Rmod => Manners::Rmod,
            CalledAs::Module => self.settings().dialect.manners,
            CalledAs::Lmod => Manners::Lmod,
            CalledAs::Modulecmd => Manners::Modules,
        }
    }

    /// The site's hooks for the whole command.
    pub(super) fn hooks(&self) -> CommandHooks<'_> {
        CommandHooks {
            catalog: &self.catalog,
            listener: self.listener,
            execution: self.setup.execution,
            calls: &self.hook_calls,
        }
    }

    /// Whether the user only wants to know what would happen.
    pub fn is_dry_run(&self) -> bool {
        self.setup.execution == Execution::DryRun
    }

    /// The user's saved collections, the older tools' included.
    pub fn collections(&self) -> Collections<'_> {
        Collections::new(
            self.place_of_collections(),
            self.setup.older_tools.collections,
        )
    }

    /// What finding and reading collections depends on.
    pub fn place_of_collections(&self) -> Place<'_> {
        Place {
            env: self.env(),
            settings: self.settings(),
            languages: self.catalog.languages(),
        }
    }

    /// Whoever is told things, also when the user has asked for quiet.
    pub fn listener(&self) -> &dyn Listener {
        self.listener
    }

    /// Makes a remark, unless the user has asked for quiet.
    pub fn note(&self, text: &str) {
        if !self.settings().quiet {
            self.listener.note(text);
        }
    }

    /// Gives a warning, unless the user has asked for quiet.
    pub fn warn(&self, warning: impl Into<Diagnostic>) {
        if !self.settings().quiet {
            self.listener.warning(&warning.into());
        }
    }

    /// A function that reports how far a long task has come.
    pub fn progress(&self, task: &'static str) -> impl Fn(usize, usize) {
        move |done, total| self.listener.progress(task, done, total)
    }

    /// The answer of `is-loaded` or `is-avail` about several modules at once.
    pub fn combine_answers(&self, answers: &[bool]) -> bool {
        let needs_all = self.settings().dialect.queries_need_all;
        answers.contains(&true) && !(needs_all && answers.contains(&false))
    }

    /// The loaded modules, with those that an older tool has loaded at the end.
    pub fn state(&self) -> Result<State> {
        let mut state = State::read(self.env())?;
        self.add_foreign_modules(&mut state);
        Ok(state)
    }

    /// Brings the state's list of modules up to date with what an older tool has done.
    pub fn add_foreign_modules(&self, state: &mut State) -> Takeover<'static> {
        let takeover = Takeover::begin(&self.catalog, state, self.setup.older_tools.states);
        self.catalog.set_loaded(state.active.clone());
        takeover
    }

    /// A session that only knows which modules are loaded. It is quick, since it reads no file.
    pub fn session_for_questions(&self) -> Result<Session<'_>> {
        let state = self.state()?;
        Ok(Session::new(
            &self.catalog,
            state,
            Force::Off,
            Writing::Never,
        ))
    }

    /// A session that also knows what each module did, and whose outcome will be thrown away.
    pub fn trial_session(&self, force: Force) -> Result<Session<'_>> {
        let state = State::read(self.env())?;
        Ok(self.take_over(state, force, Writing::Never))
    }

    /// A session whose outcome is meant for the shell. `state` is rmod's own record.
    pub fn session(&self, state: State, force: Force) -> Session<'_> {
        let writing = match self.setup.execution {
            Execution::Real => Writing::Allowed,
            Execution::DryRun | Execution::Trial => Writing::Never,
        };
        self.take_over(state, force, writing)
    }

    fn take_over(&self, mut state: State, force: Force, writing: Writing) -> Session<'_> {
        let takeover = self.add_foreign_modules(&mut state);
        let mut session = Session::new(&self.catalog, state, force, writing);
        session.take_over(takeover);
        session
    }

    /// The environment as it would be with no module loaded.
    pub fn env_without_modules(&self) -> Result<Environment> {
        let mut session = self.trial_session(Force::Off)?;
        session.forget_all();
        let outcome = session.finish()?;
        Ok(self.env().with(&outcome.difference.changes))
    }
}

impl container::Listener for Context<'_> {
    fn note(&self, text: &str) {
        Context::note(self, text);
    }

    fn relay(&self, output: &[u8]) {
        self.listener.relay(output);
    }

    fn terminal(&self) -> Option<Winsize> {
        self.listener.window()
    }
}
