//! Runs a property on seeded random cases, and shrinks a case that fails.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};

/// Each attempt to shrink a case starts real shells, so shrinking gets a minute at most.
const SHRINKING_MILLISECONDS: u32 = 60_000;
const SHRINKING_ATTEMPTS: u32 = 1000;

/// The number of cases that an environment variable asks for, or else the default.
pub fn cases(variable: &str, default: u32) -> u32 {
    match std::env::var(variable) {
        Ok(text) => text.parse().expect("a number of cases"),
        Err(_) => default,
    }
}

/// Checks a property on a number of cases. The same seed always gives the same cases.
#[track_caller]
pub fn check<S: Strategy>(
    seed: u64,
    cases: u32,
    strategy: S,
    property: impl Fn(S::Value) -> TestCaseResult,
) {
    let mut runner = TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        max_shrink_time: SHRINKING_MILLISECONDS,
        max_shrink_iters: SHRINKING_ATTEMPTS,
        failure_persistence: None,
        ..Config::default()
    });
    if let Err(failure) = runner.run(&strategy, property) {
        panic!("{failure}");
    }
}
