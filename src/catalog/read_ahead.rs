//! Fetches files on many threads before a load asks for them.
//!
//! A load asks for one file after another, because each names the next. On a network file system
//! every one of those calls waits for the server. So each file that arrives is searched for likely
//! dependencies (see `guess.rs`), and those are all fetched at once.
//!
//! `crate::parallel` does not suit this work, because the list of jobs grows while it is done, and
//! the load uses each answer as soon as it arrives.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use foldhash::HashMap;

use super::Extension;
use super::guess::{self, Guess, Module, Question};
use crate::modulefile::read_with;

/// These threads only wait for a server, so there can be more of them than there are cores.
const THREAD_LIMIT: usize = 24;
/// Each new thread starts further ones, so that the load itself does not wait for them all.
const THREADS_STARTED_AT_ONCE: usize = 2;
const STACK_SIZE: usize = 256 << 10;
const GUESS_LIMIT: usize = 20_000;
const BYTES_LIMIT: usize = 32 << 20;

/// A file's text. For [`Question::IsDirectory`], `Ok` means yes.
type Answer = io::Result<Vec<u8>>;

/// The threads that read ahead for one catalog. Dropping this ends them.
#[derive(Default)]
pub(super) struct ReadAhead(Arc<Pool>);

impl ReadAhead {
    /// Starts to fetch what finding a module in the trees at `roots` will need.
    pub fn expect(&self, full_name: &str, roots: Vec<PathBuf>) {
        let module = Module {
            full_name: full_name.to_owned(),
            extension: Extension::NONE,
        };
        let mut state = self.0.lock();
        for root in &roots {
            state.add(guess::rules_in(root));
        }
        state.add(module.guesses(&roots));
        state.roots = roots;
        self.0.dispatch(state);
    }

    /// The text of a file, which may have been fetched already.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.answer(Question::Content(path.into()))
    }

    /// Whether a path leads to a directory, which may have been found out already.
    pub fn is_directory(&self, path: &Path) -> bool {
        self.0.answer(Question::IsDirectory(path.into())).is_ok()
    }
}

/// A command such as `lint` makes many catalogs, whose threads must not pile up.
impl Drop for ReadAhead {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.is_closed = true;
        self.0.queued.notify_all();
        drop(self.0.finished.wait_while(state, |state| state.threads > 0));
    }
}

#[derive(Default)]
struct Pool {
    state: Mutex<State>,
    /// Signalled when there is a question in the queue, and when the pool closes.
    queued: Condvar,
    /// Signalled when a question has been answered, and when a thread ends.
    finished: Condvar,
}

#[derive(Default)]
struct State {
    /// The roots of the trees on MODULEPATH.
    roots: Vec<PathBuf>,
    stages: HashMap<Question, Stage>,
    queue: VecDeque<Question>,
    threads: usize,
    idle_threads: usize,
    bytes_read: usize,
    /// The threads take no more questions. The catalog answers any that are left by itself.
    is_closed: bool,
}

/// How far one question has got.
enum Stage {
    Queued {
        then: Option<Module>,
    },
    Running,
    Answered(Answer),
    /// The catalog has asked it.
    Taken,
}

impl State {
    fn add(&mut self, guesses: Vec<Guess>) {
        for Guess { question, then } in guesses {
            if self.stages.len() < GUESS_LIMIT
                && let Entry::Vacant(entry) = self.stages.entry(question)
            {
                self.queue.push_back(entry.key().clone());
                entry.insert(Stage::Queued { then });
            }
        }
    }

    /// Marks the first question that the catalog has not yet taken as running.
    fn start_next(&mut self) -> Option<Guess> {
        while let Some(question) = self.queue.pop_front() {
            if let Some(stage) = self.stages.get_mut(&question)
                && let Stage::Queued { then } = stage
            {
                let then = then.take();
                *stage = Stage::Running;
                return Some(Guess { question, then });
            }
        }
        None
    }
}

