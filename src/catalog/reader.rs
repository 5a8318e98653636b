//! Reads the files of trees, and decides when reading ahead is worthwhile and safe.

use std::cell::{Cell, OnceCell};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::Tree;
use super::read_ahead::ReadAhead;
use crate::config::Settings;
use crate::modulefile::read_source;

/// A local disk answers in a hundredth of this, once its cache is warm.
const SLOW: Duration = Duration::from_micros(150);
const SLOW_CALLS_IN_A_ROW: u8 = 2;

/// Reads files one at a time, until the file system proves to be slow.
pub(super) struct Reader {
    /// The `read_ahead` setting. If it is not given, the speed of the file system decides.
    setting: Option<bool>,
    /// Set once a script has been seen to write a file or run a program. What was read ahead may
    /// be out of date from then on, and so is not used.
    may_have_written: Rc<Cell<bool>>,
    /// How many of the latest calls were slow.
    slow_calls: Cell<u8>,
    read_ahead: OnceCell<ReadAhead>,
}

impl Reader {
    /// A reader that has started no threads.
    pub fn new(settings: &Settings, may_have_written: Rc<Cell<bool>>) -> Self {
        Reader {
            setting: settings.read_ahead,
            may_have_written,
            slow_calls: Cell::new(0),
            read_ahead: OnceCell::new(),
        }
    }

    /// The text of a modulefile, or of a file of rules.
    pub fn read(&self, path: &Path) -> io::Result<Rc<[u8]>> {
        match self.trusted_read_ahead() {
            Some(read_ahead) => read_ahead.read(path).map(Rc::from),
            None => self.timed(|| read_source(path)),
        }
    }

    /// Whether a path leads to a directory.
    pub fn is_directory(&self, path: &Path) -> bool {
        match self.trusted_read_ahead() {
            Some(read_ahead) => read_ahead.is_directory(path),
            None => self.timed(|| path.is_dir()),
        }
    }

    /// Says that a module is about to be looked for in these trees.
    pub fn expect(&self, module: &str, trees: &[Rc<Tree>]) {
        let is_slow = self.slow_calls.get() >= SLOW_CALLS_IN_A_ROW;
        if !self.setting.unwrap_or(is_slow) || self.may_have_written.get() {
            return;
        }
        let roots = trees.iter().map(|tree| tree.root.clone()).collect();
        let read_ahead = self.read_ahead.get_or_init(ReadAhead::default);
        read_ahead.expect(module, roots);
    }

    fn trusted_read_ahead(&self) -> Option<&ReadAhead> {
        if self.may_have_written.get() {
            return None;
        }
        self.read_ahead.get()
    }

    fn timed<T>(&self, call: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let answer = call();
        if start.elapsed() > SLOW {
            self.slow_calls.set(self.slow_calls.get().saturating_add(1));
        } else {
            self.slow_calls.set(0);
        }
        answer
    }
}

/// Whether an error only means that there is nothing at the path.
pub(super) fn is_absent(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
    )
}
