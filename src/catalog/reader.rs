//! Reads a tree's files; and where each call waits for a server, reads ahead on many threads.
//!
//! A load asks for one file after another, since each names the next. Once the file system has shown itself slow, every file
//! that is read is searched for what look like dependencies, and those are fetched at once. A wrong guess costs only a read.

use std::cell::{Cell, OnceCell};
use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use foldhash::HashMap;

use super::folder::RULE_FILES;
use crate::lang::EXTENSIONS;
use crate::modulefile::{read_source, read_with};

/// A local disk answers in a hundredth of this, once its cache is warm.
const SLOW: Duration = Duration::from_micros(150);
const SLOW_CALLS_IN_A_ROW: u8 = 2;
const THREADS: usize = 24;
const GUESS_LIMIT: usize = 20_000;
const BYTES_LIMIT: usize = 32 << 20;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Question {
    Content(PathBuf),
    IsFolder(PathBuf),
}

/// To [`Question::IsFolder`], yes is `Ok`.
type Answer = io::Result<Vec<u8>>;

enum Stage {
    Waiting,
    Running,
    Done(Answer),
    Given,
}

#[derive(Default)]
struct Work {
    trees: Vec<PathBuf>,
    stages: HashMap<Question, Stage>,
    /// With a folder go the modules that are wanted if it exists, each with the number of endings to try.
    queue: VecDeque<(Question, Option<(String, usize)>)>,
    threads: usize,
    idle: usize,
    /// How much the threads have read. Past the limit they stop.
    bytes: usize,
}

#[derive(Default)]
struct Pool {
    work: Mutex<Work>,
    queued: Condvar,
    done: Condvar,
}

pub struct Reader {
    setting: Option<bool>,
    /// A script may have written files, so what was read ahead no longer counts.
    is_doubted: Rc<Cell<bool>>,
    slow_calls: Cell<u8>,
    pool: OnceCell<Arc<Pool>>,
}

impl Reader {
    pub fn new(setting: Option<bool>, is_doubted: Rc<Cell<bool>>) -> Self {
        Reader {
            setting,
            is_doubted,
            slow_calls: Cell::new(0),
            pool: OnceCell::new(),
        }
    }

    pub fn read(&self, path: &Path) -> io::Result<Rc<[u8]>> {
        match self.pool() {
            Some(pool) => pool.answer(Question::Content(path.into())).map(Rc::from),
            None => self.timed(|| read_source(path)),
        }
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        match self.pool() {
            Some(pool) => pool.answer(Question::IsFolder(path.into())).is_ok(),
            None => self.timed(|| path.is_dir()),
        }
    }

    fn pool(&self) -> Option<&Arc<Pool>> {
        self.pool.get().filter(|_| !self.is_doubted.get())
    }

    fn timed<T>(&self, call: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let answer = call();
        self.slow_calls.set(if start.elapsed() > SLOW {
            self.slow_calls.get().saturating_add(1)
        } else {
            0
        });
        answer
    }

    /// Says that a module is about to be looked for in these trees.
    pub fn expect(&self, module: &str, trees: impl Iterator<Item = PathBuf>) {
        if self
            .setting
            .unwrap_or(self.slow_calls.get() >= SLOW_CALLS_IN_A_ROW)
            && !self.is_doubted.get()
        {
            let pool = self.pool.get_or_init(Arc::default);
            let mut work = pool.lock();
            work.trees = trees.collect();
            work.trees
                .clone()
                .iter()
                .for_each(|tree| work.add_rules(tree));
            work.add_module(module, EXTENSIONS.len());
            pool.staff(work);
        }
    }
}

impl Work {
    fn add(&mut self, question: Question, then: Option<(String, usize)>) {
        if self.stages.len() < GUESS_LIMIT && !self.stages.contains_key(&question) {
            self.stages.insert(question.clone(), Stage::Waiting);
            self.queue.push_back((question, then));
        }
    }

    fn add_rules(&mut self, folder: &Path) {
        RULE_FILES[..3]
            .iter()
            .for_each(|(name, _)| self.add(Question::Content(folder.join(name)), None));
    }

    fn add_files(&mut self, tree: &Path, module: &str, endings: usize) {
        EXTENSIONS[..endings].iter().for_each(|ending| {
            self.add(
                Question::Content(tree.join([module, ending].concat())),
                None,
            )
        });
        module
            .rsplit_once('/')
            .inspect(|(name, _)| self.add_rules(&tree.join(name)));
    }

