//! The table for a load with a delay on every file-system call, as on a network file system.

use crate::Result;
use crate::site::Site;
use crate::subject::Subject;
use crate::timing::{Turns, medians};
use crate::tools::Tools;

/// A peer may take a minute, so it runs once.
const TURNS: Turns = Turns {
    rounds: 1,
    own_runs: 9,
};

/// Prints the table.
pub fn report(tools: &Tools, site: &Site, module: &str) -> Result<()> {
    let rmod = &tools.rmod;
    let tree = &site.trees[0].path;
    let mut subjects = tools.loads(site, module);
    let one_file_at_a_time = rmod.load(tree, module).variable("RMOD_READ_AHEAD", "0");
    subjects.push(one_file_at_a_time.labelled("rmod, not reading ahead"));
    subjects.push(rmod.cat_files(tree, &rmod.shell_with(tree, module)?));
    let subjects: Vec<_> = subjects.into_iter().map(Subject::delayed).collect();

    println!("\n{module}, with 1 ms added to every file-system call\n");
    println!("| Tool | Median |");
    println!("|---|--:|");
    for (subject, time) in subjects.iter().zip(medians(&subjects, TURNS)?) {
        println!("| {} | {time:.0} ms |", subject.label);
    }
    Ok(())
}
