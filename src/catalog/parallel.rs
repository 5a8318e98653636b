//! Work on many modulefiles, on as many threads as are worth starting.

use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use super::Catalog;
use crate::config::Settings;
use crate::env::Environment;
use crate::lang::CommandMemo;

/// A login node has many cores and many users.
const THREAD_LIMIT: usize = 8;
const FILES_PER_THREAD: usize = 64;
/// Handing files over one by one would cost a switch of threads for each.
const FILES_PER_TURN: usize = 32;

/// Told how many files are done, of how many.
pub type Progress<'a> = &'a dyn Fn(usize, usize);

pub fn thread_count(items: usize, per_thread: usize) -> usize {
    match items.div_ceil(per_thread).min(THREAD_LIMIT) {
        0 | 1 => 1,
        wanted => std::thread::available_parallelism()
            .map_or(1, usize::from)
            .min(wanted),
    }
}

impl Catalog {
    /// Gives the answers in the order of the jobs. Interpreters cannot be shared, so each thread has a catalog of
    /// its own, with the environment `env`. A program that any file has run is not run again.
    pub fn for_each_file<J: Sync, A: Send>(
        &self,
        (env, memo): (&Environment, &Arc<CommandMemo>),
        jobs: &[J],
        progress: Progress,
        answer: impl Fn(&Catalog, &J) -> A + Sync,
    ) -> Vec<A> {
        if jobs.is_empty() {
            return Vec::new();
        }
        let variables: Vec<_> = env
            .iter()
            .map(|(name, value)| (name.into(), value.as_path().as_os_str().to_owned()))
            .collect();
        let (next, invocation) = (AtomicUsize::new(0), self.languages.invocation);
        let (sender, results) = mpsc::channel();
        let work = |sender: mpsc::Sender<_>| {
            let env: Rc<Environment> = Rc::new(variables.iter().cloned().collect());
            let mut catalog = Catalog::new(env.clone(), Settings::read_all(&env).0, invocation);
            catalog.languages.run_commands_once(memo.clone());
            loop {
                let turn = jobs
                    .iter()
                    .enumerate()
                    .skip(next.fetch_add(FILES_PER_TURN, Ordering::Relaxed))
                    .take(FILES_PER_TURN);
                let answers: Vec<_> = turn
                    .map(|(index, job)| (index, answer(&catalog, job)))
                    .collect();
                if answers.is_empty() || sender.send(answers).is_err() {
                    return;
                }
            }
        };
        let mut answers: Vec<_> = jobs.iter().map(|_| None).collect();
        std::thread::scope(|scope| {
            let start = |_: &usize| {
                let sender = sender.clone();
                std::thread::Builder::new()
                    .stack_size(8 << 20)
                    .spawn_scoped(scope, || work(sender))
                    .is_ok()
            };
            // A user who may start no more threads is only slower.
            if (0..thread_count(jobs.len(), FILES_PER_THREAD))
                .filter(start)
                .count()
                == 0
            {
                work(sender.clone());
            }
            drop(sender);
            for (done, (index, answer)) in results.into_iter().flatten().enumerate() {
                answers[index] = Some(answer);
                progress(done + 1, jobs.len());
            }
        });
        answers.into_iter().flatten().collect()
    }
}
