//! The table that sets a load, an unload and a purge beside `cat` of the same files.

use crate::Result;
use crate::site::Site;
use crate::timing::{Turns, medians_of};
use crate::tools::Rmod;

/// Prints the table.
pub fn report(rmod: &Rmod, site: &Site, module: &str, rounds: usize) -> Result<()> {
    println!("\n{module} against `cat` of its files\n");
    println!("| Tool | `cat` | Load | Ratio | Unload | Purge |");
    println!("|---|--:|--:|--:|--:|--:|");
    for tree in &site.trees {
        let path = &tree.path;
        let shell = rmod.shell_with(path, module)?;
        let subjects = [
            rmod.cat_files(path, &shell),
            rmod.load(path, module),
            rmod.command(path, &["unload", module]).in_shell(&shell),
            rmod.command(path, &["purge"]).in_shell(&shell),
        ];
        let [cat, load, unload, purge] = medians_of(&subjects, Turns::even(rounds * 40))?;
        let label = tree.label();
        let ratio = load / cat;
        println!(
            "| {label} | {cat:.2} ms | {load:.2} ms | {ratio:.2}× | {unload:.2} ms | {purge:.2} ms |"
        );
    }
    Ok(())
}
