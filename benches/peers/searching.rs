//! The table for searching, beside Lmod with its cache built.

use std::path::Path;

use crate::measure::{Subject, medians};
use crate::site::Site;
use crate::{Arguments, Result};

/// The index trusts a file's times only once they are this old.
pub const SETTLING: std::time::Duration = std::time::Duration::from_secs(4);

pub fn report(arguments: &Arguments, site: &Site, scratch: &Path, word: &str) -> Result<()> {
    let rmod = Path::new(env!("CARGO_BIN_EXE_rmod"));
    let (home, tree) = (&scratch.join("searching"), &site.lua);
    let cache = home.join("lmod-cache");
    std::fs::create_dir_all(&cache)?;
    let settings = format!(
        "scDescriptT = {{ {{ dir = {cache:?}, timestamp = {:?} }} }}\n",
        cache.join("stamp")
    );
    std::fs::write(home.join(".lmodrc.lua"), settings)?;
    std::thread::sleep(SETTLING);

    let ours = |words: &[&str]| Subject::new("rmod", false, rmod, words, tree, home);
    let lmods = |words: &[&str]| {
        Subject::new(
            "Lmod",
            true,
            &arguments.lmod,
            &[&["bash"], words].concat(),
            tree,
            home,
        )
    };
    let (cache, stamp) = (cache.to_string_lossy(), cache.join("stamp"));
    let update = arguments
        .lmod
        .with_file_name("update_lmod_system_cache_files");
    let build = [
        "-d",
        &cache,
        "-t",
        &stamp.to_string_lossy(),
        &tree.to_string_lossy(),
    ]
    .map(String::from);
    let mut lmod_build = Subject::new(
        "Lmod",
        true,
        &update,
        &build.each_ref().map(String::as_str),
        tree,
        home,
    );
    lmod_build
        .env
        .push(("LMOD_CMD".into(), arguments.lmod.clone().into()));
    lmod_build
        .env
        .push(("LMOD_DIR".into(), arguments.lmod.with_file_name("").into()));
    // So that each run finds no index.
    let first = [
        "-c",
        "rm -rf \"$HOME/.cache/rmod\"; exec \"$0\" index build",
        &rmod.to_string_lossy(),
    ]
    .map(String::from);
    let own_build = Subject::new(
        "rmod",
        false,
        Path::new("/bin/sh"),
        &first.each_ref().map(String::as_str),
        tree,
        home,
    );

    println!("\nSearching {}\n", tree.display());
    println!(
        "| Work | rmod | Lmod | Ratio | File-system calls, rmod | and Lmod | Peak memory, rmod | and Lmod |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    row(
        "the first index",
        [own_build, lmod_build],
        arguments.rounds.min(3),
        1,
    )?;
    if !Path::new(&*cache).join("spiderT.lua").exists() {
        return Err("Lmod built no cache".into());
    }
    for words in [["spider", word], ["-t", "avail"]] {
        row(
            &format!("`{}`", words.join(" ")),
            [ours(&words), lmods(&words)],
            arguments.rounds,
            20,
        )?;
    }
    for prefix in ["", &word[..word.len().min(1)]] {
        let completion = [ours(&["__complete", "--", "module", "load", prefix])];
        let (time, calls) = (
            medians(&completion, arguments.rounds, 20)?[0],
            completion[0].file_calls()?,
        );
        println!(
            "| completing `load {prefix}` | {time:.1} ms | | | {calls} | | {:.1} MB | |",
            completion[0].peak_megabytes()?
        );
    }
    Ok(())
}

fn row(work: &str, pair: [Subject; 2], rounds: usize, own_runs: usize) -> Result<()> {
    let (times, [own, peer]) = (medians(&pair, rounds, own_runs)?, &pair);
    let calls = format!("{} | {}", own.file_calls()?, peer.file_calls()?);
    let memory = format!(
        "{:.1} MB | {:.1} MB",
        own.peak_megabytes()?,
        peer.peak_megabytes()?
    );
    println!(
        "| {work} | {:.1} ms | {:.0} ms | {:.1}× | {calls} | {memory} |",
        times[0],
        times[1],
        times[1] / times[0]
    );
    Ok(())
}
