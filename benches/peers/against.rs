//! The table that sets another build of rmod beside the one under test, on every figure.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::arguments::Arguments;
use crate::containers::{Containers, STAND_IN};
use crate::rewrite::Logic;
use crate::site::{LargeLoad, Site, Workload};
use crate::subject::{Subject, loaded_modules};
use crate::tools::Rmod;
use crate::{Result, jobs, searching, timing};

/// Prints the table. A ratio above 1 means that the build under test is the slower.
pub fn report(arguments: &Arguments, other: &Path, scratch: &Path) -> Result<()> {
    let duration = Duration::try_from_secs_f64(arguments.seconds)?;
    // The homes' names are equally long, since they end up in variables.
    let other_build = Rmod::install(other, scratch.join("that"))?;
    let this_build = Rmod::install(&arguments.rmod, scratch.join("this"))?;
    let figures = Figures::prepare(arguments, scratch)?;
    let mut theirs = figures.subjects(&other_build)?;
    let mut ours = figures.subjects(&this_build)?;
    match container_subjects(&other_build, &arguments.runtime) {
        Ok(subjects) => {
            theirs.extend(subjects);
            ours.extend(container_subjects(&this_build, &arguments.runtime)?);
        }
        Err(error) => eprintln!("Containers are left out: {error}"),
    }
    searching::wait_for_files_to_age();

    println!(
        "\n{} against {}\n",
        arguments.rmod.display(),
        other.display()
    );
    println!("| Work | The other build | This build | Ratio | Runs of each |");
    println!("|---|--:|--:|--:|--:|");
    for (theirs, ours) in theirs.iter().zip(&ours) {
        // The label of a load counts its modules.
        let work = &ours.label;
        if theirs.label != *work {
            return Err(format!("the builds differ: {}, and {work}", theirs.label).into());
        }
        let timing::Comparison { medians, runs } = timing::compare([theirs, ours], duration)?;
        let [other, this] = medians;
        let ratio = this / other;
        println!("| {work} | {other:.2} ms | {this:.2} ms | {ratio:.3} | {runs} |");
    }
    Ok(())
}

/// The work that both builds do, apart from containers.
struct Figures<'a> {
    arguments: &'a Arguments,
    workload: Workload,
    /// Copies of the Lua and the Tcl tree that have logic, each with its label.
    trees_with_logic: Vec<(String, PathBuf)>,
}

impl<'a> Figures<'a> {
    fn prepare(arguments: &'a Arguments, scratch: &Path) -> Result<Self> {
        let workload = Workload::new(arguments, scratch)?;
        let mut trees_with_logic = Vec::new();
        for (language, tree) in [("Lua", &workload.site.lua), ("Tcl", &workload.site.tcl)] {
            for logic in Logic::ALL {
                let label = format!("{language} with {}", logic.label());
                trees_with_logic.push((label, logic.copy(tree, scratch)?));
            }
        }
        Ok(Figures {
            arguments,
            workload,
            trees_with_logic,
        })
    }

    /// One build's command for each figure, in the order of the table.
    fn subjects(&self, rmod: &Rmod) -> Result<Vec<Subject>> {
        let Workload {
            site,
            modules,
            search,
            large,
        } = &self.workload;
        let mut subjects = Vec::new();
        for module in modules {
            subjects.extend(loads(rmod, site, module)?);
        }
        if let Some(typical) = modules.last() {
            for (files, tree) in &self.trees_with_logic {
                let load = counted_load(rmod, tree, typical)?;
                let label = format!("{}, {files}", load.label);
                subjects.push(load.labelled(label));
            }
            subjects.extend(unloads(rmod, site, typical)?);
            subjects.extend(jobs::subjects(rmod, site, typical)?);
            if self.arguments.network {
                subjects.extend(delayed_loads(rmod, site, typical)?);
            }
        }
        if let Some(large) = large {
            subjects.extend(loads(rmod, site, &large.module)?);
            subjects.extend(one_more_load(rmod, site, large)?);
        }
        if let Some(word) = search {
            subjects.push(searching::first_index(rmod, &site.lua));
            subjects.extend(searching::subjects(rmod, &site.lua, word));
        }
        Ok(subjects)
    }
}

/// A load whose label says how many modules it brings in.
fn counted_load(rmod: &Rmod, tree: &Path, module: &str) -> Result<Subject> {
    let count = loaded_modules(&rmod.shell_with(tree, module)?).len();
    let label = format!("load {module} ({count} loaded)");
    Ok(rmod.load(tree, module).labelled(label))
}

fn loads(rmod: &Rmod, site: &Site, module: &str) -> Result<Vec<Subject>> {
    let mut subjects = Vec::new();
    for tree in &site.trees {
        let load = counted_load(rmod, &tree.path, module)?;
        let label = tree.qualify(&load.label);
        subjects.push(load.labelled(label));
    }
    Ok(subjects)
}

fn delayed_loads(rmod: &Rmod, site: &Site, module: &str) -> Result<Vec<Subject>> {
    let mut subjects = Vec::new();
    for load in loads(rmod, site, module)? {
        let label = format!("{}, with 1 ms a call", load.label);
        subjects.push(load.delayed().labelled(label));
    }
    Ok(subjects)
}

fn unloads(rmod: &Rmod, site: &Site, module: &str) -> Result<Vec<Subject>> {
    let mut subjects = Vec::new();
    for tree in &site.trees {
        let shell = rmod.shell_with(&tree.path, module)?;
        for arguments in [&["unload", module][..], &["purge"]] {
            let command = rmod.command(&tree.path, arguments).in_shell(&shell);
            subjects.push(command.labelled(tree.qualify(arguments[0])));
        }
    }
    Ok(subjects)
}

fn one_more_load(rmod: &Rmod, site: &Site, large: &LargeLoad) -> Result<Vec<Subject>> {
    let LargeLoad { module, extra } = large;
    let mut subjects = Vec::new();
    for tree in &site.trees {
        let shell = rmod.shell_with(&tree.path, module)?;
        let load = rmod.load(&tree.path, extra).in_shell(&shell);
        subjects.push(load.labelled(tree.qualify(&format!("then load {extra}"))));
    }
    Ok(subjects)
}

/// Fails if the runtime is missing, or cannot build an image here.
fn container_subjects(rmod: &Rmod, runtime: &Path) -> Result<Vec<Subject>> {
    let containers = Containers::build(rmod, runtime)?;
    let mut subjects = Vec::from(containers.loads());
    for runtime in [Path::new(STAND_IN), runtime] {
        for launch in containers.launches(runtime) {
            let name = runtime.file_name().unwrap_or_default().display();
            let label = format!("{}, with `{name}` as the runtime", launch.label);
            subjects.push(launch.labelled(label));
        }
    }
    Ok(subjects)
}
