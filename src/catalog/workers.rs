//! Evaluates many modulefiles at once.
//!
//! Threads cannot share interpreters, so each thread gets a catalog of its own.

use std::ffi::OsString;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use super::Catalog;
use super::context::Context;
use crate::config::{OlderSettings, Settings, SiteCode, Sources, TypedCommand};
use crate::env::Environment;
use crate::lang::{CommandMemo, Invocation};
use crate::machine::User;
use crate::parallel::{self, Progress, Threads};

/// Starting a thread and its interpreters pays only for about this many files.
const FILES_PER_THREAD: usize = 64;
/// As much as the main thread usually has.
const STACK_SIZE: usize = 8 << 20;

/// What happens when a file that is being described runs a program.
#[derive(Clone)]
pub enum Programs {
    /// The program runs, unless the memo has its output from another file.
    RunOnce(Arc<CommandMemo>),
    /// The file fails, and nothing runs. It also fails if it tries to write a file or to wait.
    Forbidden,
}

impl Catalog {
    /// Runs `work` on every job, and returns the results in order. The catalog that `work` is
    /// given has the environment `env`. A program that one file has run is not run again.
    pub fn map_files<J: Sync, R: Send>(
        &self,
        env: &Environment,
        jobs: &[J],
        progress: Progress,
        work: impl Fn(&Catalog, &J) -> R + Sync,
    ) -> Vec<R> {
        let programs = Programs::RunOnce(Arc::default());
        self.map_files_with(programs, env, jobs, progress, work)
    }

    /// Like [`Catalog::map_files`], with a choice of what happens to programs.
    pub fn map_files_with<J: Sync, R: Send>(
        &self,
        programs: Programs,
        env: &Environment,
        jobs: &[J],
        progress: Progress,
        work: impl Fn(&Catalog, &J) -> R + Sync,
    ) -> Vec<R> {
        if jobs.is_empty() {
            return Vec::new();
        }
        Template::new(self, env, programs).map(jobs, progress, work)
    }

    /// Runs `work` on another thread, with a catalog in the environment `env` whose files may run no
    /// program. It gives `None` if that takes longer than `patience`, and leaves the thread running.
    pub fn within<R: Send + 'static>(
        &self,
        patience: Duration,
        env: &Environment,
        work: impl FnOnce(&Catalog) -> R + Send + 'static,
    ) -> Option<R> {
        let template = Template::new(self, env, Programs::Forbidden);
        let (sender, receiver) = mpsc::channel();
        let run = move || {
            let catalog = template.catalog();
            let _ = sender.send(work(&catalog));
        };
        thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn(run)
            .ok()?;
        receiver.recv_timeout(patience).ok()
    }

    /// Like [`Catalog::map_files`], as if the site had no code and no Lua packages of its own.
    pub fn map_files_without_site_code<J: Sync, R: Send>(
        &self,
        programs: Programs,
        env: &Environment,
        jobs: &[J],
        progress: Progress,
        work: impl Fn(&Catalog, &J) -> R + Sync,
    ) -> Vec<R> {
        let mut template = Template::new(self, env, programs);
        template.site_code = SiteCode::default();
        template.package_path.clear();
        template.map(jobs, progress, work)
    }
}

/// All that is needed to make a catalog, in a form that threads can share.
struct Template {
    variables: Vec<(OsString, OsString)>,
    sources: Sources,
    overrides: OlderSettings,
    site_code: SiteCode,
    package_path: Vec<PathBuf>,
    invocation: Invocation,
    user: Arc<User>,
    programs: Programs,
}

impl Template {
    fn new(catalog: &Catalog, env: &Environment, programs: Programs) -> Self {
        let mut variables = Vec::new();
        for (name, value) in env.iter() {
            variables.push((name.into(), value.as_path().into()));
        }
        let settings = catalog.settings();
        Template {
            variables,
            sources: settings.sources,
            overrides: settings.older.overrides(),
            site_code: settings.site_code.clone(),
            package_path: settings.package_path.clone(),
            invocation: catalog.languages().invocation,
            user: catalog.context.user.clone(),
            programs,
        }
    }

    fn map<J: Sync, R: Send>(
        &self,
        jobs: &[J],
        progress: Progress,
        work: impl Fn(&Catalog, &J) -> R + Sync,
    ) -> Vec<R> {
        let threads = Threads::for_jobs(jobs.len(), FILES_PER_THREAD);
        parallel::map_with(jobs, threads, progress, || self.catalog(), work)
    }

    fn catalog(&self) -> Catalog {
        let env: Rc<Environment> = Rc::new(self.variables.iter().cloned().collect());
        // The command's own catalog has already reported any fault in the settings.
        let (mut settings, _faults) =
            Settings::read_for(TypedCommand::NONE, &self.overrides, &env, self.sources);
        settings.site_code = self.site_code.clone();
        settings.package_path = self.package_path.clone();
        // Reading ahead starts threads of its own, which would multiply with these.
        settings.read_ahead = Some(false);

        let mut context = Context::new(env, settings, self.invocation, self.user.clone());
        match &self.programs {
            Programs::RunOnce(memo) => context.languages.run_commands_once(memo.clone()),
            Programs::Forbidden => context.languages.forbid_programs(),
        }
        Catalog::in_context(context)
    }
}
