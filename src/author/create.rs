//! Puts one new modulefile into a tree, so that it appears whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::Error;
use crate::catalog::Catalog;
use crate::config::whole_file;
use crate::diagnostic::{Diagnostic, Result};
use crate::name::ModuleId;
use crate::syntax::Language;

/// What to do when the tree already has a file for the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfExists {
    Refuse,
    Replace,
}

/// Writes `text` as the tree's modulefile for `id`, and returns the file's path. With no
/// language, the text is YAML.
///
/// Of several processes that create one module with [`IfExists::Refuse`], exactly one succeeds.
pub fn create_modulefile(
    catalog: &Catalog,
    tree: &Path,
    id: &ModuleId,
    language: Option<Language>,
    text: &str,
    if_exists: IfExists,
) -> Result<PathBuf> {
    let path = tree.join(match language {
        None => format!("{id}.yaml"),
        Some(Language::Lua) => format!("{id}.lua"),
        Some(Language::Tcl) => id.to_string(),
    });
    let written = match if_exists {
        IfExists::Replace => whole_file::save(&path, text.as_bytes()),
        IfExists::Refuse => {
            // Of two files for one module only one is used, so another language counts too.
            if let Some(old) = catalog.tree(tree).probe(catalog, id.full()) {
                let path = old.path.clone();
                return Err(Error::ModulefileExists { path }.into());
            }
            create_new(&path, text)
        }
    };
    match written {
        Ok(()) => Ok(path),
        Err(error)
            if error.kind() == ErrorKind::AlreadyExists && path.symlink_metadata().is_ok() =>
        {
            Err(Error::ModulefileExists { path }.into())
        }
        Err(error) => Err(Diagnostic::io("write", &path, error)),
    }
}

/// The file for the same module that rmod takes in place of the one at `path`, if there is one.
pub fn winner_over(path: &Path) -> Option<PathBuf> {
    let (stem, stronger): (PathBuf, &[&str]) = match Language::of(path)? {
        Language::Lua => (path.with_extension(""), &["yaml", "yml"]),
        Language::Tcl => (path.to_owned(), &["yaml", "yml", "lua"]),
    };
    let beside = |extension: &&str| PathBuf::from(format!("{}.{extension}", stem.display()));
    stronger.iter().map(beside).find(|file| file.exists())
}

/// Writes the file under a temporary name, and then gives it its own if nothing has taken that.
fn create_new(path: &Path, text: &str) -> io::Result<()> {
    let directory = path.parent().unwrap_or(path);
    fs::create_dir_all(directory)?;
    let file = tempfile::Builder::new()
        .prefix(whole_file::UNFINISHED)
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(directory)?;
    file.as_file().write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    Ok(())
}