impl Pool {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Wakes or starts threads for the questions in the queue.
    fn dispatch(self: &Arc<Self>, mut state: MutexGuard<State>) {
        if state.is_closed {
            return;
        }
        let to_wake = state.queue.len().min(state.idle_threads);
        let to_start = (state.queue.len() - to_wake)
            .min(THREAD_LIMIT - state.threads)
            .min(THREADS_STARTED_AT_ONCE);
        state.threads += to_start;
        drop(state);

        for _ in 0..to_wake {
            self.queued.notify_one();
        }
        for _ in 0..to_start {
            let pool = self.clone();
            let builder = thread::Builder::new().stack_size(STACK_SIZE);
            // Without threads, the catalog answers each question when it comes to ask it.
            if builder.spawn(move || pool.serve()).is_err() {
                self.count_thread_out();
            }
        }
    }

    /// The life of one thread.
    fn serve(self: Arc<Self>) {
        while let Some(Guess { question, then }) = self.wait_for_question() {
            let answer = self.find_out(&question, then);
            self.lock().stages.insert(question, Stage::Answered(answer));
            self.finished.notify_all();
        }
        self.count_thread_out();
    }

    fn count_thread_out(&self) {
        self.lock().threads -= 1;
        self.finished.notify_all();
    }

    /// Returns `None` when the pool has closed.
    fn wait_for_question(self: &Arc<Self>) -> Option<Guess> {
        let mut state = self.lock();
        while !state.is_closed {
            if let Some(guess) = state.start_next() {
                self.dispatch(state);
                return Some(guess);
            }
            state.idle_threads += 1;
            state = self
                .queued
                .wait(state)
                .unwrap_or_else(PoisonError::into_inner);
            state.idle_threads -= 1;
        }
        None
    }

    /// Asks the file system, and queues the questions that the answer leads to.
    fn find_out(self: &Arc<Self>, question: &Question, then: Option<Module>) -> Answer {
        match question {
            Question::IsDirectory(path) if path.is_dir() => {
                if let (Some(module), Some(root)) = (then, path.parent()) {
                    let mut state = self.lock();
                    state.add(module.guesses_in(root));
                    self.dispatch(state);
                }
                Ok(Vec::new())
            }
            Question::IsDirectory(_) => Err(io::ErrorKind::NotFound.into()),
            Question::Content(path) => {
                let text = read_with(path, <[u8]>::to_vec)?;
                self.queue_dependencies(path, &text);
                Ok(text)
            }
        }
    }

    fn queue_dependencies(self: &Arc<Self>, path: &Path, text: &[u8]) {
        let dependencies = guess::dependencies(path, text);
        let mut state = self.lock();
        state.bytes_read += text.len();
        state.is_closed |= state.bytes_read > BYTES_LIMIT;
        for module in dependencies {
            let guesses = module.guesses(&state.roots);
            state.add(guesses);
        }
        self.dispatch(state);
    }

    /// Gives the catalog its answer. If no thread has begun on the question, the caller does.
    fn answer(self: &Arc<Self>, question: Question) -> Answer {
        let is_running =
            |state: &mut State| matches!(state.stages.get(&question), Some(Stage::Running));
        let waited = self.finished.wait_while(self.lock(), is_running);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        let stage = state.stages.insert(question.clone(), Stage::Taken);
        drop(state);
        match stage {
            Some(Stage::Answered(answer)) => answer,
            Some(Stage::Queued { then }) => self.find_out(&question, then),
            _ => self.find_out(&question, None),
        }
    }
}

#[test]
fn the_threads_are_bounded_and_end_with_their_owner() {
    let tree = tempfile::tempdir().unwrap();
    let read_ahead = ReadAhead::default();
    let pool = read_ahead.0.clone();
    for number in 0..500 {
        read_ahead.expect(&format!("module{number}/1"), vec![tree.path().into()]);
        assert!((1..=THREAD_LIMIT).contains(&pool.lock().threads));
    }
    drop(read_ahead);
    assert_eq!(pool.lock().threads, 0);
}
