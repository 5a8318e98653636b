//! Evaluates many modulefiles at once, each thread with a catalog of its own.

use std::ffi::OsString;
use std::rc::Rc;
use std::sync::Arc;

use super::Catalog;
use crate::config::Settings;
use crate::env::Environment;
use crate::lang::CommandMemo;
use crate::parallel::{self, Progress, Threads};

/// Starting a thread and its interpreters pays only for about this many files.
const FILES_PER_THREAD: usize = 64;

#[deprecated = "use `parallel::Threads::for_jobs`"]
pub fn thread_count(items: usize, per_thread: usize) -> usize {
    Threads::for_jobs(items, per_thread).count()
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
        self.map_files_with(env, &Arc::default(), jobs, progress, work)
    }

    pub fn map_files_with<J: Sync, R: Send>(
        &self,
        env: &Environment,
        memo: &Arc<CommandMemo>,
        jobs: &[J],
        progress: Progress,
        work: impl Fn(&Catalog, &J) -> R + Sync,
    ) -> Vec<R> {
        if jobs.is_empty() {
            return Vec::new();
        }
        let variables: Vec<(OsString, OsString)> = env
            .iter()
            .map(|(name, value)| (name.into(), value.as_path().into()))
            .collect();
        let invocation = self.languages.invocation;
        let prepare = || {
            let env: Rc<Environment> = Rc::new(variables.iter().cloned().collect());
            let mut settings = Settings::read_all(&env).0;
            settings.read_ahead = Some(false);
            let mut catalog = Catalog::new(env, settings, invocation);
            catalog.languages.run_commands_once(memo.clone());
            catalog
        };
        let threads = Threads::for_jobs(jobs.len(), FILES_PER_THREAD);
        parallel::map_with(jobs, threads, progress, prepare, work)
    }

    #[deprecated = "use `map_files`"]
    pub fn for_each_file<J: Sync, R: Send>(
        &self,
        (env, memo): (&Environment, &Arc<CommandMemo>),
        jobs: &[J],
        progress: Progress,
        work: impl Fn(&Catalog, &J) -> R + Sync,
    ) -> Vec<R> {
        self.map_files_with(env, memo, jobs, progress, work)
    }
}
