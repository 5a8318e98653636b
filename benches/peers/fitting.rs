//! The table of `load --fit` on seeded sets of names, beside a large plain load.

use std::path::Path;

use crate::Result;
use crate::searching::wait_for_files_to_age;
use crate::timing::{Turns, medians};
use crate::tools::Rmod;

const SETS: usize = 40;
const SMALLEST_SET: usize = 2;
const LARGEST_SET: usize = 7;

/// Prints the typical and the slowest time of sets that are drawn from `names`.
pub fn report(
    rmod: &Rmod,
    tree: &Path,
    names: &[String],
    large: &str,
    rounds: usize,
) -> Result<()> {
    let sets = seeded_sets(names);
    let mut subjects = vec![rmod.load(tree, large)];
    for set in &sets {
        let fit = rmod.command(tree, &["load", "--fit"]).arguments(set);
        subjects.push(fit.allowed_to_refuse());
    }
    wait_for_files_to_age();
    // The first search builds the index, and does not count.
    subjects[1].run()?;
    let times = medians(&subjects, Turns::even(rounds))?;

    let plain = times[0];
    let mut timed: Vec<_> = times[1..].iter().zip(&sets).collect();
    timed.sort_by(|one, other| one.0.total_cmp(other.0));
    println!("\n`load --fit` of {SETS} sets, beside a plain load of {large} ({plain:.1} ms)\n");
    println!("| Set | Names | Median | Ratio |");
    println!("|---|---|--:|--:|");
    for (label, (time, set)) in [("typical", timed[SETS / 2]), ("slowest", timed[SETS - 1])] {
        let ratio = time / plain;
        println!(
            "| {label} | {} | {time:.1} ms | {ratio:.1}× |",
            set.join(" ")
        );
    }
    Ok(())
}

fn seeded_sets(names: &[String]) -> Vec<Vec<&str>> {
    let mut random = fastrand::Rng::with_seed(1);
    let draw = |_| {
        let mut set: Vec<_> = names.iter().map(String::as_str).collect();
        random.shuffle(&mut set);
        set.truncate(random.usize(SMALLEST_SET..=LARGEST_SET));
        set
    };
    (0..SETS).map(draw).collect()
}
