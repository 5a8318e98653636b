//! How much work a Lua file may do. One instruction can spend any time in the library, so time counts too.

use std::cell::Cell;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use mlua::{Function, Lua, LuaOptions, LuaString, StdLib, Table};
use rustix::time::{ClockId, clock_gettime};

use crate::lang::error::Limit;

/// The bytes that one interpreter may hold.
pub const MEMORY_LIMIT: usize = 256 << 20;
/// How often Lua stops to have its budget checked.
pub const INSTRUCTIONS_PER_CHECK: u32 = 2000;
const INSTRUCTION_LIMIT: u64 = 200_000_000;
const TIME_LIMIT: Duration = Duration::from_secs(5);
/// A pattern with fewer ways to match ends within the time limit.
const WAYS_WITHOUT_TRIAL: f64 = 3e8;
/// A trial costs a thread, so a file that walks a long text gets only its first few.
const TRIALS_PER_FILE: u32 = 16;

/// What one file has spent, leaving out the files that it loads.
#[derive(Clone, Copy, Default)]
pub struct Spent {
    instructions: u64,
    time: Duration,
    /// The start of the time that has not been added to `time` yet.
    since: Option<Instant>,
    trials: u32,
    is_overtime: bool,
    is_refused: bool,
}

impl Spent {
    /// The limit that the file has gone over, if any.
    pub fn excess(&self) -> Option<Limit> {
        if self.instructions > INSTRUCTION_LIMIT {
            return Some(Limit::Instructions(INSTRUCTION_LIMIT));
        }
        self.is_overtime.then_some(Limit::Time(TIME_LIMIT))
    }

    fn stop_clock(&mut self) {
        if let Some(since) = self.since.take() {
            self.time += since.elapsed();
        }
        // Time also passes on a stalled disk and in a suspended job, so the processor must agree.
        if self.time >= TIME_LIMIT && thread_processor_time() >= TIME_LIMIT {
            self.is_overtime = true;
        }
    }

    fn start_clock(&mut self) {
        self.since = Some(Instant::now());
    }
}

fn thread_processor_time() -> Duration {
    Duration::from_secs(clock_gettime(ClockId::ThreadCPUTime).tv_sec as u64)
}

/// The account of the innermost file that is running.
#[derive(Default)]
pub struct Budget(Cell<Spent>);

impl Budget {
    fn change(&self, change: impl FnOnce(&mut Spent)) {
        let mut spent = self.0.get();
        change(&mut spent);
        self.0.set(spent);
    }

    /// Switches to another file's account, and gives the present one.
    pub fn replace(&self, spent: Spent) -> Spent {
        self.0.replace(spent)
    }

    /// Counts another [`INSTRUCTIONS_PER_CHECK`] instructions, and the time that they took.
    pub fn count_instructions(&self) {
        self.change(|spent| {
            spent.instructions += u64::from(INSTRUCTIONS_PER_CHECK);
            spent.stop_clock();
            spent.start_clock();
        });
    }

    /// Does work for the file, such as loading a dependency, whose time does not count.
    pub fn uncounted<T>(&self, work: impl FnOnce() -> T) -> T {
        self.change(Spent::stop_clock);
        let result = work();
        self.change(Spent::start_clock);
        result
    }

    /// Ends the file because rmod has refused one of its calls.
    pub fn refuse(&self) {
        self.change(|spent| spent.is_refused = true);
    }

    /// Whether the file must end, so that no `pcall` may let it go on.
    pub fn is_over(&self) -> bool {
        let spent = self.0.get();
        spent.is_refused || spent.excess().is_some()
    }

    /// Whether a pattern may be matched. `start` is where one match is looked for; `None` looks for all.
    ///
    /// Nothing interrupts Lua's matcher. So a pattern that could backtrack for hours is first tried
    /// on a thread that can be left behind.
    pub fn admits(&self, text: &LuaString, pattern: &LuaString, start: Option<i64>) -> bool {
        let text = text.as_bytes();
        let pattern = pattern.as_bytes();
        let is_quick = ways_to_match(text.len(), &pattern) < WAYS_WITHOUT_TRIAL;
        if is_quick || self.0.get().trials == TRIALS_PER_FILE {
            return true;
        }
        let ends = ends_in_time(text.to_vec(), pattern.to_vec(), start);
        self.change(|spent| {
            spent.trials += 1;
            spent.is_overtime |= !ends;
        });
        !self.is_over()
    }
}

/// An upper bound: the ways to share a text among the start and the pattern's repeated items,
/// doubled for each optional item.
fn ways_to_match(length: usize, pattern: &[u8]) -> f64 {
    let count = |signs: &[u8]| pattern.iter().filter(|byte| signs.contains(byte)).count();
    let repeats = count(b"*+-") + usize::from(!pattern.starts_with(b"^"));
    let mut ways = 2f64.powi(count(b"?") as i32);
    for item in 1..=repeats {
        ways *= (length + item) as f64 / item as f64;
    }
    ways
}

/// Whatever else is wrong with the pattern, the real call will say.
fn ends_in_time(text: Vec<u8>, pattern: Vec<u8>, start: Option<i64>) -> bool {
    let (sender, receiver) = channel();
    let trial = move || sender.send(match_alone(text, pattern, start).is_ok());
    if thread::Builder::new().spawn(trial).is_err() {
        return true;
    }
    receiver.recv_timeout(TIME_LIMIT) != Err(RecvTimeoutError::Timeout)
}

fn match_alone(text: Vec<u8>, pattern: Vec<u8>, start: Option<i64>) -> mlua::Result<()> {
    let lua = Lua::new_with(StdLib::STRING, LuaOptions::default())?;
    let string: Table = lua.globals().get("string")?;
    let text = lua.create_string(text)?;
    let pattern = lua.create_string(pattern)?;
    match start {
        Some(start) => string.get::<Function>("find")?.call((text, pattern, start)),
        None => string.get::<Function>("gsub")?.call((text, pattern, "")),
    }
}
