//! The table for loading one module.

use std::path::Path;

use crate::measure::{Subject, medians};
use crate::site::Site;
use crate::{Arguments, Result};

const STATE_PREFIXES: [&str; 4] = ["__RMOD_", "_ModuleTable", "__LMOD_", "__MODULES_"];

pub fn report(arguments: &Arguments, site: &Site, home: &Path, module: &str) -> Result<()> {
    let rmod = Path::new(env!("CARGO_BIN_EXE_rmod"));
    let peers = [
        ("Lmod", &arguments.lmod, &site.lua),
        ("Modules", &arguments.environment_modules, &site.tcl),
    ];
    let peers = peers.map(|(label, peer, tree)| {
        Subject::new(label, true, peer, &["bash", "load", module], tree, home)
    });
    let own = site
        .for_rmod
        .iter()
        .map(|(label, tree)| Subject::new(label, false, rmod, &["load", module], tree, home));

    // A figure counts only if the tool loads the same modules as rmod. This also warms the page cache.
    let (mut subjects, mut states, mut expected) = (Vec::new(), Vec::new(), None);
    for subject in own.chain(peers) {
        let after = subject.environment_after()?;
        let value = |wanted: &str| {
            after
                .iter()
                .find(|(name, _)| name == wanted)
                .map(|(_, value)| value.clone())
        };
        let mut loaded: Vec<_> = value("LOADEDMODULES")
            .iter()
            .flat_map(|all| all.split(':'))
            .map(String::from)
            .collect();
        loaded.sort();
        if loaded.is_empty() || *expected.get_or_insert_with(|| loaded.clone()) != loaded {
            if !subject.is_peer {
                return Err(format!("{} does not load {module}", subject.label).into());
            }
            eprintln!(
                "{} is left out: it does not load the same modules for {module}",
                subject.label
            );
            continue;
        }
        let state = after
            .iter()
            .filter(|(name, _)| STATE_PREFIXES.iter().any(|prefix| name.starts_with(prefix)));
        states.push(
            state
                .map(|(name, value)| name.len() + value.len() + 2)
                .sum::<usize>(),
        );
        subjects.push(subject);
    }

    let times = medians(&subjects, arguments.rounds, 40)?;
    let peer_times = subjects
        .iter()
        .zip(&times)
        .filter(|(subject, _)| subject.is_peer)
        .map(|(_, time)| *time);
    let faster_peer = peer_times
        .min_by(f64::total_cmp)
        .ok_or("neither peer loads the module")?;
    println!(
        "\nload {module}: {} modules\n",
        expected.unwrap_or_default().len()
    );
    println!(
        "| Tool | Median | Against the faster peer | File-system calls | State | Peak memory |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for ((subject, time), state) in subjects.iter().zip(times).zip(states) {
        let (ratio, state) = (faster_peer / time, state as f64 / 1e3);
        let (calls, memory) = (subject.file_calls()?, subject.peak_megabytes()?);
        println!(
            "| {} | {time:.2} ms | {ratio:.1}× | {calls} | {state:.1} kB | {memory:.1} MB |",
            subject.label
        );
    }
    Ok(())
}
