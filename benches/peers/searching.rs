//! The table for searching, beside Lmod with its cache built.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::Result;
use crate::subject::Subject;
use crate::timing::{Turns, medians_of};
use crate::tools::{Rmod, Tools};

/// The index trusts the times of files only when they are a few seconds old.
pub fn wait_for_files_to_age() {
    std::thread::sleep(Duration::from_secs(4));
}

/// A command that removes rmod's index and builds it again.
pub fn first_index(rmod: &Rmod, tree: &Path) -> Subject {
    let script = r#"rm -rf "$HOME/.cache/rmod"; exec "$0" index build"#;
    Subject::new("/bin/sh", tree, &rmod.home)
        .arguments(&["-c", script])
        .argument(&rmod.program)
        .labelled("the first index")
}

/// The arguments of each search, which rmod and Lmod both take.
fn searches(word: &str) -> [[&str; 2]; 2] {
    [["spider", word], ["-t", "avail"]]
}

fn search(rmod: &Rmod, tree: &Path, arguments: &[&str]) -> Subject {
    let label = format!("`{}`", arguments.join(" "));
    rmod.command(tree, arguments).labelled(label)
}

/// Completing a module's name from nothing, and from the first letter of the word.
fn completions(rmod: &Rmod, tree: &Path, word: &str) -> [Subject; 2] {
    let first_letter: String = word.chars().take(1).collect();
    ["", &first_letter].map(|typed| {
        let complete = rmod.command(tree, &["__complete", "--", "module", "load", typed]);
        complete.labelled(format!("completing `load {typed}`"))
    })
}

/// All of rmod's commands that read the index.
pub fn subjects(rmod: &Rmod, tree: &Path, word: &str) -> Vec<Subject> {
    let mut subjects = Vec::new();
    for arguments in searches(word) {
        subjects.push(search(rmod, tree, &arguments));
    }
    subjects.extend(completions(rmod, tree, word));
    subjects
}

/// Prints the table.
pub fn report(tools: &Tools, tree: &Path, word: &str, rounds: usize) -> Result<()> {
    let rmod = &tools.rmod;
    let lmod = CachedLmod::new(&tools.lmod, tree, rmod.home.join("lmod"))?;
    wait_for_files_to_age();

    println!("\nSearching {}\n", tree.display());
    println!(
        "| Work | rmod | Lmod | Ratio | File-system calls, rmod | and Lmod | Peak memory, rmod | and Lmod |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let builds = [first_index(rmod, tree), lmod.build_cache()];
    print_pair(&builds, Turns::even(rounds.min(3)))?;
    if !lmod.cache.join("spiderT.lua").exists() {
        return Err("Lmod built no cache".into());
    }

    let own_runs = 20;
    let turns = Turns { rounds, own_runs };
    for arguments in searches(word) {
        let pair = [search(rmod, tree, &arguments), lmod.command(&arguments)];
        print_pair(&pair, turns)?;
    }
    for completion in completions(rmod, tree, word) {
        let [time] = medians_of(std::array::from_ref(&completion), turns)?;
        let calls = completion.file_calls()?;
        let memory = completion.peak_megabytes()?;
        let work = &completion.label;
        println!("| {work} | {time:.1} ms | | | {calls} | | {memory:.1} MB | |");
    }
    Ok(())
}

/// Prints the row for rmod and Lmod doing the same work.
fn print_pair(pair: &[Subject; 2], turns: Turns) -> Result<()> {
    let [own, peer] = pair;
    let [own_time, peer_time] = medians_of(pair, turns)?;
    let ratio = peer_time / own_time;
    let times = format!("{own_time:.1} ms | {peer_time:.0} ms | {ratio:.1}×");
    let calls = format!("{} | {}", own.file_calls()?, peer.file_calls()?);
    let memory = format!(
        "{:.1} MB | {:.1} MB",
        own.peak_megabytes()?,
        peer.peak_megabytes()?
    );
    println!("| {} | {times} | {calls} | {memory} |", own.label);
    Ok(())
}

/// Lmod, with a home whose settings name a cache for one tree.
pub struct CachedLmod<'a> {
    program: &'a Path,
    tree: &'a Path,
    pub home: PathBuf,
    cache: PathBuf,
}

impl<'a> CachedLmod<'a> {
    pub fn new(program: &'a Path, tree: &'a Path, home: PathBuf) -> Result<Self> {
        let cache = home.join("cache");
        std::fs::create_dir_all(&cache)?;
        let stamp = cache.join("stamp");
        let settings =
            format!("scDescriptT = {{ {{ dir = {cache:?}, timestamp = {stamp:?} }} }}\n");
        std::fs::write(home.join(".lmodrc.lua"), settings)?;
        Ok(CachedLmod {
            program,
            tree,
            home,
            cache,
        })
    }

    fn command(&self, arguments: &[&str]) -> Subject {
        let lmod = Subject::new(self.program, self.tree, &self.home).of_peer("Lmod");
        lmod.argument("bash").arguments(arguments)
    }

    pub fn build_cache(&self) -> Subject {
        let libexec = self.program.with_file_name("");
        let update = libexec.join("update_lmod_system_cache_files");
        Subject::new(update, self.tree, &self.home)
            .of_peer("Lmod")
            .argument("-d")
            .argument(&self.cache)
            .argument("-t")
            .argument(self.cache.join("stamp"))
            .argument(self.tree)
            .variable("LMOD_CMD", self.program)
            .variable("LMOD_DIR", libexec)
    }
}
