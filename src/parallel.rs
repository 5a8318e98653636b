//! Runs a list of jobs on a bounded number of threads, and gives the results in order.
//!
//! The calling thread is always one of the workers. So a short list starts no thread, and a user
//! who may start no more threads only waits longer. Every thread has ended when a call returns.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// A login node has many cores, but it also has many users.
const THREAD_LIMIT: usize = 8;

/// The same as a main thread has, because a job may run a Lua or YAML interpreter.
const STACK_SIZE: usize = 8 << 20;

/// Is told how many jobs are done, and how many there are. Only the calling thread calls it.
pub type Progress<'a> = &'a dyn Fn(usize, usize);

/// How many threads share the jobs, counting the calling thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threads(usize);

impl Threads {
    /// One thread for every `per_thread` jobs, but no more than eight, nor than there are cores.
    pub fn for_jobs(jobs: usize, per_thread: usize) -> Self {
        let wanted = jobs.div_ceil(per_thread).min(THREAD_LIMIT);
        // Counting the cores reads several files, which a short list should not wait for.
        if wanted <= 1 {
            return Threads(1);
        }
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Threads(wanted.min(cores))
    }

    /// The number of threads that the user asked for.
    pub fn exactly(count: usize) -> Self {
        Threads(count.max(1))
    }
}

/// Runs `work` on every job, and returns the results in the order of the jobs.
pub fn map<J: Sync, R: Send>(
    jobs: &[J],
    threads: Threads,
    progress: Progress,
    work: impl Fn(&J) -> R + Sync,
) -> Vec<R> {
    map_with(jobs, threads, progress, || (), |(), job| work(job))
}

/// Like [`map`], for work that needs something that threads cannot share, such as an interpreter.
/// Each thread calls `prepare` once, before its first job.
pub fn map_with<J: Sync, S, R: Send>(
    jobs: &[J],
    threads: Threads,
    progress: Progress,
    prepare: impl Fn() -> S + Sync,
    work: impl Fn(&S, &J) -> R + Sync,
) -> Vec<R> {
    let queue = Queue::new(jobs);
    let report = || queue.report(progress);
    let results = share(
        threads.0.min(jobs.len()),
        &|| queue.work_through(&prepare, &work, &|| ()),
        &mut || queue.work_through(&prepare, &work, &report),
    );
    if !jobs.is_empty() {
        progress(jobs.len(), jobs.len());
    }
    results
}

/// Like [`map`], but the calling thread does `own_task` before it joins the others.
pub fn map_beside<J: Sync, R: Send>(
    jobs: &[J],
    threads: Threads,
    work: impl Fn(&J) -> R + Sync,
    mut own_task: impl FnMut(),
) -> Vec<R> {
    let queue = Queue::new(jobs);
    let work_through = || queue.work_through(&|| (), &|(), job| work(job), &|| ());
    share(threads.0.min(jobs.len()), &work_through, &mut || {
        own_task();
        work_through()
    })
}

/// The result of the job at one position in the list.
struct Finished<R> {
    position: usize,
    result: R,
}

/// The jobs, which each thread takes one at a time.
struct Queue<'a, J> {
    jobs: &'a [J],
    taken: AtomicUsize,
    finished: AtomicUsize,
}

impl<'a, J> Queue<'a, J> {
    fn new(jobs: &'a [J]) -> Self {
        Queue {
            jobs,
            taken: AtomicUsize::new(0),
            finished: AtomicUsize::new(0),
        }
    }

    /// Does jobs on this thread until none is left.
    fn work_through<S, R>(
        &self,
        prepare: &dyn Fn() -> S,
        work: &dyn Fn(&S, &J) -> R,
        after_each: &dyn Fn(),
    ) -> Vec<Finished<R>> {
        let mut state = None;
        let mut finished = Vec::new();
        loop {
            let position = self.taken.fetch_add(1, Ordering::Relaxed);
            let Some(job) = self.jobs.get(position) else {
                return finished;
            };
            let result = work(state.get_or_insert_with(prepare), job);
            finished.push(Finished { position, result });
            self.finished.fetch_add(1, Ordering::Relaxed);
            after_each();
        }
    }

    /// The end is left to the caller, so that it is reported exactly once.
    fn report(&self, progress: Progress) {
        let finished = self.finished.load(Ordering::Relaxed);
        if finished < self.jobs.len() {
            progress(finished, self.jobs.len());
        }
    }
}

/// Runs `own` on this thread and `helper` on the others, and puts all their results in order.
fn share<R: Send>(
    threads: usize,
    helper: &(dyn Fn() -> Vec<Finished<R>> + Sync),
    own: &mut dyn FnMut() -> Vec<Finished<R>>,
) -> Vec<R> {
    let finished = thread::scope(|scope| {
        let mut helpers = Vec::new();
        for _ in 1..threads {
            let builder = thread::Builder::new().stack_size(STACK_SIZE);
            // The other threads do the share of one that cannot start.
            helpers.extend(builder.spawn_scoped(scope, helper).ok());
        }
        let mut finished = own();
        for helper in helpers {
            match helper.join() {
                Ok(mut more) => finished.append(&mut more),
                Err(panic) => std::panic::resume_unwind(panic),
            }
        }
        finished
    });
    let mut in_order: Vec<Option<R>> = finished.iter().map(|_| None).collect();
    for Finished { position, result } in finished {
        in_order[position] = Some(result);
    }
    in_order.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::collections::HashSet;
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn results_keep_the_order_of_the_jobs_and_the_end_is_reported_once() {
        let jobs: Vec<usize> = (0..1000).collect();
        let reports = RefCell::new(Vec::new());
        let progress = |done, _total| reports.borrow_mut().push(done);
        let results = map(&jobs, Threads::exactly(4), &progress, |job| *job);
        assert_eq!(results, jobs);

        let reports = reports.into_inner();
        assert!(reports.is_sorted());
        assert_eq!(reports.iter().filter(|done| **done == 1000).count(), 1);
    }

    #[test]
    fn exactly_the_given_number_of_threads_do_the_work() {
        // No thread gets past its first job until three have taken one.
        let barrier = Barrier::new(3);
        let prepare = || barrier.wait();
        let name_thread = |_: &_, _: &()| thread::current().id();
        let threads = Threads::exactly(3);
        let used = map_with(&[(); 500], threads, &|_, _| (), prepare, name_thread);
        assert_eq!(used.into_iter().collect::<HashSet<_>>().len(), 3);
    }

    #[test]
    fn the_number_of_threads_is_bounded() {
        assert_eq!(Threads::for_jobs(0, 64), Threads(1));
        assert_eq!(Threads::for_jobs(64, 64), Threads(1));
        assert!(Threads::for_jobs(usize::MAX, 1).0 <= THREAD_LIMIT);
    }
}
