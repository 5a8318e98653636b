//! `--config`, `--miniConfig` and `--config-json`: the settings in force, under Lmod's names.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use serde_json::{Value, json};

use crate::compat::lmod::lmodrc::{self, Lmodrc};
use crate::compat::lmod::programs::version_text;
use crate::compat::lmod::settings::known::{self, Known, Support};
use crate::config::{Fallback, LMOD_VERSION};
use crate::diagnostic::Result;
use crate::lang::Data;
use crate::ops::context::Context;
use crate::render::printable::printable;

/// How Lmod shows a setting that has no value.
const NO_VALUE: &str = "<empty>";

/// The JSON keys of the settings that have one, and that are not fixed by Lmod's build.
const OTHER_KEYS: [(&str, &str); 10] = [
    ("LMOD_AVAIL_STYLE", "avail_style"),
    ("LMOD_IGNORE_CACHE", "spdr_ignore"),
    ("LMOD_LANG", "lang"),
    ("LMOD_PAGER", "pager"),
    ("LMOD_PAGER_OPTS", "pager_opts"),
    ("LMOD_RC", "rc"),
    ("LMOD_SYSTEM_DEFAULT_MODULES", "sysDfltM"),
    ("LMOD_SYSTEM_NAME", "sysName"),
    ("LMOD_THRESHOLD", "tm_threshold"),
    ("LMOD_TRACING", "tracing"),
];

/// Something that is reported beside the settings: its JSON key, its label and its value.
type Fact = (&'static str, &'static str, String);

/// `--config`.
pub fn in_full(cx: &Context) -> Result<String> {
    let lmodrc = Lmodrc::read(cx)?;
    let mut rows = vec![["Description".to_owned(), "Value".to_owned()]];
    for (_, label, value) in facts(cx, &lmodrc) {
        rows.push([label.to_owned(), value]);
    }
    for known in settings() {
        rows.push([known.name.to_owned(), value_of(cx, known)]);
    }
    let mut text = format!("{}\n{}\n{}", version_text(), table(&rows), changes(cx));

    text.push_str("\nActive RC file(s):\n------------------\n");
    for file in lmodrc::existing_files(cx.catalog()) {
        let _ = writeln!(text, "{}", file.path.display());
    }
    if !lmodrc.caches.is_empty() {
        let mut rows = vec![["Cache Directory".to_owned(), "Time Stamp File".to_owned()]];
        rows.extend(caches(&lmodrc));
        let _ = write!(text, "\n{}", table(&rows));
    }
    Ok(printable(&text).into_owned())
}

/// `--miniConfig`.
pub fn in_brief(cx: &Context) -> String {
    printable(&format!("{}\n{}", version_text(), changes(cx))).into_owned()
}

/// `--config-json`.
pub fn as_json(cx: &Context) -> Result<String> {
    let lmodrc = Lmodrc::read(cx)?;
    let mut values = BTreeMap::new();
    for (key, _, value) in facts(cx, &lmodrc) {
        values.insert(key, Value::from(value));
    }
    values.insert("numSC", lmodrc.caches.len().into());
    for known in settings() {
        let other_key = OTHER_KEYS.iter().find(|(name, _)| *name == known.name);
        let Some(key) = known.build_key.or(other_key.map(|(_, key)| *key)) else {
            continue;
        };
        let text = value_of(cx, known);
        match (known.default, text.parse::<i64>()) {
            (Fallback::Number(_), Ok(number)) => values.insert(key, number.into()),
            _ => values.insert(key, text.into()),
        };
    }

    let files = lmodrc::existing_files(cx.catalog());
    let files: Vec<String> = files.iter().map(|file| shown(Some(&file.path))).collect();
    let properties = data_as_json(&lmodrc.definitions);
    let mut report = json!({"configT": values, "rcfileA": files, "propT": properties});
    if !lmodrc.caches.is_empty() {
        report["cache"] = json!(caches(&lmodrc));
    }
    Ok(format!("{report}\n"))
}

/// The settings that ask for something, in the order of their names.
fn settings() -> Vec<&'static Known> {
    let all = known::SETTINGS.iter();
    let mut settings: Vec<_> = all
        .filter(|known| known.support != Support::Descriptive)
        .collect();
    settings.sort_by_key(|known| known.name);
    settings
}

