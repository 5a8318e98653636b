//! Loads a project file's modules, in versions that fit together on this site.

use std::path::Path;

use super::request::{ChangeRequest, Fitting};
use super::versions;
use crate::catalog::NotFound;
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::engine::Session;
use crate::modulefile::Requirement;
use crate::name::Request;
use crate::ops::context::{Auto, Context};
use crate::ops::fit;
use crate::ops::names::path_text;
use crate::ops::project::error::{AskedIn, Error};
use crate::ops::project::file::Project;

/// Loads the file's modules in place of the session's.
pub fn restore(
    cx: &Context,
    session: &mut Session,
    file: &str,
    request: &ChangeRequest,
) -> Result<()> {
    let project = Project::read(Path::new(file))?;
    session.in_place_of_all(|session| load_project(cx, session, &project, request))
}

/// Loads the file's modules beside the session's.
pub fn load(
    cx: &Context,
    session: &mut Session,
    file: &str,
    request: &ChangeRequest,
) -> Result<()> {
    load_project(cx, session, &Project::read(Path::new(file))?, request)
}

fn load_project(
    cx: &Context,
    session: &mut Session,
    project: &Project,
    request: &ChangeRequest,
) -> Result<()> {
    let mut request = request.clone();
    let may_choose = cx.setup().auto != Auto::Off && !project.depends.is_empty();
    if request.fitting == Fitting::Usual && may_choose {
        request.fitting = Fitting::On;
    }

    // The listed modules are loaded as the user's own, so that each can be swapped or unloaded.
    // A line with alternatives is left to the file.
    let lines = project.depends.iter();
    let lines: Vec<_> = lines.filter(|line| line.any_of.len() == 1).collect();
    if let Err(failure) = load_lines(cx, session, &lines, &request) {
        let others = also_missing(cx, session, &lines, &failure, &request);
        return Err(placed(failure, project, &lines).chain(others));
    }
    if project.is_module {
        load_itself(cx, session, project, &request).map_err(|failure| {
            let choices = project.depends.iter().filter(|line| line.any_of.len() > 1);
            let mut unmet = choices.filter(|line| {
                let mut requests = line.any_of.iter();
                requests.all(|request| cx.catalog().available(request).is_none())
            });
            let failure = failure.at(&project.path, unmet.next().and_then(|line| line.line));
            with_hint_for_file(failure)
        })?;
    }
    Ok(())
}

fn load_lines(
    cx: &Context,
    session: &mut Session,
    lines: &[&Requirement],
    request: &ChangeRequest,
) -> Result<()> {
    let words: Vec<_> = lines
        .iter()
        .map(|line| line.any_of[0].to_string())
        .collect();
    versions::load(cx, session, &words, request)
}

fn load_itself(
    cx: &Context,
    session: &mut Session,
    project: &Project,
    request: &ChangeRequest,
) -> Result<()> {
    let path = path_text(&project.absolute_path()?);
    let file = cx.catalog().best(&path.parse::<Request>()?)?;
    let mut namesakes = session
        .active()
        .iter()
        .filter(|one| one.id.same_name(&file.id));
    let is_needed = |name: &str| {
        let listed = project.depends.iter().flat_map(|line| line.any_of.iter());
        listed
            .map(Request::path)
            .any(|path| path.split('/').next() == Some(name))
    };
    if namesakes.any(|one| one.automatic || is_needed(one.id.name())) {
        let name = file.id.name().to_owned();
        return Err(Error::NameIsTaken { name }.into());
    }
    versions::load(cx, session, &[path], request)
}

/// The failure with the line that has led to it, if one has.
fn placed(failure: Diagnostic, project: &Project, lines: &[&Requirement]) -> Diagnostic {
    let line = lines.iter().rfind(|line| is_blamed(line, &failure));
    // A fault in a modulefile has a place of its own.
    let line = line.or_else(|| {
        let file = path_text(&failure.place.as_ref()?.file);
        let holds = |line: &&&Requirement| file.contains(&format!("/{}", line.any_of[0].path()));
        lines.iter().find(holds)
    });
    let line = line.or(lines.first().filter(|_| lines.len() == 1));
    let line = line.and_then(|line| line.line);
    let failure = if failure.place.is_some() {
        let place = Place::new(&project.path, line);
        failure.also(AskedIn { place })
    } else {
        failure.at(&project.path, line)
    };
    with_hint_for_file(failure)
}

fn is_blamed(line: &Requirement, failure: &Diagnostic) -> bool {
    let request = &line.any_of[0];
    let is_it = |word: &String| word == request.spec() || word == request.text();
    let missing = failure.cause::<NotFound>();
    missing.is_some_and(|missing| is_it(&missing.request))
        || fit::culprits(failure).iter().any(is_it)
}

fn with_hint_for_file(failure: Diagnostic) -> Diagnostic {
    if fit::is_refusal(&failure) && failure.hint.is_none() {
        return failure.also(Error::Clash);
    }
    failure
}

/// A line for each further module that the site lacks. On a new site there are often several.
fn also_missing(
    cx: &Context,
    session: &mut Session,
    lines: &[&Requirement],
    first: &Diagnostic,
    request: &ChangeRequest,
) -> Vec<String> {
    let missing_at = |lines: &[&Requirement], failure: &Diagnostic| {
        failure.cause::<NotFound>()?;
        lines.iter().position(|line| is_blamed(line, failure))
    };
    let Some(index) = missing_at(lines, first) else {
        return Vec::new();
    };
    // The missing module comes last each time, so the search fails before any file is loaded.
    let mut found = Vec::new();
    let mut rest = [&lines[index + 1..], &lines[index..=index]].concat();
    while versions::is_fitting(cx, request)
        && let Err(failure) = load_lines(cx, session, &rest, request)
        && let Some(next) = missing_at(&rest[..rest.len() - 1], &failure)
    {
        let line = rest[next].line.unwrap_or_default();
        found.push(format!("and at line {line}: {}", failure.message));
        rest.drain(..=next);
    }
    found
}
