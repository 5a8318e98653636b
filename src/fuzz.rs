//! Seeded mutations of samples, for the tests of each parser. FUZZ_SECONDS makes each such test go on for that long.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use bstr::ByteSlice;

#[rustfmt::skip]
const PIECES: [&str; 44] = [
    " ", "  ", "\n", "\n  ", "\t", "\r\n", ":", ": ", "- ", "-", "#", " #", "\"", "'", "\\", "[", "]", "{", "}", ",", "|", "|-", "/", "@", ".",
    "$", "${", "(", ")", ";", "&&", "`", "0", "99999999999999999999", "é", "\u{feff}", "\u{85}", "\0", "~", "*", "=", "<<", "?", "..",
];

fn mutate(random: &mut fastrand::Rng, samples: &[&[u8]]) -> Vec<u8> {
    let mut input = samples[random.usize(..samples.len())].to_vec();
    for _ in 0..1 << random.u32(..3) {
        let at = random.usize(..=input.len());
        let span = at..input.len().min(at + random.usize(..12));
        let other = samples[random.usize(..samples.len())];
        let from = random.usize(..=other.len());
        match random.u8(..8) {
            0 => drop(input.drain(span)),
            1 => input.truncate(at),
            2 => drop(input.splice(span, other[from..].iter().take(random.usize(..40)).copied())),
            3 => drop(input.splice(at..at, input[span].repeat(random.usize(1..20)))),
            4 => input
                .get_mut(at)
                .into_iter()
                .for_each(|byte| *byte = random.u8(..)),
            _ => drop(input.splice(at..at, PIECES[random.usize(..PIECES.len())].bytes())),
        }
    }
    input
}

/// `check` must not panic. It says whether the parser accepted the input, and both outcomes must occur.
#[allow(clippy::disallowed_methods, clippy::print_stderr)]
pub fn run(samples: &[&[u8]], rounds: usize, mut check: impl FnMut(&[u8]) -> bool) {
    let seconds = std::env::var("FUZZ_SECONDS")
        .map_or(0, |text| text.parse().expect("FUZZ_SECONDS is a number"));
    let (mut random, end, mut counts) = (
        fastrand::Rng::with_seed(seconds),
        Instant::now() + Duration::from_secs(seconds),
        [0; 2],
    );
    while counts[0] + counts[1] < rounds || Instant::now() < end {
        let input = mutate(&mut random, samples);
        let outcome = catch_unwind(AssertUnwindSafe(|| check(&input)));
        counts[usize::from(
            outcome.unwrap_or_else(|_| panic!("on the input {:?}", input.as_bstr())),
        )] += 1;
    }
    eprintln!(
        "{}: refused and accepted: {counts:?}",
        std::thread::current().name().unwrap_or_default()
    );
    assert!(!counts.contains(&0));
}
