//! Median times. The subjects take turns, so that a busy moment weighs on all of them alike.

use std::time::{Duration, Instant};

use crate::Result;
use crate::subject::{Kind, Subject};

/// However slow a pair is, each of the two runs this often.
const LEAST_RUNS: usize = 6;

/// How often each subject runs.
#[derive(Clone, Copy)]
pub struct Turns {
    pub rounds: usize,
    /// The runs of rmod in each round. A peer runs once.
    pub own_runs: usize,
}

impl Turns {
    /// Every subject runs once in each round.
    pub fn even(rounds: usize) -> Self {
        Turns {
            rounds,
            own_runs: 1,
        }
    }
}

/// The median time of each subject, in milliseconds.
pub fn medians(subjects: &[Subject], turns: Turns) -> Result<Vec<f64>> {
    let mut times = vec![Vec::new(); subjects.len()];
    for _ in 0..turns.rounds.max(1) {
        for (subject, times) in subjects.iter().zip(&mut times) {
            let runs = match subject.kind {
                Kind::Own => turns.own_runs,
                Kind::Peer => 1,
            };
            for _ in 0..runs {
                times.push(subject.milliseconds()?);
            }
        }
    }
    Ok(times.into_iter().map(median).collect())
}

/// [`medians`] for a fixed number of subjects, so that the caller can name each time.
pub fn medians_of<const N: usize>(subjects: &[Subject; N], turns: Turns) -> Result<[f64; N]> {
    let times = medians(subjects, turns)?;
    Ok(std::array::from_fn(|index| times[index]))
}

/// The result of [`compare`].
pub struct Comparison {
    /// In milliseconds.
    pub medians: [f64; 2],
    /// How often each of the two ran.
    pub runs: usize,
}

/// Times two subjects run by run, for about the given time.
pub fn compare(pair: [&Subject; 2], duration: Duration) -> Result<Comparison> {
    // A first run fills the caches, and does not count.
    for subject in pair {
        subject.run()?;
    }
    let start = Instant::now();
    let mut times = [Vec::new(), Vec::new()];
    while times[0].len() < LEAST_RUNS || start.elapsed() < duration {
        // Each run follows one of the other subject, so neither finds the processor's caches warmer.
        for (subject, times) in pair.iter().zip(&mut times) {
            times.push(subject.milliseconds()?);
        }
    }
    Ok(Comparison {
        runs: times[0].len(),
        medians: times.map(median),
    })
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
