//! `avail --fits`: the modules that can be loaded with nothing replaced.

use std::path::PathBuf;

use foldhash::HashSet;

use super::error::Error;
use super::lessons::Lessons;
use super::shell::Shell;
use super::site::{Site, checked};
use crate::diagnostic::Result;
use crate::index::Depth;
use crate::modulefile::ModuleFile;
use crate::ops::context::Context;
use crate::ops::search::fresh::with_index;
use crate::solve::{Beside, Failure};

/// The paths of those of some files that can be loaded beside the loaded modules.
pub fn fitting(cx: &Context, files: &[ModuleFile]) -> Result<HashSet<PathBuf>> {
    let shell = Shell::of(&mut cx.session_for_questions()?).frozen();
    let lessons = Lessons::default();
    let found = with_index(cx, Depth::Everything, |index| {
        checked(cx.catalog(), index, &shell, &lessons, |site| {
            try_each(site, files)
        })
    });
    found.map_err(|failure| match failure {
        Failure::Lookup(error) => error,
        Failure::TooHard => Error::SearchTooLong.into(),
        Failure::DeadEnds(_) => Error::LoadedModulesClash.into(),
    })
}

fn try_each(site: &Site, files: &[ModuleFile]) -> Result<HashSet<PathBuf>, Failure> {
    let mut fitting = HashSet::default();
    let mut fixed = Vec::new();
    for module in &site.shell.modules {
        fixed.push(site.one_of(&[site.node_at(&module.id, &module.file)]));
        fitting.insert(module.file.clone());
    }
    let mut beside = Beside::new(site, &fixed)?;
    for file in files {
        if fitting.contains(&file.path) {
            continue;
        }
        // What a module needs fits too, and has no need to be tried in its turn.
        let wanted = site.one_of(&[site.node_at(&file.id, &file.path)]);
        let additions = beside.additions_for(&wanted)?;
        fitting.extend(additions.iter().map(|pick| pick.file.path.clone()));
    }
    Ok(fitting)
}
