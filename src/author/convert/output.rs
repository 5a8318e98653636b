//! Writes a converted tree, and never over a file.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, symlink};
use std::path::Path;

use super::{Fate, Item};
use crate::diagnostic::{Diagnostic, Result};

/// Refuses before it writes anything if a file is in the way. The output may be the source's own tree.
pub fn write(items: &[Item], output: &Path) -> Result<()> {
    let is_itself = |item: &Item| {
        let identity = |path: &Path| {
            path.symlink_metadata()
                .ok()
                .map(|found| (found.dev(), found.ino()))
        };
        identity(&item.source) == identity(&output.join(&item.target))
    };
    let is_folder = |index: usize| {
        items
            .get(index + 1)
            .is_some_and(|next| next.target.parent() == Some(&items[index].target))
            || items[index].source.is_dir() && !items[index].source.is_symlink()
    };
    let pending: Vec<_> = items
        .iter()
        .enumerate()
        .filter(|(index, item)| {
            !(is_itself(item) || is_folder(*index) && output.join(&item.target).is_dir())
        })
        .collect();
    let taken: Vec<_> = pending
        .iter()
        .map(|(_, item)| output.join(&item.target))
        .filter(|path| path.symlink_metadata().is_ok())
        .collect();
    if !taken.is_empty() {
        let refusal = Diagnostic::refused("nothing is written, since these files exist")
            .chain(taken.iter().map(|path| path.display().to_string()));
        return Err(refusal.hint("choose an empty folder for --output".to_owned()));
    }
    for (index, item) in &pending {
        let path = output.join(&item.target);
        put(item, &path, is_folder(*index))
            .map_err(|error| Diagnostic::io("write", &path, error))?;
    }
    // Last, since a folder may be one that its owner cannot write to.
    for (_, item) in pending.iter().rev().filter(|(index, _)| is_folder(*index)) {
        let path = output.join(&item.target);
        item.source
            .metadata()
            .and_then(|found| fs::set_permissions(&path, found.permissions()))
            .map_err(|error| Diagnostic::io("set the mode of", &path, error))?;
    }
    Ok(())
}

/// With the source's mode and group: sites close the modules of licensed software.
fn put(item: &Item, path: &Path, is_folder: bool) -> io::Result<()> {
    fs::create_dir_all(if is_folder {
        path
    } else {
        path.parent().unwrap_or(path)
    })?;
    let content = match &item.fate {
        _ if is_folder => None,
        Fate::Converted(text) | Fate::Default(text) => Some(text.clone().into_bytes()),
        Fate::Copied | Fate::Kept(_) if item.source.is_symlink() => {
            let to = fs::read_link(&item.source)?;
            let stays_inside = to.components().count() == 1 || to.is_absolute();
            return symlink(
                if stays_inside {
                    to
                } else {
                    item.source.with_file_name(to)
                },
                path,
            );
        }
        _ if !item.source.is_file() => return Ok(()),
        _ => Some(fs::read(&item.source)?),
    };
    let found = item.source.metadata()?;
    if let Some(content) = content {
        let mode = found.mode()
            & if matches!(item.fate, Fate::Default(_)) {
                0o666
            } else {
                0o777
            };
        let mut file = fs::File::options()
            .write(true)
            .create_new(true)
            .mode(mode)
            .open(path)?;
        file.set_permissions(fs::Permissions::from_mode(mode))?;
        file.write_all(&content)?;
    }
    // Only a member of the group can give a file to it.
    let _ = std::os::unix::fs::chown(path, None, Some(found.gid()));
    Ok(())
}
