//! `savelist`, `stashlist` and `saveshow`, in the forms that Environment Modules gives them.

use std::path::PathBuf;

use serde_json::json;

use super::collections::{lines, of_site};
use crate::collection::{Collection, Collections, Place};
use crate::diagnostic::Result;
use crate::engine::site_modulepath;
use crate::glob;
use crate::machine::local_time_of;
use crate::ops::collections::{DEFAULT_NAME, INITIAL_NAME, stash_time};
use crate::ops::context::Context;
use crate::ops::stash;
use crate::render::printable::printable;

/// The line above and below a report.
pub const RULE: &str = "-------------------------------------------------------------------";

const LONG_HEADING: &str =
    "- Collection ----------------------------------------------.- Last mod. -------\n";

/// The form of a list of collections.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Numbered,
    Terse,
    /// With the time of each save.
    Long,
    Json,
}

/// Which collections `savelist` lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Those of the present target, apart from the stashes.
    Named,
    /// The stashes too, and those of every target.
    All,
}

/// A collection's name and its file.
type Listed = (String, PathBuf);

/// `savelist`. With no pattern, every collection matches.
pub fn savelist(cx: &Context, patterns: &[String], reach: Reach, form: Form) -> String {
    let (mut listed, target) = match reach {
        Reach::Named => (with_files(&cx.collections()), target_words(cx)),
        Reach::All => (of_all_targets(cx), String::new()),
    };
    listed.retain(|(name, _)| reach == Reach::All || stash_time(name).is_none());
    let has_any = !listed.is_empty();
    if !patterns.is_empty() {
        listed.retain(|(name, _)| patterns.iter().any(|one| matches(cx, one, name)));
    }
    let order = cx.settings().dialect.order;
    listed.sort_by(|(one, _), (other, _)| order.compare(one, other));

    let heading = if !has_any {
        format!("No named collection{target}.")
    } else if listed.is_empty() {
        format!("No matching named collection{target}.")
    } else if patterns.is_empty() {
        format!("Named collection list{target}:")
    } else {
        format!("Matching named collection list{target}:")
    };
    lay_out(cx, &heading, &listed, 1, form)
}

/// `stashlist`.
pub fn stashlist(cx: &Context, form: Form) -> String {
    let collections = cx.collections();
    let with_file = |name: String| Some((name.clone(), collections.file_of(&name)?));
    let listed: Vec<_> = stash::names(cx).into_iter().filter_map(with_file).collect();
    let target = target_words(cx);
    let heading = if listed.is_empty() {
        format!("No stash collection{target}.")
    } else {
        format!("Stash collection list{target}:")
    };
    lay_out(cx, &heading, &listed, 0, form)
}

fn with_files(collections: &Collections) -> Vec<Listed> {
    let with_file = |name: String| Some((name.clone(), collections.file_of(&name)?));
    let names = collections.names().into_iter();
    names.filter_map(with_file).collect()
}

/// A target's collections are named with its suffix, as their files are.
fn of_all_targets(cx: &Context) -> Vec<Listed> {
    let mut listed = Vec::new();
    let targets = cx.collections().systems().into_iter().map(Some);
    for target in targets.chain([None]) {
        let suffix = target.as_ref().map(|target| format!(".{target}"));
        let suffix = suffix.unwrap_or_default();
        let mut settings = cx.settings().clone();
        settings.system_name = target;
        let place = Place {
            settings: &settings,
            ..cx.place_of_collections()
        };
        let found = with_files(&Collections::new(place, cx.setup().older_tools.collections));
        listed.extend(found.into_iter().map(|(name, file)| (name + &suffix, file)));
    }
    listed.sort_by(|(one, _), (other, _)| one.cmp(other));
    listed.dedup_by(|(one, _), (other, _)| one == other);
    listed
}

fn matches(cx: &Context, pattern: &str, name: &str) -> bool {
    let older = &cx.settings().older;
    let mut pattern = format!("{pattern}*");
    if older.text("MODULES_SEARCH_MATCH") == Some("contains") {
        pattern.insert(0, '*');
    }
    if older.text("MODULES_ICASE") == Some("never") {
        return glob::matches(pattern.as_bytes(), name.as_bytes());
    }
    let (pattern, name) = (pattern.to_lowercase(), name.to_lowercase());
    glob::matches(pattern.as_bytes(), name.as_bytes())
}

fn target_words(cx: &Context) -> String {
    let target = cx.settings().system_name.as_ref();
    target.map_or_else(String::new, |name| format!(" (for target \"{name}\")"))
}

fn lay_out(cx: &Context, heading: &str, listed: &[Listed], first: usize, form: Form) -> String {
    if form == Form::Json {
        return as_json(cx, listed);
    }
    let mut text = format!("{heading}\n");
    if form == Form::Long && !listed.is_empty() {
        text.insert_str(0, LONG_HEADING);
    }
    for ((name, file), number) in listed.iter().zip(first..) {
        let name = printable(name);
        text.push_str(&match form {
            Form::Numbered => format!("{number:2}) {name}\n"),
            Form::Long => {
                let saved = file.metadata().and_then(|found| found.modified()).ok();
                let time = saved.map(|time| local_time_of(time).strftime("%Y/%m/%d %H:%M:%S"));
                let time = time.map(|time| time.to_string()).unwrap_or_default();
                format!("{name:60}{time}\n")
            }
            Form::Terse | Form::Json => format!("{name}\n"),
        });
    }
    text
}

fn as_json(cx: &Context, listed: &[Listed]) -> String {
    let target = json!(cx.settings().system_name.as_deref().unwrap_or_default());
    let describe = |(name, file): &Listed| {
        let (name, file) = (json!(name), json!(file.to_string_lossy()));
        format!("{name}: {{ \"name\": {name}, \"target\": {target}, \"pathname\": {file}}}")
    };
    let entries: Vec<_> = listed.iter().map(describe).collect();
    format!("{{{}}}\n", entries.join(",\n"))
}

/// `saveshow`. With no name, it shows the default collection, or else the state of a login.
pub fn saveshow(cx: &Context, name: Option<&str>) -> Result<String> {
    let collections = cx.collections();
    let is_missing = collections.file_of(name.unwrap_or(DEFAULT_NAME)).is_none();
    let (title, collection) = if is_missing && name.is_none_or(|name| name == INITIAL_NAME) {
        ("initial environment".to_owned(), of_login(cx)?)
    } else {
        let collection = collections.read(name.unwrap_or(DEFAULT_NAME))?;
        (collection.path.display().to_string(), collection)
    };
    let mut text = format!("{RULE}\n{}:\n\n", printable(&title));
    for line in lines(&collection, cx.place_of_collections()) {
        text.push_str(&format!("{}\n", printable(&line)));
    }
    Ok(format!("{text}\n{RULE}\n"))
}

fn of_login(cx: &Context) -> Result<Collection> {
    let defaults = &cx.settings().default_modules;
    if let Some(initial) = cx.collections().initial().filter(|_| defaults.is_empty()) {
        return initial;
    }
    let trees = site_modulepath(&cx.state()?, cx.env());
    Ok(of_site(trees.as_ref(), defaults))
}
