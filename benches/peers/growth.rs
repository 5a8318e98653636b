//! The tables that show how the cost grows with the size of a load, and of a site.

use std::path::Path;

use crate::Result;
use crate::arguments::Arguments;
use crate::searching::wait_for_files_to_age;
use crate::seeded::{Graph, Language};
use crate::site::{LargeLoad, Site};
use crate::timing::{Turns, medians_of};
use crate::tools::Rmod;

/// Prints the table of a large load beside a typical one, and of one more module on top of it.
pub fn report_large_load(
    rmod: &Rmod,
    site: &Site,
    typical: &str,
    large: &LargeLoad,
    rounds: usize,
) -> Result<()> {
    let LargeLoad { module, extra } = large;
    println!("\n{module} beside {typical}, and then {extra}\n");
    println!("| Tool | Typical | Large | Ratio | One more | `--version` there | Ratio |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for tree in &site.trees {
        let path = &tree.path;
        let shell = rmod.shell_with(path, module)?;
        let subjects = [
            rmod.load(path, typical),
            rmod.load(path, module),
            rmod.load(path, extra).in_shell(&shell),
            rmod.command(path, &["--version"]).in_shell(&shell),
        ];
        let [typical, large, more, idle] = medians_of(&subjects, Turns::even(rounds * 20))?;
        let label = tree.label();
        let ratio = large / typical;
        let loads = format!("{typical:.2} ms | {large:.2} ms | {ratio:.1}×");
        let ratio = more / idle;
        println!("| {label} | {loads} | {more:.2} ms | {idle:.2} ms | {ratio:.2}× |");
    }
    Ok(())
}

/// Prints the table of the seeded site beside one ten times its size. The smaller is a part of the
/// larger, so both load the same module.
pub fn report_larger_site(rmod: &Rmod, arguments: &Arguments, scratch: &Path) -> Result<()> {
    let small_size = arguments.size;
    let large_size = small_size * 10;
    let small = Graph::new(small_size, arguments.seed);
    let large = Graph::new(large_size, arguments.seed);
    let trees = [
        small.write(&scratch.join("small"), Language::Lua)?,
        large.write(&scratch.join("large"), Language::Lua)?,
    ];
    let module = small.typical_module();
    wait_for_files_to_age();

    println!(
        "\n| Work | {small_size} modules | {large_size} modules | Ratio | Peak memory | and | Ratio |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for command in ["load", "spider"] {
        let on_tree = |tree: &Path| rmod.command(tree, &[command, &module]);
        let pair = [on_tree(&trees[0]), on_tree(&trees[1])];
        // The first search builds the index, and does not count.
        for subject in &pair {
            subject.run()?;
        }
        let times = medians_of(&pair, Turns::even(arguments.rounds * 8))?;
        let memory = [pair[0].peak_megabytes()?, pair[1].peak_megabytes()?];
        println!(
            "| `{command}` | {} | {} |",
            cells(times, "ms"),
            cells(memory, "MB")
        );
    }
    Ok(())
}

fn cells([small, large]: [f64; 2], unit: &str) -> String {
    let ratio = large / small;
    format!("{small:.1} {unit} | {large:.1} {unit} | {ratio:.1}×")
}