    /// As the catalog does, with several trees it first looks for the name's folder.
    fn add_module(&mut self, module: &str, endings: usize) {
        let first = module.split('/').next().unwrap_or(module);
        match &self.trees.clone()[..] {
            _ if module.starts_with('/') || module.contains("..") => {}
            [tree] => self.add_files(tree, module, endings),
            trees => trees.iter().for_each(|tree| {
                self.add(
                    Question::IsFolder(tree.join(first)),
                    Some((module.into(), endings)),
                )
            }),
        }
    }
}

/// The words of the form NAME/VERSION on lines that load something.
fn guesses(text: &[u8]) -> Vec<&str> {
    let loads = |line: &&[u8]| {
        line.trim_ascii_start().starts_with(b"- ")
            || ["depends", "load", "prereq"]
                .iter()
                .any(|verb| line.contains_str(verb))
    };
    let words = text
        .lines()
        .filter(loads)
        .flat_map(|line| line.split(|byte| b" \t\"'()[],|".contains(byte)));
    let is_module = |word: &&[u8]| {
        word.contains(&b'/')
            && word
                .iter()
                .all(|byte| byte.is_ascii_alphanumeric() || b"/._+-".contains(byte))
    };
    words
        .filter(is_module)
        .filter_map(|word| word.to_str().ok())
        .collect()
}

impl Pool {
    fn lock(&self) -> MutexGuard<'_, Work> {
        self.work.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Nobody waits for these threads to end. Where none can be started, the caller does the work as it asks for it.
    fn staff(self: &Arc<Self>, mut work: MutexGuard<Work>) {
        let wanted = work
            .queue
            .len()
            .saturating_sub(work.idle)
            .min(THREADS - work.threads)
            .min(2);
        work.threads += wanted;
        (0..work.queue.len().min(work.idle)).for_each(|_| self.queued.notify_one());
        drop(work);
        for pool in std::iter::repeat_n(self, wanted).cloned() {
            let _ = std::thread::Builder::new()
                .stack_size(256 << 10)
                .spawn(move || pool.serve());
        }
    }

    fn serve(self: Arc<Self>) {
        loop {
            let mut work = self.lock();
            work.idle += 1;
            work = self
                .queued
                .wait_while(work, |work| work.queue.is_empty())
                .unwrap_or_else(PoisonError::into_inner);
            work.idle -= 1;
            let Some((question, then)) = work.queue.pop_front() else {
                continue;
            };
            if work.bytes > BYTES_LIMIT {
                return;
            }
            let Some(stage @ Stage::Waiting) = work.stages.get_mut(&question) else {
                continue;
            };
            *stage = Stage::Running;
            self.staff(work);
            let answer = self.find_out(&question, then);
            if let Some(stage @ Stage::Running) = self.lock().stages.get_mut(&question) {
                *stage = Stage::Done(answer);
            }
            self.done.notify_all();
        }
    }

    /// Also queues what the answer leads to.
    fn find_out(self: &Arc<Self>, question: &Question, then: Option<(String, usize)>) -> Answer {
        match question {
            Question::IsFolder(folder) if folder.is_dir() => {
                let mut work = self.lock();
                then.zip(folder.parent())
                    .inspect(|((module, endings), tree)| work.add_files(tree, module, *endings));
                self.staff(work);
                Ok(Vec::new())
            }
            Question::IsFolder(_) => Err(io::ErrorKind::NotFound.into()),
            Question::Content(path) => read_with(path, |text| {
                // A file's dependencies are in its own language, as a rule.
                let own = EXTENSIONS.iter().position(|ending| {
                    path.as_os_str()
                        .as_encoded_bytes()
                        .ends_with(ending.as_bytes())
                });
                let (guesses, mut work) = (guesses(text), self.lock());
                work.bytes += text.len();
                guesses.into_iter().for_each(|module| {
                    work.add_module(module, own.map_or(EXTENSIONS.len(), |own| own + 1))
                });
                self.staff(work);
                text.to_vec()
            }),
        }
    }

    fn answer(self: &Arc<Self>, question: Question) -> Answer {
        let is_running =
            |work: &mut Work| matches!(work.stages.get(&question), Some(Stage::Running));
        let mut work = self
            .done
            .wait_while(self.lock(), is_running)
            .unwrap_or_else(PoisonError::into_inner);
        let then = work
            .queue
            .iter()
            .find(|(queued, _)| *queued == question)
            .and_then(|(_, then)| then.clone());
        let stage = work.stages.insert(question.clone(), Stage::Given);
        drop(work);
        if let Some(Stage::Done(answer)) = stage {
            answer
        } else {
            self.find_out(&question, then)
        }
    }
}
