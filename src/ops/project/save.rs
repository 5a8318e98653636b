//! `save` and `describe`, for a project file.

use std::path::Path;

use super::edit::{NewList, with_list};
use super::error::Error;
use super::file::{Project, holds_collection};
use super::wanted::{
    asked_by_user, is_about, is_site_default, meets, request_for, says_more, text_of,
};
use crate::collection::Member;
use crate::config::whole_file;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Force;
use crate::modulefile::Requirement;
use crate::name::Request;
use crate::ops::collections::DescribeReport;
use crate::ops::context::Context;
use crate::state::Loaded;

const NEW_FILE: &str =
    "# The modules of this project. Load them with `module restore` and the path of this file.\n";

/// What `save` has done to a project file.
#[derive(Default)]
pub struct ProjectReport {
    pub file: String,
    /// The items that have left a file that was there, and those that have come into it.
    pub removed: Vec<String>,
    pub added: Vec<String>,
    /// The site's default modules that are loaded, and are not in the file.
    pub left_out: Vec<String>,
    /// Where the earlier file is kept, if it is replaced as a whole.
    pub kept_as: Option<String>,
}

/// Writes what the user has asked for. Of a project file that is there, only `depends` changes.
/// With `force` the list may be empty, and a file that cannot be updated is replaced.
pub fn save(cx: &Context, file: &str, force: Force) -> Result<ProjectReport> {
    let path = Path::new(file);
    let (text, report) = if !path.exists() {
        written_anew(cx, file, force)?
    } else {
        match updated(cx, file, force) {
            Err(error) if matches!(error.cause(), Some(Error::NothingToSave { .. })) => {
                return Err(error);
            }
            Err(error) if !path.is_file() => return Err(error),
            Err(error) if force == Force::Off && !holds_collection(cx, file) => {
                return Err(error.also(Error::NotUpdated { file: file.into() }));
            }
            Err(_) => {
                let (text, mut report) = written_anew(cx, file, force)?;
                report.kept_as = Some(format!("{file}~"));
                (text, report)
            }
            Ok(update) => update,
        }
    };
    if cx.is_dry_run() {
        return Ok(report);
    }
    if let Some(kept) = &report.kept_as {
        let kept = Path::new(kept);
        std::fs::copy(path, kept).map_err(|error| Diagnostic::io("write", kept, error))?;
    }
    let written = whole_file::save(path, text.as_bytes());
    written.map_err(|error| Diagnostic::io("write", path, error))?;
    Ok(report)
}

fn written_anew(cx: &Context, file: &str, force: Force) -> Result<(String, ProjectReport)> {
    let project = Project::parse(Path::new(file), NEW_FILE)?;
    let (list, left_out) = new_list(cx, &project, force)?;
    let report = ProjectReport {
        file: file.to_owned(),
        left_out,
        ..ProjectReport::default()
    };
    Ok((with_list(NEW_FILE, &project, &list)?, report))
}

fn updated(cx: &Context, file: &str, force: Force) -> Result<(String, ProjectReport)> {
    let path = Path::new(file);
    let project = Project::read(path)?;
    let text =
        std::fs::read_to_string(path).map_err(|error| Diagnostic::io("read", path, error))?;
    let (list, left_out) = new_list(cx, &project, force)?;
    let mut report = ProjectReport {
        file: file.to_owned(),
        left_out,
        ..ProjectReport::default()
    };
    for (old, new) in project.depends.iter().map(text_of).zip(&list.existing) {
        if new.as_ref() != Some(&old) {
            report.removed.push(old);
            report.added.extend(new.clone());
        }
    }
    report.added.extend(list.added.iter().cloned());
    Ok((with_list(&text, &project, &list)?, report))
}

/// The list for the loaded modules, and the site's default modules that it leaves out.
fn new_list(cx: &Context, project: &Project, force: Force) -> Result<(NewList, Vec<String>)> {
    let loaded = cx.state()?.active;
    let mut list = NewList::default();
    for line in &project.depends {
        let is_met = loaded.iter().any(|module| meets(cx, module, line));
        list.existing.push(is_met.then(|| text_of(line)));
    }

    let mut left_out = Vec::new();
    for module in asked_by_user(&loaded, project) {
        let asked = request_for(cx, module);
        let lines = || project.depends.iter();
        if let Some(index) = lines().position(|line| meets(cx, module, line)) {
            let line = &project.depends[index];
            if says_more(module, &asked, line) {
                list.existing[index] = Some(merged(module, &asked, line));
            }
            continue;
        }
        if is_site_default(cx, module) {
            left_out.push(module.id.to_string());
            continue;
        }
        if asked.is_path() {
            let path = asked.to_string();
            cx.warn(Error::SavedByPath { path });
        }
        let mut items = lines().zip(&mut list.existing);
        match items.find(|(line, new)| new.is_none() && is_about(line, module)) {
            Some((_, new)) => *new = Some(asked.to_string()),
            None => list.added.push(asked.to_string()),
        }
    }

    let is_empty = list.added.is_empty() && list.existing.iter().all(Option::is_none);
    let is_unchanged = project.is_module && project.depends.is_empty();
    if is_empty && !is_unchanged && force == Force::Off {
        let file = project.path.display().to_string();
        return Err(Error::NothingToSave { file }.into());
    }
    Ok((list, left_out))
}

/// A line of one request, with the variants that the user has asked for. It takes the user's
/// version too, if it has none.
fn merged(module: &Loaded, asked: &Request, line: &Requirement) -> String {
    let listed = &line.any_of[0];
    let mut variants = listed.variants().clone();
    for variant in asked.variants().iter() {
        variants.set(variant.clone());
    }
    let has_version = listed.text() != module.id.name();
    let base = if has_version { listed } else { asked };
    base.clone().with_variants(&variants).to_string()
}

/// Lists what a project file asks for.
pub fn describe(file: &str) -> Result<DescribeReport> {
    let member = |line: &Requirement| Member {
        module: text_of(line),
        asked: text_of(line),
        automatic: false,
    };
    let project = Project::read(Path::new(file))?;
    Ok(DescribeReport {
        name: file.to_owned(),
        modulepath: None,
        used: None,
        modules: project.depends.iter().map(member).collect(),
    })
}
