//! The tables that set a load against `cat` of its files: on a local disk, and with a delay on every call.

use std::path::Path;

use crate::measure::{Subject, medians};
use crate::site::Site;
use crate::{Arguments, Result};

const RMOD: &str = env!("CARGO_BIN_EXE_rmod");

/// The variables after a load, and `cat` of the files that it read.
fn loaded(tree: &Path, home: &Path, module: &str) -> Result<(Vec<(String, String)>, Subject)> {
    let after = Subject::new("load", false, RMOD.as_ref(), &["load", module], tree, home)
        .environment_after()?;
    let files = &after
        .iter()
        .find(|(name, _)| name == "_LMFILES_")
        .ok_or("the module does not load")?
        .1;
    let cat = Subject::new(
        "`cat`",
        false,
        "/bin/cat".as_ref(),
        &files.split(':').collect::<Vec<_>>(),
        tree,
        home,
    );
    Ok((after, cat))
}

pub fn report(arguments: &Arguments, site: &Site, home: &Path, module: &str) -> Result<()> {
    println!(
        "\n{module} against `cat` of its files\n\n| Tool | `cat` | Load | Ratio | Unload | Purge |\n|---|--:|--:|--:|--:|--:|"
    );
    let mut far = Vec::new();
    for (label, tree) in &site.for_rmod {
        let (after, cat) = loaded(tree, home, module)?;
        let rmod = |words: &[&str]| Subject::new(label, false, RMOD.as_ref(), words, tree, home);
        let subjects = [
            cat,
            rmod(&["load", module]),
            rmod(&["unload", module]).with(&after),
            rmod(&["purge"]).with(&after),
        ];
        let [cat, load, unload, purge] = medians(&subjects, arguments.rounds * 40, 1)?[..] else {
            unreachable!("there are four")
        };
        println!(
            "| {label} | {cat:.2} ms | {load:.2} ms | {:.2}× | {unload:.2} ms | {purge:.2} ms |",
            load / cat
        );
        far.push(rmod(&["load", module]));
    }
    if !arguments.network {
        return Ok(());
    }
    let peers = [
        ("Lmod", &arguments.lmod, &site.lua),
        ("Modules", &arguments.environment_modules, &site.tcl),
    ];
    far.extend(peers.map(|(label, peer, tree)| {
        Subject::new(label, true, peer, &["bash", "load", module], tree, home)
    }));
    let (tree, off) = (
        &site.for_rmod[0].1,
        [("RMOD_READ_AHEAD".to_owned(), "0".to_owned())],
    );
    far.push(
        Subject::new(
            "rmod, not reading ahead",
            false,
            RMOD.as_ref(),
            &["load", module],
            tree,
            home,
        )
        .with(&off),
    );
    far.push(loaded(tree, home, module)?.1);
    let far: Vec<_> = far.into_iter().map(Subject::delayed).collect();
    println!(
        "\n{module}, with 1 ms added to every file-system call\n\n| Tool | Median |\n|---|--:|"
    );
    far.iter()
        .zip(medians(&far, 1, 9)?)
        .for_each(|(subject, time)| println!("| {} | {time:.0} ms |", subject.label));
    Ok(())
}

/// A large load beside a typical one, and one more module on top of the large.
pub fn report_growth(
    arguments: &Arguments,
    site: &Site,
    home: &Path,
    [typical, large, extra]: [&str; 3],
) -> Result<()> {
    println!(
        "\n{large} beside {typical}, and then {extra}\n\n| Tool | Typical | Large | Ratio | One more | `--version` there |\n|---|--:|--:|--:|--:|--:|"
    );
    for (label, tree) in &site.for_rmod {
        let load =
            |module| Subject::new(label, false, RMOD.as_ref(), &["load", module], tree, home);
        let (after, _) = loaded(tree, home, large)?;
        let idle =
            Subject::new(label, false, RMOD.as_ref(), &["--version"], tree, home).with(&after);
        let subjects = [load(typical), load(large), load(extra).with(&after), idle];
        let [typical, large, more, idle] = medians(&subjects, arguments.rounds * 20, 1)?[..] else {
            unreachable!("there are four")
        };
        println!(
            "| {label} | {typical:.2} ms | {large:.2} ms | {:.1}× | {more:.2} ms | {idle:.2} ms |",
            large / typical
        );
    }
    Ok(())
}

/// The seeded site at its size and at ten times that. The smaller is a part of the larger, so the same module is loaded.
pub fn report_scale(arguments: &Arguments, scratch: &Path) -> Result<()> {
    let sizes = [arguments.size, arguments.size * 10];
    let mut module = None;
    for size in sizes {
        let [_, typical] = crate::site::generate(
            &scratch.join(size.to_string()),
            size,
            arguments.seed,
            &["lua"],
        )?;
        module.get_or_insert(typical);
    }
    std::thread::sleep(crate::searching::SETTLING);
    let module = module.unwrap_or_default();
    println!(
        "\n| Work | {} modules | {} modules | Ratio | Peak memory | and | Ratio |\n|---|--:|--:|--:|--:|--:|--:|",
        sizes[0], sizes[1]
    );
    for words in [["load", &*module], ["spider", &*module]] {
        let pair = sizes.map(|size| {
            Subject::new(
                "rmod",
                false,
                RMOD.as_ref(),
                &words,
                &scratch.join(format!("{size}/lua")),
                scratch,
            )
        });
        pair.iter()
            .try_for_each(|subject| subject.milliseconds().map(drop))?;
        let (times, [small, large]) = (
            medians(&pair, arguments.rounds * 8, 1)?,
            [pair[0].peak_megabytes()?, pair[1].peak_megabytes()?],
        );
        println!(
            "| `{}` | {:.1} ms | {:.1} ms | {:.1}× | {small:.1} MB | {large:.1} MB | {:.1}× |",
            words[0],
            times[0],
            times[1],
            times[1] / times[0],
            large / small
        );
    }
    Ok(())
}
