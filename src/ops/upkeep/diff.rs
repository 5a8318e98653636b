//! `site diff`: what a roll-out changes for users.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::PathBuf;

use serde::Serialize;

use super::breakage;
use super::effects::Effects;
use super::error::Error;
use super::graph::Build;
use super::relocation::Relocation;
use super::snapshot::{Meanings, Snapshot};
use crate::catalog::normal;
use crate::diagnostic::{Diagnostic, Result};
use crate::ops::context::Context;

/// How two states of a site differ. Each list is sorted by name.
#[derive(Serialize)]
pub struct DiffReport {
    /// Every tree was compared, and nothing differs.
    pub ok: bool,
    pub added: Vec<Build>,
    pub removed: Vec<Build>,
    pub defaults: Vec<Moved>,
    pub aliases: Vec<Moved>,
    pub changed: Vec<Changed>,
    pub broken: Vec<Broken>,
}

/// A name that comes to stand for another module.
#[derive(Serialize)]
pub struct Moved {
    #[serde(flatten)]
    pub build: Build,
    pub old: Option<String>,
    pub new: Option<String>,
}

/// A module that does something else, with the calls that only one side makes. There are none if
/// the file's text differs and neither side can be evaluated.
#[derive(Serialize)]
pub struct Changed {
    #[serde(flatten)]
    pub build: Build,
    pub old: Vec<String>,
    pub new: Vec<String>,
}

/// A module that will not load.
#[derive(Serialize)]
pub struct Broken {
    #[serde(flatten)]
    pub build: Build,
    pub reason: String,
}

/// Compares two sites, each of which is given as a value of MODULEPATH.
pub fn diff(cx: &Context, old: &OsStr, new: &OsStr) -> Result<DiffReport> {
    let (old_roots, new_roots) = (roots(old)?, roots(new)?);
    let bare = cx.env_without_modules()?;
    let old = Snapshot::take(cx, &old_roots, &bare);
    let new = Snapshot::take(cx, &new_roots, &bare);
    if old.builds.is_empty() && new.builds.is_empty() {
        return Err(Error::NothingToCompare.into());
    }
    let relocation = Relocation::new(&old_roots, &new_roots, &old.graph);
    let passed_over = relocation.passed_over(&new.graph);
    let is_complete = passed_over.is_none();
    if let Some(warning) = passed_over {
        cx.warn(warning);
    }

    let mut defaults = moved(&old.defaults, &new.defaults);
    // A name that comes or goes is among the added or the removed.
    defaults.retain(|default| default.old.is_some() && default.new.is_some());
    let mut report = DiffReport {
        ok: false,
        added: only_in(&new, &old),
        removed: only_in(&old, &new),
        defaults,
        aliases: moved(&old.aliases, &new.aliases),
        changed: Vec::new(),
        broken: Vec::new(),
    };
    let reasons = breakage::reasons(&old, &new);
    for (build, &module) in &new.builds {
        if let Some(reason) = reasons[module].clone() {
            let build = build.clone();
            report.broken.push(Broken { build, reason });
        }
        if let Some(&before) = old.builds.get(build) {
            let (before, after) = (&old.effects[before], &new.effects[module]);
            let change = change(build, before, after, &relocation);
            report.changed.extend(change);
        }
    }
    let is_same = report.modules().next().is_none();
    report.ok = is_complete && is_same;
    Ok(report)
}

impl DiffReport {
    /// Every module, name and alias that the report speaks of, with repeats.
    pub fn modules(&self) -> impl Iterator<Item = &Build> {
        let moved = self.defaults.iter().chain(&self.aliases);
        let listed = self.added.iter().chain(&self.removed);
        listed
            .chain(moved.map(|moved| &moved.build))
            .chain(self.changed.iter().map(|changed| &changed.build))
            .chain(self.broken.iter().map(|broken| &broken.build))
    }
}

fn roots(modulepath: &OsStr) -> Result<Vec<PathBuf>> {
    let mut roots = Vec::new();
    for root in std::env::split_paths(modulepath) {
        std::fs::read_dir(&root).map_err(|error| Diagnostic::io("list", &root, error))?;
        roots.push(normal(&root));
    }
    Ok(roots)
}

fn only_in(site: &Snapshot, other: &Snapshot) -> Vec<Build> {
    let builds = site.builds.keys();
    let own = builds.filter(|build| !other.builds.contains_key(*build));
    own.cloned().collect()
}

fn moved(old: &Meanings, new: &Meanings) -> Vec<Moved> {
    let names: BTreeSet<&Build> = old.keys().chain(new.keys()).collect();
    let differ = |name: &&Build| old.get(*name) != new.get(*name);
    let describe = |name: &Build| Moved {
        build: name.clone(),
        old: old.get(name).cloned(),
        new: new.get(name).cloned(),
    };
    names.into_iter().filter(differ).map(describe).collect()
}

fn change(build: &Build, old: &Effects, new: &Effects, moves: &Relocation) -> Option<Changed> {
    // The calls of a file that has just broken stop short, and it is listed as broken.
    if old.fault.is_none() && new.fault.is_some() {
        return None;
    }
    let is_same = |before: &String, after: &String| moves.is_same(before, after, &old.file);
    let mut pairs = old.calls.iter().zip(&new.calls);
    let calls_agree =
        old.calls.len() == new.calls.len() && pairs.all(|(before, after)| is_same(before, after));
    let text = |effects: &Effects| std::fs::read(&effects.file).ok();
    if calls_agree && (old.fault.is_none() || text(old) == text(new)) {
        return None;
    }

    let (mut gone, mut come) = (Vec::new(), new.calls.clone());
    for before in &old.calls {
        match come.iter().position(|after| is_same(before, after)) {
            Some(place) => drop(come.remove(place)),
            None => gone.push(before.clone()),
        }
    }
    if gone.is_empty() && come.is_empty() {
        // The same calls come in another order.
        let pairs = old.calls.iter().cloned().zip(new.calls.iter().cloned());
        let misplaced = pairs.filter(|(before, after)| !is_same(before, after));
        (gone, come) = misplaced.unzip();
    }
    if let (Some(fault), None) = (&old.fault, &new.fault) {
        gone.push(format!("fails: {fault}"));
    }
    Some(Changed {
        build: build.clone(),
        old: gone,
        new: come,
    })
}
