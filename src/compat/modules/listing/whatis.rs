//! `whatis` and `search`: the modules' descriptions, tree by tree.

use regex_lite::RegexBuilder;

use super::contents::gather;
use super::error::Error;
use super::files::matching_files;
use super::member::Source;
use super::pattern::{self, Extent, Pattern};
use super::request::{Form, ListingRequest};
use super::sheet::{json_document, json_section};
use super::{grid, json};
use crate::catalog::Recorder;
use crate::diagnostic::Result;
use crate::index::Depth;
use crate::modulefile::{Ban, Directive, Mode, ModuleFile};
use crate::name::Request;
use crate::ops::context::Context;
use crate::ops::search::fresh::with_index;

/// A shorter name is padded to this width, on its left.
const NAME_WIDTH: usize = 20;

/// A heading, and the names under it with the lines of their descriptions.
type Section = (String, Vec<(String, Vec<String>)>);

/// Describes every version of the named modules, or all modules if none is named.
pub fn whatis(cx: &Context, request: &ListingRequest) -> Result<String> {
    if request.words.is_empty() {
        return Ok(lay_out(request, &of_all_modules(cx, request)?));
    }
    let patterns = pattern::parse(request.words, Extent::Whole, cx.catalog())?;
    let mut found = with_index(cx, Depth::Names, |index| {
        matching_files(cx, index, request.hidden, &patterns)
    })?;
    for (_, files) in &mut found {
        files.retain(|file| cx.catalog().forbidden(file).is_none());
    }
    if found.iter().all(|(_, files)| files.is_empty()) {
        let file = file_by_path(cx, &patterns[0])?;
        let directory = file.path.parent().unwrap_or(&file.path);
        found = vec![(directory.to_string_lossy().into_owned(), vec![file])];
    }
    let describe = |file: &ModuleFile| (file.id.to_string(), description(cx, file));
    let sections = found.into_iter();
    let sections = sections.map(|(heading, files)| (heading, files.iter().map(describe).collect()));
    Ok(lay_out(request, &sections.collect::<Vec<_>>()))
}

/// The file that a pattern gives the path of, or else the reason why the pattern finds nothing.
fn file_by_path(cx: &Context, pattern: &Pattern) -> Result<ModuleFile> {
    let request: Request = pattern.text.parse()?;
    let file = cx.catalog().best(&request)?;
    cx.catalog().admit(&file)?;
    if !request.is_path() {
        return Err(Error::NoSuchContent(pattern.text.clone()).into());
    }
    Ok(ModuleFile::new(file.id.clone(), file.path.clone()))
}

/// Describes the modules in whose descriptions a regular expression is found, in either case.
pub fn search(cx: &Context, request: &ListingRequest) -> Result<String> {
    let word = match request.words {
        [] => "",
        [word] => word,
        several => return Err(Error::SeveralSearches(several.len()).into()),
    };
    let expression = RegexBuilder::new(word).case_insensitive(true).build();
    let expression = expression.map_err(|it| Error::BadExpression(word.into(), it.to_string()))?;
    let mut sections = of_all_modules(cx, request)?;
    for (_, modules) in &mut sections {
        modules.retain(|(_, lines)| expression.is_match(&lines.join(" ")));
    }
    Ok(lay_out(request, &sections))
}

/// The descriptions come from the index, once it has been checked against the files.
fn of_all_modules(cx: &Context, request: &ListingRequest) -> Result<Vec<Section>> {
    with_index(cx, Depth::Everything, |index| {
        index.refresh_all();
        let mut entries = index.find(request.hidden, |_, _| true);
        entries.retain(|it| index.is_on_modulepath(it) && it.standing().ban != Some(Ban::InForce));
        let mut sections = Vec::new();
        for contents in gather(cx, index, entries, request.hidden)? {
            let mut modules = Vec::new();
            for member in contents.members {
                if let Source::Index(entry) = &member.source {
                    modules.push((member.name, index.details(entry).whatis));
                }
            }
            sections.push((contents.heading, modules));
        }
        Ok(sections)
    })
}

/// A file that fails is described as far as it got, and does not spoil the others.
fn description(cx: &Context, file: &ModuleFile) -> Vec<String> {
    let mut recorder = Recorder::new(cx.catalog(), Mode::Whatis);
    if let Err(fault) = cx.catalog().languages().evaluate(file, &mut recorder) {
        cx.warn(fault);
    }
    let lines = recorder.directives.into_iter().filter_map(|it| match it {
        Directive::Whatis(line) => Some(line),
        _ => None,
    });
    lines.collect()
}

fn lay_out(request: &ListingRequest, sections: &[Section]) -> String {
    let mut parts = Vec::new();
    for (heading, modules) in sections.iter().filter(|(_, it)| !it.is_empty()) {
        if request.form == Form::Json {
            let member = |(name, lines): &(String, Vec<String>)| {
                json::member(name, &[("whatis", json::array(lines))])
            };
            let members: Vec<String> = modules.iter().map(member).collect();
            parts.push(json_section(heading, &members.join(",\n")));
            continue;
        }
        let mut body = String::new();
        for (name, lines) in modules {
            body.extend(
                lines
                    .iter()
                    .map(|it| format!("{name:>NAME_WIDTH$}: {it}\n")),
            );
        }
        if !body.is_empty() {
            parts.push(grid::titled_rule(heading, request.width) + &body);
        }
    }
    match request.form {
        Form::Json => json_document(&parts),
        _ => parts.join("\n"),
    }
}
