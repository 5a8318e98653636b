//! `save`, `savelist`, `describe` and `disable`, as scripts that were written for Lmod know them.
//!
//! Lmod only warns when it does not save a collection, or does not find one. The status is 0 then.

use std::path::Path;

use super::{PIN_VERSIONS, is_fit_name, system_suffix};
use crate::collection::{self, Member};
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::engine::Force;
use crate::name::below;
use crate::ops::collections::{self, DisableReport, SYSTEM_NAME, SaveReport};
use crate::ops::context::Context;
use crate::ops::project;
use crate::render::page::{Cell, HEADING, PLAIN, Page, Render};
use crate::shell::ShellCode;

/// Why a collection is not saved.
#[derive(Debug, thiserror::Error)]
enum NotSaved {
    #[error("{0} is not saved: the name of a collection cannot hold a dot")]
    Dot(String),
    #[error("{0} is not saved: that name stands for the site's default modules")]
    Reserved(String),
    #[error("{0} is not saved: no modules are loaded")]
    Empty(String),
}

impl Cause for NotSaved {
    fn hint(&self) -> Option<String> {
        match self {
            NotSaved::Empty(name) => Some(format!("module --force save {name}")),
            NotSaved::Dot(name) if project::file::has_ending(Path::new(name)) => {
                let word = ShellCode::as_typed(&format!("./{name}"));
                Some(format!("for a project file: module save {word}"))
            }
            _ => None,
        }
    }
}

/// The names of the collections of this system.
pub struct Names {
    names: Vec<String>,
    /// The terse form has the names of Lmod's files, which end in that of the system.
    suffix: String,
}

/// What one collection holds.
pub struct Contents {
    name: String,
    used: Vec<String>,
    modules: Vec<String>,
}

/// Saves the loaded modules, unless Lmod would not.
pub fn save(cx: &Context, name: &str, force: Force) -> Result<Option<SaveReport>> {
    let is_own = || cx.collections().own_names().iter().any(|own| own == name);
    let refusal = if name == SYSTEM_NAME {
        NotSaved::Reserved(name.to_owned())
    } else if !is_fit_name(name) && !name.contains('/') && !is_own() {
        NotSaved::Dot(name.to_owned())
    } else if force == Force::Off && cx.state()?.active.is_empty() {
        NotSaved::Empty(name.to_owned())
    } else {
        return collections::save(cx, name, force).map(Some);
    };
    cx.listener().warning(&refusal.into());
    Ok(None)
}

/// Lists the collections, without the files of Lmod's that belong to other systems.
pub fn savelist(cx: &Context) -> Names {
    let own = cx.collections().own_names();
    let mut names = collections::savelist(cx).collections;
    names.retain(|name| own.contains(name) || (is_fit_name(name) && !name.starts_with("__")));
    let suffix = system_suffix(cx.place_of_collections());
    Names { names, suffix }
}

/// Reads a collection. A name that the terse `savelist` has given will do too.
pub fn describe(cx: &Context, typed: &str) -> Result<Contents> {
    let suffix = system_suffix(cx.place_of_collections());
    let name = typed.strip_suffix(&suffix).unwrap_or(typed);
    let report = collections::describe(cx, name)?;
    let pins = cx.settings().older.is_on(PIN_VERSIONS);
    let as_lmod_has_it = |member: Member| {
        let is_bare_name = below(&member.module, &member.asked).is_some();
        if is_bare_name && !pins {
            member.asked
        } else {
            member.module
        }
    };
    Ok(Contents {
        name: report.name,
        used: report.used.unwrap_or_default(),
        modules: report.modules.into_iter().map(as_lmod_has_it).collect(),
    })
}

/// Disables a collection, if there is one of that name.
pub fn disable(cx: &Context, name: &str) -> Result<Option<DisableReport>> {
    match collections::disable(cx, name) {
        Err(error) if is_absence(&error) => {
            cx.warn(error);
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

/// Whether a failure is only that there is no collection of the name.
pub fn is_absence(error: &Diagnostic) -> bool {
    matches!(error.cause(), Some(collection::Error::NotFound { .. }))
}

impl Render for Names {
    fn render(&self, page: &mut Page) {
        if self.names.is_empty() {
            page.line(PLAIN, "No named collections.");
            return;
        }
        page.line(HEADING, "Named collection list :");
        page.columns(&numbered(&self.names));
    }

    fn render_terse(&self, page: &mut Page) {
        for name in &self.names {
            page.line(PLAIN, &format!("{name}{}", self.suffix));
        }
    }
}

impl Contents {
    /// The commands that add the user's trees. The last one to run puts its tree first.
    fn use_lines(&self) -> impl Iterator<Item = String> {
        let trees = self.used.iter().rev();
        trees.map(|tree| format!("module use {tree}"))
    }
}

impl Render for Contents {
    fn render(&self, page: &mut Page) {
        page.line(HEADING, &format!("Collection \"{}\" contains:", self.name));
        for line in self.use_lines() {
            page.line(PLAIN, &format!("  {line}"));
        }
        page.columns(&numbered(&self.modules));
    }

    fn render_terse(&self, page: &mut Page) {
        for line in self.use_lines().chain(self.modules.iter().cloned()) {
            page.line(PLAIN, &line);
        }
    }
}

fn numbered(names: &[String]) -> Vec<Cell> {
    let texts = names.iter().zip(1..);
    let cells = texts.map(|(name, number)| Cell::new(PLAIN, format!("{number}) {name}")));
    cells.collect()
}
