//! The table for a load from files that have logic, beside `cat` and the peer for their language.

use std::path::Path;

use crate::Result;
use crate::hooks::LoadHook;
use crate::rewrite::Logic;
use crate::site::Site;
use crate::subject::{Subject, loaded_modules};
use crate::timing::{Turns, medians_of};
use crate::tools::Tools;

/// Prints the table. Each row is timed on a copy of the whole site.
pub fn report(tools: &Tools, site: &Site, module: &str, rounds: usize) -> Result<()> {
    println!("\n{module}, from files with logic\n");
    println!("| Files | rmod | `cat` | Ratio | Peer | Its time | Ratio |");
    println!("|---|--:|--:|--:|---|--:|--:|");
    let rmod = &tools.rmod;
    let load = ["bash", "load", module];
    for logic in Logic::ALL {
        let scratch = tempfile::tempdir()?;
        let own = |tree: &Path, language: &str| {
            let label = format!("{language} with {}", logic.label());
            rmod.load(tree, module).labelled(label)
        };

        let tcl = logic.copy(&site.tcl, scratch.path())?;
        let peer = tools.modules(&tcl).arguments(&load);
        row(tools, &tcl, own(&tcl, "Tcl"), peer, rounds)?;

        let lua = logic.copy(&site.lua, scratch.path())?;
        let lmod = || tools.lmod(&lua).arguments(&load);
        row(tools, &lua, own(&lua, "Lua"), lmod(), rounds)?;

        if logic != Logic::Guards {
            continue;
        }
        let hook = LoadHook::new()?;
        let mut with_hook = hook.add_to(own(&lua, "Lua"));
        with_hook.label += ", under a load hook";
        let peer = hook.add_to(lmod());
        hook.check(&with_hook, &peer)?;
        row(tools, &lua, with_hook, peer, rounds)?;
    }
    Ok(())
}

/// A row counts only if both tools load the same modules.
fn row(tools: &Tools, tree: &Path, own: Subject, peer: Subject, rounds: usize) -> Result<()> {
    let shell = own.shell_after()?;
    let loaded = loaded_modules(&shell);
    if loaded.is_empty() || loaded != loaded_modules(&peer.shell_after()?) {
        return Err(format!("{}: {} loads other modules", own.label, peer.label).into());
    }
    let subjects = [own, tools.rmod.cat_files(tree, &shell), peer];
    let own_runs = 40;
    let [own, cat, peer] = medians_of(&subjects, Turns { rounds, own_runs })?;
    let [files, _, name] = subjects.map(|subject| subject.label);
    let beside_cat = format!("{own:.2} ms | {cat:.2} ms | {:.2}×", own / cat);
    let ratio = peer / own;
    println!("| {files} | {beside_cat} | {name} | {peer:.0} ms | {ratio:.0}× |");
    Ok(())
}
