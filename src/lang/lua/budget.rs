//! How much work a Lua file may do. One instruction can call into the library for any length of time, so time counts too.

use std::cell::Cell;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use mlua::{Function, Lua, LuaOptions, LuaString, StdLib, Table};
use rustix::time::{ClockId, clock_gettime};

use crate::diagnostic::Diagnostic;

const INSTRUCTION_LIMIT: u64 = 200_000_000;
pub const INSTRUCTIONS_PER_CHECK: u32 = 2000;
const TIME_LIMIT: Duration = Duration::from_secs(5);
/// A pattern with fewer ways to match ends within the limit.
const WAYS_WITHOUT_TRIAL: f64 = 3e8;
/// A trial costs a thread, so a file that walks a long text gets only its first few.
const TRIALS_PER_FILE: u32 = 16;

/// What one file has spent, leaving out the files that it loads.
#[derive(Clone, Copy, Default)]
pub struct Spent {
    instructions: u64,
    time: Duration,
    /// From when time is still to be counted.
    since: Option<Instant>,
    trials: u32,
    is_overtime: bool,
    is_refused: bool,
}

/// That of the innermost file.
#[derive(Default)]
pub struct Budget(Cell<Spent>);

impl Budget {
    fn change(&self, change: impl FnOnce(&mut Spent)) {
        let mut spent = self.0.get();
        change(&mut spent);
        self.0.set(spent);
    }

    pub fn replace(&self, spent: Spent) -> Spent {
        self.0.replace(spent)
    }

    /// For every `INSTRUCTIONS_PER_CHECK` instructions.
    pub fn count(&self) {
        self.change(|spent| spent.instructions += u64::from(INSTRUCTIONS_PER_CHECK));
        self.free(|| ());
    }

    /// Work that rmod does for the file, whose time does not count.
    pub fn free<T>(&self, work: impl FnOnce() -> T) -> T {
        // Time also passes on a stalled disk and in a suspended job, so the processor must have been busy too.
        let was_busy =
            || clock_gettime(ClockId::ThreadCPUTime).tv_sec >= TIME_LIMIT.as_secs() as i64;
        self.change(|spent| {
            spent.time += spent.since.map_or(Duration::ZERO, |since| since.elapsed());
            spent.is_overtime |= spent.time >= TIME_LIMIT && was_busy();
        });
        let result = work();
        self.change(|spent| spent.since = Some(Instant::now()));
        result
    }

    pub fn refuse(&self) {
        self.change(|spent| spent.is_refused = true);
    }

    /// If so, no `pcall` may let the file go on.
    pub fn is_over(&self) -> bool {
        self.0.get().is_refused || self.0.get().excess().is_some()
    }

    /// Nothing interrupts Lua's matcher. So a pattern that could backtrack for hours is first tried on a thread
    /// that can be left behind. `start` is where one match is looked for; `None` looks for all.
    pub fn admits(&self, text: &LuaString, pattern: &LuaString, start: Option<i64>) -> bool {
        let (text, pattern) = (text.as_bytes(), pattern.as_bytes());
        if self.0.get().trials == TRIALS_PER_FILE || ways(text.len(), &pattern) < WAYS_WITHOUT_TRIAL
        {
            return true;
        }
        self.change(|spent| spent.trials += 1);
        let (text, pattern, (ended, end)) = (text.to_vec(), pattern.to_vec(), channel());
        let trial = move || -> mlua::Result<()> {
            let lua = Lua::new_with(StdLib::STRING, LuaOptions::default())?;
            let string: Table = lua.globals().get("string")?;
            let (text, pattern) = (lua.create_string(text)?, lua.create_string(pattern)?);
            match start {
                Some(start) => string.get::<Function>("find")?.call((text, pattern, start)),
                None => string.get::<Function>("gsub")?.call((text, pattern, "")),
            }
        };
        // Whatever else is wrong with the pattern, the real call will say.
        let _ = std::thread::Builder::new().spawn(move || ended.send(trial().is_ok()));
        if end.recv_timeout(TIME_LIMIT) == Err(RecvTimeoutError::Timeout) {
            self.change(|spent| spent.is_overtime = true);
        }
        !self.is_over()
    }
}

impl Spent {
    pub fn excess(&self) -> Option<Diagnostic> {
        let limit = match self {
            _ if self.instructions > INSTRUCTION_LIMIT => {
                format!("{INSTRUCTION_LIMIT} instructions")
            }
            _ if self.is_overtime => format!("{} s", TIME_LIMIT.as_secs()),
            _ => return None,
        };
        Some(Diagnostic::fault(format!(
            "stopped after {limit}: is this an endless loop?"
        )))
    }
}

/// At most: the ways to share a text among the start and the pattern's repeated items, doubled for each optional item.
fn ways(length: usize, pattern: &[u8]) -> f64 {
    let count = |signs: &[u8]| pattern.iter().filter(|byte| signs.contains(byte)).count();
    let repeats = count(b"*+-") + usize::from(!pattern.starts_with(b"^"));
    (1..=repeats).fold(2f64.powi(count(b"?") as i32), |ways, item| {
        ways * (length + item) as f64 / item as f64
    })
}
