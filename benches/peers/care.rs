//! The table for the commands that look after a whole site.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use crate::Result;
use crate::arguments::Arguments;
use crate::searching::wait_for_files_to_age;
use crate::site::Site;
use crate::subject::Subject;
use crate::timing::{Turns, medians_of};
use crate::tools::Rmod;

const RECORDS: usize = 1_000_000;
const MODULES: usize = 20_000;
const USERS: usize = 5_000;
/// Each of the slow commands takes seconds.
const MOST_ROUNDS: usize = 2;

/// Prints the table, for the site's Lua tree.
pub fn report(arguments: &Arguments, scratch: &Path) -> Result<()> {
    let directory = arguments.site.as_ref().ok_or("--care needs --site")?;
    let tree = &Site::at(&directory.canonicalize()?).lua;
    let rmod = Rmod::install(&arguments.rmod, scratch.join("home"))?;
    let copy = scratch.join("copy");
    let mut cp = Command::new("cp");
    if !cp.arg("-a").arg(tree).arg(&copy).status()?.success() {
        return Err(format!("cannot copy {}", tree.display()).into());
    }
    let log = scratch.join("usage.log");
    write_records(&log)?;
    wait_for_files_to_age();

    let command = |words: &[&str]| rmod.command(tree, words);
    let diff = command(&["site", "diff"]).argument(tree).argument(&copy);
    // The first run has no index of either side, as in a site's CI.
    let first_diff_time = diff.milliseconds()?;
    let pages = scratch.join("catalogue");
    let slow = [
        command(&["lint"]).allowed_to_refuse(),
        diff,
        command(&["site", "catalogue", "--output"]).argument(pages),
    ];
    let rounds = arguments.rounds.min(MOST_ROUNDS);
    let [lint, diff, catalogue] = medians_of(&slow, Turns::even(rounds))?;

    let module = arguments.modules.last().map_or("zlib", String::as_str);
    let word = arguments.search.as_deref().unwrap_or(module);
    let quick = [
        command(&["spider"]),
        command(&["spider", word]),
        command(&["tree", "--reverse", module]),
    ];
    let [spider, search, reverse] = medians_of(&quick, Turns::even(5))?;

    println!("\nLooking after {}\n", tree.display());
    println!("| Work | Time | Beside |");
    println!("|---|--:|---|");
    let row = |work: &str, time: f64, other: &str, other_time: f64| {
        let ratio = time / other_time;
        println!("| {work} | {time:.0} ms | {ratio:.1}× `{other}` |");
    };
    println!("| `lint` | {lint:.0} ms | |");
    row("`site diff`, with no index", first_diff_time, "lint", lint);
    row("`site diff`", diff, "lint", lint);
    row("`site catalogue`", catalogue, "lint", lint);
    println!("| `spider` | {spider:.0} ms | |");
    println!("| `spider {word}` | {search:.0} ms | |");
    let work = format!("`tree --reverse {module}`");
    row(&work, reverse, "spider", spider);
    print_usage(&command(&["site", "usage"]).argument(&log))
}

fn print_usage(usage: &Subject) -> Result<()> {
    let time = usage.milliseconds()?;
    let memory = usage.peak_megabytes()?;
    println!("| `site usage`, {RECORDS} records | {time:.0} ms | {memory:.0} MB at most |");
    Ok(())
}

/// Modules and users are drawn evenly, so nearly every record is a new pair. That is the worst case.
fn write_records(path: &Path) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut log = BufWriter::new(File::create(path)?);
    for _ in 0..RECORDS {
        let (module, user) = (random.usize(..MODULES), random.usize(..USERS));
        let (asked, day) = (random.bool(), random.u8(1..=28));
        writeln!(
            log,
            r#"{{"asked":{asked},"file":"/apps/modules/m{module}/1.0.lua","host":"node7","job":null,"module":"m{module}/1.0","time":"2030-01-{day:02}T09:00:00Z","user":"u{user}"}}"#
        )?;
    }
    Ok(log.flush()?)
}
