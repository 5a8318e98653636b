//! Turns a tree of Lua and Tcl modulefiles into one of YAML, with a copy of whatever YAML cannot
//! express.
//!
//! [`plan`] lists the files (`inventory`), tries each script (`file`), and takes back the
//! conversions that would break another file (`references`) or change a load (`whole_load`).
//! [`write`] puts the result on disk.

mod defaults;
mod file;
mod inventory;
mod outline;
mod output;
mod probe;
mod references;
mod rewrite;
mod steps;
mod trials;
mod whole_load;

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::{Error, Reason, placeholder};
use crate::catalog::{Catalog, Programs, Tree, without_extension};
use crate::diagnostic::Result;
use crate::env::Environment;
use crate::lang::is_modulefile;
use crate::modulefile::ModuleFile;
use crate::name::ModuleId;
use crate::parallel::Progress;
use crate::syntax::{self, Language, Mentions};
use inventory::Inventory;
use outline::Outline;
pub use output::write;
use whole_load::{Bench, Loader};

/// What becomes of one file or directory of the source.
pub enum Fate {
    /// A modulefile becomes this YAML.
    Converted(String),
    /// A modulefile is copied as it is, for this reason.
    Kept(Reason),
    /// Any other file is copied too, since a script may include it.
    Copied,
    /// The markers of a directory's default version become this `.modulerc.yaml`.
    Default(String),
    /// A directory is made again, with the same mode and group.
    Directory,
}

/// One file or directory of the source, and its place in the output.
pub struct Item {
    pub source: PathBuf,
    /// Relative to the output directory.
    pub target: PathBuf,
    pub fate: Fate,
    mentions: Mentions,
}

/// Decides what becomes of a tree, or of one modulefile. It writes nothing.
pub fn plan(
    catalog: &Catalog,
    source: &Path,
    loader: Loader,
    progress: Progress,
) -> Result<Vec<Item>> {
    let mut inventory = Inventory::of(catalog, source)?;
    let mut outlines = examine_scripts(catalog, &mut inventory, progress);
    let mut items = inventory.items;
    references::keep_uncertain_names(catalog, &mut items);
    references::keep_what_others_name(&mut items);
    outlines.retain(|(position, _)| matches!(items[*position].fate, Fate::Converted(_)));
    let bench = Bench {
        catalog,
        env: &trial_environment(catalog),
        source: &inventory.tree.root,
        loader,
        progress,
    };
    bench.keep_what_differs(&mut items, outlines)?;
    // A script that has just been kept may name others too.
    references::keep_what_others_name(&mut items);
    for item in &mut items {
        if matches!(item.fate, Fate::Converted(_)) {
            item.target = yaml_path(&item.target);
        }
    }
    let is_module = |item: &Item| matches!(item.fate, Fate::Converted(_) | Fate::Kept(_));
    if !items.iter().any(is_module) {
        let path = inventory.source;
        return Err(Error::NothingToConvert { path }.into());
    }
    Ok(items)
}

/// A file that may be a script, as plain data that another thread can read.
struct Job {
    /// Its index among the items.
    item: usize,
    path: PathBuf,
    language: Language,
    /// The full name, and the length of the name in it, if the catalog lists the file as a module.
    module: Option<(String, usize)>,
}

/// Gives each script its fate and its mentions. Returns the outlines of the converted ones, each
/// with the position of its item.
fn examine_scripts(
    catalog: &Catalog,
    inventory: &mut Inventory,
    progress: Progress,
) -> Vec<(usize, Outline)> {
    let jobs = jobs(inventory);
    let env = trial_environment(catalog);
    let programs = Programs::RunOnce(Default::default());
    let outcomes = catalog.map_files_without_site_code(programs, &env, &jobs, progress, examine);
    let mut outlines = Vec::new();
    for (job, (fate, mentions, outline)) in jobs.iter().zip(outcomes) {
        outlines.extend(outline.map(|outline| (job.item, outline)));
        let item = &mut inventory.items[job.item];
        item.mentions = mentions;
        item.fate = match job.module {
            Some(_) => fate,
            None => fate_of_unlisted(catalog, &inventory.tree, item),
        };
    }
    outlines
}

fn jobs(inventory: &Inventory) -> Vec<Job> {
    let modules = inventory.modules.iter();
    let ids: HashMap<_, _> = modules.map(|file| (&file.path, &file.id)).collect();
    let mut jobs = Vec::new();
    for (index, item) in inventory.items.iter().enumerate() {
        if let (Fate::Copied, Some(language)) = (&item.fate, Language::of(&item.source)) {
            let id = ids.get(&item.source);
            jobs.push(Job {
                item: index,
                path: item.source.clone(),
                language,
                module: id.map(|id| (id.to_string(), id.name().len())),
            });
        }
    }
    jobs
}

/// The environment in which the scripts' interpreters start.
fn trial_environment(catalog: &Catalog) -> Environment {
    let mut env = Environment::clone(catalog.env());
    // `~` must go on standing for the home of whoever loads the module.
    env.set("HOME", Some(placeholder::for_variable("HOME").into()));
    env.set("RMOD_DIALECT", Some(catalog.settings().dialect.name.into()));
    env
}

fn examine(catalog: &Catalog, job: &Job) -> (Fate, Mentions, Option<Outline>) {
    let (full, name_length) = job.module.clone().unwrap_or_default();
    let file = ModuleFile::new(ModuleId::split_at(&full, name_length), job.path.clone());
    let analysis = syntax::analyse(job.language, file.source().unwrap_or_default());
    if job.module.is_none() || !is_modulefile(&file) {
        return (Fate::Copied, analysis.mentions, None);
    }
    match file::into_yaml(catalog, &file, job.language, &analysis) {
        Ok((yaml, outline)) => (Fate::Converted(yaml), analysis.mentions, Some(outline)),
        Err(reason) => (Fate::Kept(reason), analysis.mentions, None),
    }
}

/// The catalog does not list a script if a file of the same name in another language wins over it.
fn fate_of_unlisted(catalog: &Catalog, tree: &Tree, item: &Item) -> Fate {
    let full = without_extension(item.target.to_str().unwrap_or_default());
    if item.source.is_file()
        && let Some(winner) = tree.probe(catalog, full)
    {
        let winner = winner.path.clone();
        return Fate::Kept(Reason::Shadowed { winner });
    }
    Fate::Copied
}

/// `gcc/12.1.yaml`, for `gcc/12.1` or `gcc/12.1.lua`.
fn yaml_path(script: &Path) -> PathBuf {
    format!("{}.yaml", without_extension(&script.to_string_lossy())).into()
}
