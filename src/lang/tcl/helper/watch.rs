//! The limits on the time and memory that one Tcl file may use.
//!
//! They are checked from outside, since resource limits would also bind the programs that a file runs.

use std::time::{Duration, Instant};

use rustix::event::Timespec;
use rustix::param::{clock_ticks_per_second, page_size};

use crate::lang::error::Limit;
use crate::lang::script::WAIT_LIMIT;

const PROCESSOR_LIMIT: Duration = Duration::from_secs(5);
/// How many bytes a file may take.
pub const MEMORY_LIMIT: u64 = 512 << 20;
const INTERVAL: Duration = Duration::from_millis(50);
/// How long to wait for a message before the limits are checked again.
pub const TICK: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: INTERVAL.subsec_nanos() as _,
};

/// What one file has spent, leaving out the files that it loads.
pub struct Watch {
    started: Instant,
    last_check: Instant,
    /// The process's whole processor time at the last check.
    last_processor_time: Option<Duration>,
    processor_time: Duration,
}

impl Watch {
    /// Starts counting for a new file.
    pub fn start() -> Self {
        let now = Instant::now();
        Watch {
            started: now,
            last_check: now,
            last_processor_time: None,
            processor_time: Duration::ZERO,
        }
    }

    /// Does work whose time is not the file's own, such as loading a dependency.
    pub fn pausing<T>(&mut self, other_work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = other_work();
        let pause = start.elapsed();
        self.started += pause;
        self.last_check += pause;
        if let Some(time) = &mut self.last_processor_time {
            *time += pause;
        }
        result
    }

    /// Fails if the file has gone over a limit. A file that ends quickly is never measured.
    pub fn check(&mut self, process: u32) -> Result<(), Limit> {
        if self.last_check.elapsed() < INTERVAL {
            return Ok(());
        }
        self.last_check = Instant::now();
        let usage = Usage::of(process).unwrap_or_default();
        if let Some(earlier) = self.last_processor_time.replace(usage.processor_time) {
            self.processor_time += usage.processor_time.saturating_sub(earlier);
        }
        if self.processor_time > PROCESSOR_LIMIT {
            return Err(Limit::ProcessorTime(PROCESSOR_LIMIT));
        }
        if usage.resident_bytes > MEMORY_LIMIT {
            return Err(Limit::Memory(MEMORY_LIMIT));
        }
        if self.started.elapsed() > WAIT_LIMIT {
            return Err(Limit::Waiting(WAIT_LIMIT));
        }
        Ok(())
    }
}

#[derive(Default)]
struct Usage {
    processor_time: Duration,
    resident_bytes: u64,
}

impl Usage {
    fn of(process: u32) -> Option<Self> {
        // The fields of proc_pid_stat(5), counted from the one after the program's name.
        const USER_TICKS: usize = 11;
        const SYSTEM_TICKS: usize = 12;
        const RESIDENT_PAGES: usize = 21;

        let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
        let (_, after_name) = stat.rsplit_once(") ")?;
        let field = |index| after_name.split(' ').nth(index)?.parse::<u64>().ok();
        let ticks = field(USER_TICKS)? + field(SYSTEM_TICKS)?;
        Some(Usage {
            processor_time: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            resident_bytes: field(RESIDENT_PAGES)? * page_size() as u64,
        })
    }
}
