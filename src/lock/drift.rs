//! What is no longer as a lock has it. Each function gives a line for each difference.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::format::{self, Lock};
use crate::container::build::Source;
use crate::container::{Store, commands};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest;
use crate::env::{Key, Op};
use crate::modulefile::Container;
use crate::state::Recording;

fn place(image: &str, store: &Store) -> Option<PathBuf> {
    match Source::of(image.as_ref()) {
        Source::Uri(uri) => store.find(&uri),
        Source::Path(path) => Some(path).filter(|path| path.is_file()),
    }
}

fn stamp(file: &Path) -> Option<String> {
    file.metadata().ok().map(|found| {
        format!(
            "{} bytes at {}.{:09}",
            found.len(),
            found.mtime(),
            found.mtime_nsec()
        )
    })
}

pub(super) fn locked_image(
    own: &Container,
    store: &Store,
    warn: &dyn Fn(Diagnostic),
) -> Result<format::Container> {
    let mut locked = format::Container::new(own)?;
    match place(&locked.image, store) {
        // The registry vouches for such an image, and any conversion of it will do.
        _ if locked.image.contains("@sha256:") => {}
        Some(file) => (locked.stamp, locked.sha256) = (stamp(&file), Some(Store::digest(&file)?)),
        None => {
            let (why, hint) = match Source::of(locked.image.as_ref()) {
                Source::Uri(uri) => (
                    "it is not pulled",
                    Some(format!("rmod container pull {uri}; then lock again")),
                ),
                Source::Path(_) => ("it is not a file", None),
            };
            warn(
                Diagnostic::refused(format!(
                    "the lock has no digest for {}: {why}",
                    locked.image
                ))
                .hint(hint),
            );
        }
    }
    Ok(locked)
}

impl Lock {
    /// What can be known before any modulefile is run.
    pub fn drift_on_disk(&self, dialect: &str, store: &Store) -> Vec<String> {
        let mut lines = Vec::new();
        if self.dialect != dialect {
            lines.push(format!(
                "the dialect is {dialect}, and was {}",
                self.dialect
            ));
        }
        for format::Module {
            module,
            file,
            sha256,
            container,
            ..
        } in &self.modules
        {
            // A file that has gone may be found elsewhere on MODULEPATH.
            if digest::of_file(file.as_ref()).is_ok_and(|now| now != *sha256) {
                lines.push(format!("{module}: {file} has changed"));
            }
            let Some(format::Container {
                image,
                sha256: Some(sha256),
                stamp: then,
                ..
            }) = container
            else {
                continue;
            };
            match place(image, store) {
                None => lines.push(format!("{module}: its image, {image}, is missing")),
                Some(file)
                    if stamp(&file) == *then
                        || Store::digest(&file).is_ok_and(|now| now == *sha256) => {}
                Some(_) => lines.push(format!("{module}: its image, {image}, has changed")),
            }
        }
        lines
    }

    /// `now` is what loading the lock's modules has given.
    pub fn drift_in_modules(&self, now: &Recording) -> Vec<String> {
        let mut lines = Vec::new();
        for locked in &self.modules {
            let module = &locked.module;
            match now
                .modules
                .iter()
                .find(|(loaded, _)| loaded.id.full() == module)
            {
                None => lines.push(format!(
                    "{module} is no longer loaded by its name: {} was its file",
                    locked.file
                )),
                Some((loaded, container)) => {
                    let is_same =
                        || digest::of_file(&loaded.file).is_ok_and(|now| now == locked.sha256);
                    if loaded.file != Path::new(&locked.file) && !is_same() {
                        lines.push(format!(
                            "{module}: {} has taken the place of {}",
                            loaded.file.display(),
                            locked.file
                        ));
                    }
                    let image = container.as_ref().map(|own| own.image.to_string());
                    if image.as_ref() != locked.container.as_ref().map(|then| &then.image) {
                        lines.push(format!(
                            "{module}: its image is now {}",
                            image.as_deref().unwrap_or("none")
                        ));
                    }
                }
            }
        }
        let added = now.modules.iter().filter(|(loaded, _)| {
            self.modules
                .iter()
                .all(|old| old.module != loaded.id.full())
        });
        lines.extend(
            added.map(|(loaded, _)| format!("{} is loaded too, and is not in the lock", loaded.id)),
        );
        lines
    }
}

/// Whatever the order of the steps. A module's file may be the same and yet read another value or another file.
pub fn different_effects(then: &Recording, now: &Recording) -> Vec<String> {
    let mut all: BTreeMap<(&str, &Key), [Vec<String>; 2]> = BTreeMap::new();
    for (side, recording) in [then, now].into_iter().enumerate() {
        for (module, key, op) in &recording.steps {
            all.entry((recording.modules[*module].0.id.full(), key))
                .or_default()[side]
                .push(described(op));
        }
    }
    let line = |((module, key), mut sides): ((&str, &Key), [Vec<String>; 2])| {
        sides.iter_mut().for_each(|steps| steps.sort());
        let [then, now] = sides.map(|steps| {
            if steps.is_empty() {
                "nothing".to_owned()
            } else {
                steps.join(", ")
            }
        });
        (then != now).then(|| format!("{module}: for {key} it gave {then}, and now gives {now}"))
    };
    all.into_iter().filter_map(line).collect()
}

fn described(op: &Op) -> String {
    match op {
        Op::Set(value) => format!("{value:?}"),
        Op::Add { entries, .. } if commands::is_folder(&entries.joined) => {
            "its container's commands".to_owned()
        }
        Op::Add { entries, .. } => format!("the entry {:?}", entries.joined),
        Op::Remove(entries) => format!("a removal of {:?}", entries.joined),
        Op::Unset | Op::Seed { .. } => "an unset".to_owned(),
    }
}