fn facts(cx: &Context, lmodrc: &Lmodrc) -> Vec<Fact> {
    let code = &cx.settings().site_code;
    let package = code.package.as_deref();
    let package = package.map_or("standard".into(), |file| shown(Some(file)));
    let mut preludes = code.preludes.iter();
    let config = preludes.find(|file| file.ends_with("lmod_config.lua"));
    let config = config.map_or("no".into(), |file| shown(Some(file)));
    let cache_count = lmodrc.caches.len().to_string();
    let user_cache = shown(cx.settings().cache_dir.as_deref());
    let shell = cx.setup().invocation.shell.name();
    vec![
        ("lmodV", "Lmod version", LMOD_VERSION.into()),
        ("luaV", "Lua Version", "Lua 5.4".into()),
        ("lmod_cfg", "lmod_config.lua location", config),
        ("sitePkg", "Site Pkg location", package),
        ("numSC", "number of cache dirs", cache_count),
        ("usrCacheDir", "User Cache Directory", user_cache),
        ("shell", "User shell", shell.into()),
    ]
}

/// The version, MODULEPATH, and the settings that are not at their defaults.
fn changes(cx: &Context) -> String {
    let modulepath = cx.env().text("MODULEPATH").unwrap_or("<unknown>");
    let mut text = format!(
        "Lmod Version: {LMOD_VERSION}\nMODULEPATH:   {modulepath}\n\n\
         Changes from Default Configuration\n----------------------------------\n\n"
    );
    let mut rows = vec![["Name", "Where Set", "Default", "Value"].map(String::from)];
    for known in settings() {
        let made = cx.settings().older.get(known.name);
        if let Some(made) = made.filter(|made| !known.default.equals(&made.value)) {
            let origin = made.origin.describe("the environment");
            let value = value_of(cx, known);
            rows.push([known.name.into(), origin, default_of(known), value]);
        }
    }
    if rows.len() == 1 {
        text.push_str("--- None ---\n");
    } else {
        text.push_str(&table(&rows));
    }
    text
}

fn value_of(cx: &Context, known: &Known) -> String {
    let Some(made) = cx.settings().older.get(known.name) else {
        return default_of(known);
    };
    match (known.default, made.value.to_string()) {
        (Fallback::Yes | Fallback::No, _) if made.value.means_yes() => "yes".into(),
        (Fallback::Yes | Fallback::No, _) => "no".into(),
        (_, text) if text.is_empty() => NO_VALUE.into(),
        (_, text) => text,
    }
}

fn default_of(known: &Known) -> String {
    match known.default {
        Fallback::Yes => "yes".into(),
        Fallback::No => "no".into(),
        Fallback::Number(number) => number.to_string(),
        Fallback::Text("") | Fallback::Unset => NO_VALUE.into(),
        Fallback::Text(text) => text.into(),
    }
}

fn caches(lmodrc: &Lmodrc) -> Vec<[String; 2]> {
    let caches = lmodrc.caches.iter();
    caches
        .map(|cache| [Some(&*cache.directory), cache.timestamp.as_deref()].map(shown))
        .collect()
}

fn shown(path: Option<&Path>) -> String {
    path.map_or(NO_VALUE.into(), |path| path.display().to_string())
}

/// Rows in aligned columns. The first holds the headings, which are underlined.
fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> String {
    let underlines = rows[0].clone().map(|heading| "-".repeat(heading.len()));
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        let lengths = rows.iter().map(|row| row[column].chars().count());
        lengths.max().unwrap_or_default()
    });
    let mut text = String::new();
    for row in [&rows[0], &underlines].into_iter().chain(&rows[1..]) {
        let cells = row.iter().zip(widths);
        let cells = cells.map(|(cell, width)| format!("{cell:width$}  "));
        let _ = writeln!(text, "{}", cells.collect::<String>().trim_end());
    }
    text
}

fn data_as_json(data: &Data) -> Value {
    match data {
        Data::Truth(truth) => json!(truth),
        Data::Integer(number) => json!(number),
        Data::List(items) => items.iter().map(data_as_json).collect(),
        Data::Table(fields) => {
            let fields = fields.iter();
            fields
                .map(|(key, value)| (key, data_as_json(value)))
                .collect()
        }
        other => json!(other.text()),
    }
}
