//! `whatis` and `search`: the modules' descriptions, tree by tree.

use std::collections::BTreeSet;

use regex_lite::RegexBuilder;

use super::contents::{Contents, Source, all_entries, gather};
use super::error::Error;
use super::pattern::{self, Extent, Pattern};
use super::request::{Form, ListingRequest, Versions};
use super::scan::Scan;
use super::select::{Selection, Selector};
use super::sheet::{json_document, json_section};
use super::{grid, json};
use crate::catalog::Recorder;
use crate::diagnostic::Result;
use crate::index::{Depth, Hidden, Index};
use crate::modulefile::{Ban, Directive, Mode, ModuleFile};
use crate::name::{Request, VersionOrder};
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
    let patterns = pattern::parse(request.words, Extent::Whole, cx.settings())?;
    let mut found = with_index(cx, Depth::Names, |index| {
        matching_files(cx, index, request, &patterns)
    })?;
    if found.iter().all(|(_, files)| files.is_empty()) {
        // This finds a file by its path, or else says why there is none.
        let file = cx.catalog().best(&patterns[0].text.parse()?)?;
        cx.catalog().admit(&file)?;
        if patterns[0].looks_inside() || !file.path.starts_with(&patterns[0].text) {
            return Err(cx.catalog().missing(&Request::exactly(&file.id)));
        }
        let directory = file.path.parent().unwrap_or(&file.path);
        let copy = ModuleFile::new(file.id.clone(), file.path.clone());
        found = vec![(directory.to_string_lossy().into_owned(), vec![copy])];
    }
    let describe = |file: &ModuleFile| (file.id.to_string(), description(cx, file));
    let sections = found.into_iter();
    let sections = sections.map(|(heading, files)| (heading, files.iter().map(describe).collect()));
    Ok(lay_out(request, &sections.collect::<Vec<_>>()))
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
        for contents in gather(cx, index, entries)? {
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

/// For each tree, the files of the matching modules, and those that matching aliases lead to.
fn matching_files(
    cx: &Context,
    index: &Index,
    request: &ListingRequest,
    patterns: &[Pattern],
) -> Result<Vec<(String, Vec<ModuleFile>)>> {
    let sections = gather(cx, index, all_entries(index))?;
    let mut paths = BTreeSet::new();
    let mut found = Vec::new();
    for contents in &sections {
        let mut files = Vec::new();
        for at in pick(cx, index, contents, request.hidden, patterns) {
            let member = &contents.members[at];
            if let Source::Alias(target) = &member.source {
                let file = target
                    .parse()
                    .ok()
                    .and_then(|it| cx.catalog().best(&it).ok());
                paths.extend(file.map(|file| (file.id.to_string(), file.path.clone())));
            }
            files.extend(
                member
                    .file(index)
                    .filter(|_| member.standing.ban != Some(Ban::InForce)),
            );
        }
        found.push((contents.heading.clone(), files));
    }

    for (contents, (_, files)) in sections.iter().zip(&mut found) {
        for (name, path) in &paths {
            let members = contents
                .members
                .iter()
                .filter(|member| member.name == *name);
            let targets = members.filter_map(|member| member.file(index));
            files.extend(targets.filter(|file| file.path == *path));
        }
        files
            .sort_by(|one, other| VersionOrder::Dictionary.compare(one.id.full(), other.id.full()));
        files.dedup_by(|one, other| one.id.full() == other.id.full());
    }
    Ok(found)
}

fn pick(
    cx: &Context,
    index: &Index,
    contents: &Contents,
    hidden: Hidden,
    patterns: &[Pattern],
) -> BTreeSet<usize> {
    let selector = Selector {
        hidden,
        versions: Versions::All,
        is_in_depth: true,
        lists_symbols: false,
        has_implicit_defaults: true,
    };
    let mut selection = Selection::default();
    for pattern in patterns {
        let mut is_wanted = |at: usize| {
            let meets = |file: ModuleFile| {
                Scan::of(cx.catalog(), &file).meets(pattern, &cx.catalog().tags(&file))
            };
            !pattern.looks_inside() || contents.members[at].file(index).is_some_and(meets)
        };
        selector.pick(contents, pattern, &mut is_wanted, &mut selection);
    }
    selection.members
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
