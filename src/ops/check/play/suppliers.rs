//! Searches the site for the modules that have the commands which a script lacks.
//!
//! This reads the whole index, and a script whose commands are all found never needs it.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::env::{Environment, Value};
use crate::index::{Depth, Entry, Hidden, Index};
use crate::job::Exported;
use crate::modulefile::Ban;
use crate::ops::check::problem::Supplier;
use crate::ops::context::Context;
use crate::ops::listener::Silence;
use crate::ops::search::fresh::with_index;

/// Trees that have no more names than this in all are quick to search.
const SMALL_SITE: usize = 50;

/// For more commands than this, listing a directory is quicker than asking for each.
const FEW_COMMANDS: usize = 8;

/// The commands to look for.
pub struct Search<'a> {
    pub names: BTreeSet<&'a str>,
    /// The environment in which they are missing.
    pub env: &'a Exported,
    /// No directory that the loaded modules put on PATH is on this machine.
    pub is_software_absent: bool,
}

/// The supplier of each command that has one.
pub fn find(cx: &Context, search: &Search) -> HashMap<String, Supplier> {
    let Some(env) = environment_to_search(search) else {
        return HashMap::new();
    };
    let found = Context::run(Rc::new(env), cx.setup(), &Silence, |cx| {
        Ok(with_index(cx, Depth::Everything, |index| {
            index.refresh_all();
            find_in(index, &search.names)
        }))
    });
    // What keeps the site from being read has been reported for the script's module lines.
    found.unwrap_or_default()
}

/// Whether a path leads to a file that can be run.
pub fn is_executable(path: &Path) -> bool {
    let metadata = path.metadata();
    metadata.is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
}

/// The entries of a list such as PATH.
pub fn paths_in(env: &Exported, variable: &str) -> Vec<PathBuf> {
    let entries = env.path(variable).map(std::env::split_paths);
    entries.into_iter().flatten().collect()
}

/// The environment whose MODULEPATH has the trees that are worth a search, if any is.
///
/// Where the software of the loaded modules is absent, that of their trees' other modules is likely
/// to be. On a large site it would take far longer than the rest of the check to confirm that.
fn environment_to_search(search: &Search) -> Option<Environment> {
    let mut trees = paths_in(search.env, "MODULEPATH");
    if !search.is_software_absent || !is_large(&trees) {
        return Some(search.env.to_environment());
    }
    let loaded_files = paths_in(search.env, "_LMFILES_");
    trees.retain(|tree| tree.is_dir() && !loaded_files.iter().any(|file| file.starts_with(tree)));
    if trees.is_empty() {
        return None;
    }
    let modulepath = std::env::join_paths(trees).ok()?;
    let mut env = search.env.to_environment();
    env.set("MODULEPATH", Some(Value::of_path(modulepath.as_ref())));
    Some(env)
}

fn is_large(trees: &[PathBuf]) -> bool {
    let mut names = trees.iter().flat_map(|tree| tree.read_dir()).flatten();
    names.nth(SMALL_SITE).is_some()
}

fn find_in(index: &Index, names: &BTreeSet<&str>) -> HashMap<String, Supplier> {
    let mut entries_by_name: HashMap<&str, Vec<Entry>> = HashMap::new();
    // Many modules may share a directory, and each is looked at only once.
    let mut in_directory: HashMap<Vec<u8>, Vec<&str>> = HashMap::new();
    let mut loadable = index.find(Hidden::Omit, |_, _| true);
    loadable.retain(|entry| entry.standing().ban != Some(Ban::InForce));
    for entry in loadable {
        let details = index.details(&entry);
        let commands = details.commands.iter();
        let commands = commands.filter_map(|command| names.get(command.as_str()));
        let mut supplied: BTreeSet<&str> = commands.copied().collect();
        for directory in details.paths {
            let known = in_directory.entry(directory);
            supplied.extend(
                known
                    .or_insert_with_key(|path| programs_in(path, names))
                    .iter(),
            );
        }
        for name in supplied {
            entries_by_name.entry(name).or_default().push(entry.clone());
        }
    }
    let mut suppliers = HashMap::new();
    for (name, entries) in entries_by_name {
        suppliers.extend(choose(index, name, &entries).map(|best| (name.to_owned(), best)));
    }
    suppliers
}

fn programs_in<'a>(directory: &[u8], names: &BTreeSet<&'a str>) -> Vec<&'a str> {
    let directory = Path::new(OsStr::from_bytes(directory));
    if !directory.is_absolute() {
        return Vec::new();
    }
    let is_there = |name: &&str| is_executable(&directory.join(name));
    let ask_for_each = || names.iter().copied().filter(is_there).collect();
    if names.len() <= FEW_COMMANDS {
        return ask_for_each();
    }
    let files = match directory.read_dir() {
        Ok(files) => files.flatten(),
        // Users may be allowed to run what is in a directory, and not to list it.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => return ask_for_each(),
        Err(_) => return Vec::new(),
    };
    let wanted = files.filter_map(|file| names.get(file.file_name().to_str()?));
    wanted.copied().filter(is_there).collect()
}

/// Prefers a module that is named after the command, then one that can be loaded at once, and
/// then the last, which is the highest version.
fn choose(index: &Index, command: &str, entries: &[Entry]) -> Option<Supplier> {
    let best = entries.iter().max_by_key(|entry| {
        let is_namesake = entry.name().eq_ignore_ascii_case(command);
        (is_namesake, index.is_on_modulepath(entry))
    })?;
    let route = index.routes(best).into_iter().next().unwrap_or_default();
    Some(Supplier {
        module: best.full().to_owned(),
        route: route.iter().map(ToString::to_string).collect(),
        others: entries.len() - 1,
    })
}
