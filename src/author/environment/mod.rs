//! A first modulefile for a conda environment or a Python virtual environment.
//!
//! The module does what activation does, and no more. The environment's programs find their own
//! libraries, and its `lib` on LD_LIBRARY_PATH would break the system's `ssh` and `curl`.

mod conda;
mod packages;

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::scaffold::utf8;
use super::script::{self, AddCall};
use super::{Draft, Note};
use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::env::{End, Entries, Key, Op};
use crate::modulefile::Directive;
use crate::shell::ShellCode;

/// Activating one environment deactivates another, so their modules share a family.
const FAMILY: &str = "python_environment";

/// The file that marks a virtual environment.
const VENV_SETTINGS: &str = "pyvenv.cfg";

/// The kinds of environment.
#[derive(Clone, Copy)]
pub enum Kind {
    Conda,
    Virtual,
}

impl Kind {
    /// The kind of environment that the directory is, if it is one.
    pub fn of(root: &Path) -> Option<Self> {
        if root.join(VENV_SETTINGS).is_file() {
            return Some(Kind::Virtual);
        }
        root.join("conda-meta").is_dir().then_some(Kind::Conda)
    }
}

/// What activating an environment consists of, apart from putting its `bin` on PATH.
struct Activation {
    variables: Vec<(Key, String)>,
    /// These are sourced in order, once the variables are set.
    scripts: Vec<PathBuf>,
}

/// Adds what activating the environment at `root` does, and the packages in it.
pub fn add(
    draft: &mut Draft,
    catalog: &Catalog,
    root: &Path,
    kind: Kind,
    add_call: AddCall,
) -> Result<Vec<Note>> {
    let activation = match kind {
        Kind::Conda => conda::activation(root)?,
        Kind::Virtual => virtual_activation(root)?,
    };
    let bin = utf8(&root.join("bin"))?;
    let mut changes = Vec::new();
    for (key, value) in &activation.variables {
        changes.push(Directive::Edit(key.clone(), Op::Set(value.into())));
    }
    changes.push(put_on_path(&bin));

    let prologue = prologue(&activation, &bin);
    let (by_scripts, mut notes) = script::source_all(catalog, &prologue, &activation.scripts)?;
    changes.extend(by_scripts);
    if let Kind::Virtual = kind {
        // The script of an environment that was moved still names its old place.
        let here = Op::Set(utf8(root)?.into());
        changes.push(Directive::Edit(Key::own("VIRTUAL_ENV"), here));
        changes.push(put_on_path(&bin));
        changes.push(Directive::Edit(Key::own("PYTHONHOME"), Op::Unset));
    }

    changes.retain(|change| !serves_deactivation(change));
    if take_out_own_libraries(&mut changes, root) {
        notes.push(Note::LibrariesLeftOut);
    }
    let added = script::add_sourced(draft, changes, add_call);
    notes.extend(added.map_err(|error| error.at(root, None))?);
    draft.family.push(FAMILY.to_owned());
    draft.provides = packages::installed(root);
    draft.root = Some(utf8(root)?);
    Ok(notes)
}

/// The directory of the Python that a virtual environment was made from.
pub fn base_python_directory(root: &Path) -> Option<PathBuf> {
    let settings = fs::read_to_string(root.join(VENV_SETTINGS)).ok()?;
    let lines = settings.trim_start_matches('\u{feff}').lines();
    let mut pairs = lines.filter_map(|line| line.split_once('='));
    let (_, home) = pairs.find(|(key, _)| key.trim() == "home")?;
    Some(home.trim().into())
}

/// The script is sourced because people add lines of their own to it.
fn virtual_activation(root: &Path) -> Result<Activation> {
    let mut scripts = vec![root.join("bin/activate")];
    scripts.retain(|script| script.is_file());
    Ok(Activation {
        variables: vec![(Key::own("VIRTUAL_ENV"), utf8(root)?)],
        scripts,
    })
}

fn put_on_path(directory: &str) -> Directive {
    let op = Op::add(Entries::colon_separated(directory), End::Front);
    Directive::Edit(Key::own("PATH"), op)
}

/// Bash code that gives the scripts the variables that they expect.
fn prologue(activation: &Activation, bin: &str) -> ShellCode {
    let mut code = ShellCode::default();
    code.word(b"export");
    for (key, value) in &activation.variables {
        code.word(format!("{}={value}", key.name()).as_bytes());
    }
    code.word(format!("PATH={bin}").as_bytes());
    code.append(b":\"$PATH\"\n");
    code
}

/// An unload works from rmod's own record, so it needs neither `deactivate` nor saved values.
fn serves_deactivation(change: &Directive) -> bool {
    let Directive::Edit(key, _) = change else {
        return false;
    };
    key.name() == "deactivate" || key.name().contains("CONDA_BACKUP")
}

/// Takes the environment's `lib` out of the changes to LD_LIBRARY_PATH, and says if it was there.
fn take_out_own_libraries(changes: &mut Vec<Directive>, root: &Path) -> bool {
    let Ok(own) = root.join("lib").canonicalize() else {
        return false;
    };
    let is_own = |entry: &&[u8]| {
        let directory = Path::new(OsStr::from_bytes(entry));
        directory.canonicalize().is_ok_and(|found| found == own)
    };
    let mut was_there = false;
    changes.retain_mut(|change| {
        let Directive::Edit(key, op) = change else {
            return true;
        };
        let (entries, end) = match &*op {
            _ if !key.is_variable("LD_LIBRARY_PATH") => return true,
            Op::Add { entries, end, .. } => (entries.clone(), *end),
            Op::Set(list) => (Entries::colon_separated(list.clone()), End::Front),
            _ => return true,
        };
        let named = entries.iter().filter(|entry| !entry.is_empty());
        let (dropped, kept): (Vec<&[u8]>, Vec<&[u8]>) = named.partition(is_own);
        was_there |= !dropped.is_empty();
        *op = Op::add(Entries::colon_separated(bstr::join(":", &kept)), end);
        !kept.is_empty()
    });
    was_there
}
