//! The peers' times for work on very many modules. They take minutes, so each command runs once.

use std::path::Path;
use std::time::Instant;

use crate::Result;
use crate::compilers::{self, MODULES};
use crate::seeded::Language;
use crate::site::{LargeLoad, Site};
use crate::subject::{Subject, Variables};
use crate::tools::Tools;

/// A peer is stopped after this many seconds.
const LIMIT: u64 = 100;

/// [`Tools::lmod`] or [`Tools::modules`].
type Peer = fn(&Tools, &Path) -> Subject;

/// Prints the table for a large load, and for one more module on top of it.
pub fn report_one_more(tools: &Tools, site: &Site, large: &LargeLoad) -> Result<()> {
    print_heading();
    for (peer, tree) in [
        (Tools::lmod as Peer, &site.lua),
        (Tools::modules, &site.tcl),
    ] {
        let load = |module: &str| peer(tools, tree).arguments(&["bash", "load", module]);
        if let Some(shell) = row(&large.module, load(&large.module))? {
            row("one more", load(&large.extra).in_shell(&shell))?;
        }
    }
    Ok(())
}

/// Prints the table for a load, a swap and an unload in a large hierarchy.
pub fn report_hierarchy(tools: &Tools, scratch: &Path) -> Result<()> {
    print_heading();
    let names = compilers::names();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    for (peer, language) in [
        (Tools::lmod as Peer, Language::Lua),
        (Tools::modules, Language::Tcl),
    ] {
        let core = compilers::write(scratch, language)?;
        let command = |words: &[&str]| peer(tools, &core).argument("bash").arguments(words);
        let load = command(&["load", "gcc/1"]).arguments(&names);
        if let Some(shell) = row(&format!("loading {MODULES} modules"), load)? {
            let swap = command(&["swap", "gcc/1", "gcc/2"]);
            row("a swap over them", swap.in_shell(&shell))?;
            let unload = command(&["unload"]).arguments(&names);
            row("unloading them", unload.in_shell(&shell))?;
        }
    }
    Ok(())
}

fn print_heading() {
    println!("\n| Peer | Work | One run |");
    println!("|---|---|--:|");
}

/// Prints the time of one command, and gives the shell after it if it has succeeded.
fn row(work: &str, command: Subject) -> Result<Option<Variables>> {
    let command = command.stopped_after(LIMIT);
    let start = Instant::now();
    let shell = command.shell_after()?;
    let elapsed = start.elapsed();
    let has_succeeded = shell.contains_key("LOADEDMODULES");
    let time = if has_succeeded {
        format!("{:.1} s", elapsed.as_secs_f64())
    } else if elapsed.as_secs() >= LIMIT {
        format!("over {LIMIT} s")
    } else {
        "it fails".to_owned()
    };
    println!("| {} | {work} | {time} |", command.label);
    Ok(has_succeeded.then_some(shell))
}
