//! A first modulefile for software that is installed under a prefix, or kept in an image.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::Draft;
use super::draft::Container;
use crate::catalog::normal;
use crate::container::build::Source;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{End, Entries, Key, Op};
use crate::name::VersionOrder;

const LIBRARIES: [&str; 4] = [
    "lib",
    "lib64",
    "lib/x86_64-linux-gnu",
    "lib/aarch64-linux-gnu",
];

pub(super) fn utf8(path: &Path) -> Result<String> {
    path.to_str().map(String::from).ok_or_else(|| {
        Diagnostic::fault(format!("{} is not UTF-8, as YAML must be", path.display()))
    })
}

fn inside(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect()
}

pub fn add_prefix(draft: &mut Draft, typed: &Path) -> Result<()> {
    std::fs::read_dir(typed).map_err(|error| Diagnostic::io("list", typed, error))?;
    let has_dots = typed
        .components()
        .any(|part| part == std::path::Component::ParentDir);
    let root = typed
        .canonicalize()
        .ok()
        .filter(|_| has_dots)
        .unwrap_or_else(|| normal(typed));
    if utf8(&root)?.contains(':') {
        return Err(Diagnostic::fault(format!(
            "{} holds a colon, which no search path can",
            root.display()
        )));
    }
    let under = |names: &[&str]| {
        let mut folders: Vec<_> = names
            .iter()
            .map(|name| root.join(name))
            .filter(|folder| folder.is_dir())
            .collect();
        folders.dedup_by_key(|folder| folder.canonicalize().ok());
        folders
    };
    let holding = |signs: &[&str]| {
        let is_one = |file: &PathBuf| {
            file.file_name().is_some_and(|name| {
                name.to_string_lossy()
                    .split('.')
                    .skip(1)
                    .any(|part| signs.contains(&part))
            })
        };
        under(&LIBRARIES)
            .into_iter()
            .filter(|folder| inside(folder).iter().any(is_one))
            .collect::<Vec<_>>()
    };
    let is_program = |file: &PathBuf| {
        file.metadata()
            .is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
    };
    let mut programs = under(&["bin", "sbin"]);
    programs.extend(
        (programs.is_empty() && inside(&root).iter().any(is_program)).then(|| root.clone()),
    );
    let is_developed_against =
        !under(&["include", "lib/cmake", "lib64/cmake", "share/cmake"]).is_empty();
    let found = [
        ("PATH", programs),
        ("LD_LIBRARY_PATH", holding(&["so"])),
        ("LIBRARY_PATH", holding(&["so", "a"])),
        ("CPATH", under(&["include"])),
        ("MANPATH", under(&["share/man", "man"])),
        (
            "PKG_CONFIG_PATH",
            under(&["lib/pkgconfig", "lib64/pkgconfig", "share/pkgconfig"]),
        ),
        (
            "CMAKE_PREFIX_PATH",
            is_developed_against
                .then(|| root.clone())
                .into_iter()
                .collect(),
        ),
        // A Python of its own finds its packages by itself, and they would mislead any other.
        (
            "PYTHONPATH",
            if root.join("bin/python3").exists() {
                Vec::new()
            } else {
                python_packages(under(&LIBRARIES))
            },
        ),
    ];
    if found.iter().all(|(_, folders)| folders.is_empty()) {
        let hint = "name the folder that holds bin or lib".to_owned();
        return Err(Diagnostic::fault(format!(
            "{} has no programs, libraries, headers or manuals",
            root.display()
        ))
        .hint(hint));
    }
    for (variable, folders) in found.iter().filter(|(_, folders)| !folders.is_empty()) {
        let joined = folders
            .iter()
            .map(|folder| utf8(folder))
            .collect::<Result<Vec<_>>>()?
            .join(":");
        draft
            .edit(
                &Key::own(variable),
                &Op::add(Entries::colon_separated(joined), End::Front),
            )
            .map_err(Diagnostic::fault)?;
    }
    draft.root = Some(utf8(&root)?);
    Ok(())
}

/// Those for the newest Python.
fn python_packages(libraries: Vec<PathBuf>) -> Vec<PathBuf> {
    let pythons = libraries.iter().flat_map(|folder| inside(folder));
    let mut all: Vec<_> = pythons
        .flat_map(|python| ["site-packages", "dist-packages"].map(|name| python.join(name)))
        .filter(|folder| folder.is_dir())
        .collect();
    let python = |folder: &PathBuf| {
        folder
            .parent()
            .and_then(Path::file_name)
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let newest = all
        .iter()
        .map(python)
        .max_by(|a, b| VersionOrder::Dictionary.compare(a, b));
    all.retain(|folder| Some(python(folder)) == newest);
    all
}

pub fn add_image(draft: &mut Draft, typed: &Path, commands: Vec<String>) -> Result<()> {
    let image = match Source::of(typed) {
        Source::Uri(uri) if uri.as_str().ends_with('/') => {
            return Err(Diagnostic::fault(format!("{uri} names no image")));
        }
        Source::Uri(uri) => uri.to_string(),
        Source::Path(path) => utf8(&crate::container::Image::open(&path)?.path)?,
    };
    draft.container = Some(Container { image, commands });
    Ok(())
}
