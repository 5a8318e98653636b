//! Opens a modulefile that is asked for by its own path, and gives it a name.

use std::path::PathBuf;
use std::rc::Rc;

use super::{Extension, without_extension};
use crate::lang::is_modulefile;
use crate::modulefile::{ModuleFile, read_source};
use crate::name::ModuleId;

/// The modulefile at an absolute path. The path may lack the file's ending, or have another.
pub(super) fn open(path: &str) -> Option<Rc<ModuleFile>> {
    if let Some(file) = open_with_any_extension(path) {
        return Some(file);
    }
    // As in `gcc@12`, the `@` of `/tree/gcc@12` may stand for the slash before the version.
    let (name, version) = path.rsplit_once('@')?;
    open_with_any_extension(&format!("{name}/{version}"))
}

fn open_with_any_extension(path: &str) -> Option<Rc<ModuleFile>> {
    let stem = without_extension(path);
    let with_extension = |extension: Extension| [stem, extension.as_str()].concat();
    let as_typed = std::iter::once(path.to_owned());
    let mut candidates = as_typed.chain(Extension::all().map(with_extension));
    candidates.find_map(|file| open_exactly(file, stem))
}

fn open_exactly(path: String, stem: &str) -> Option<Rc<ModuleFile>> {
    let (_, extension) = Extension::split(&path);
    let id = if extension.is_yaml() {
        id_as_in_a_tree(stem)?
    } else {
        // As in Environment Modules, a script's path is its name, and it has no version.
        ModuleId::new(stem, stem.len())?
    };
    let path = PathBuf::from(path);
    let source = read_source(&path).ok()?;
    let file = ModuleFile::already_read(id, path, Ok(source));
    is_modulefile(&file).then(|| Rc::new(file))
}

/// A YAML file is named as it would be in a tree, because `${name}` and `${version}` come from
/// that. So `/x/app/1.2` is `app/1.2`, and `/x/app` is `app`.
fn id_as_in_a_tree(stem: &str) -> Option<ModuleId> {
    let (directory, last) = stem.rsplit_once('/')?;
    if !last.starts_with(|first: char| first.is_ascii_digit()) {
        return Some(ModuleId::from_full(last));
    }
    let name_start = directory.rfind('/')? + 1;
    Some(ModuleId::from_full(&stem[name_start..]))
}
