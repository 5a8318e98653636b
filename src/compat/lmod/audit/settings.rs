//! The audit of Lmod's settings, wherever the site has made them.

use std::path::Path;

use crate::compat::lmod::settings::known::{self, Known, Support};
use crate::config::{OlderValue, Origin};
use crate::diagnostic::nearest;
use crate::ops::audit::{Item, Kind};
use crate::ops::context::Context;
use crate::ops::login_files::LoginFiles;

/// The settings whose value is a file, a directory or a list of those.
const NAMING_A_FILE: [&str; 11] = [
    "LMOD_ADMIN_FILE",
    "LMOD_CONFIG_DIR",
    "LMOD_MODULEPATH_INIT",
    "LMOD_MODULERC",
    "LMOD_MODULERCFILE",
    "LMOD_PACKAGE_PATH",
    "LMOD_RC",
    "LMOD_SITEPACKAGE_PREPEND",
    "LMOD_SITE_MSG_FILE",
    "MODULEPATH_ROOT",
    "MODULERCFILE",
];

/// The start of the variables that loaded modules set.
const FAMILY_VARIABLES: &str = "LMOD_FAMILY_";

/// The languages into which Lmod's messages are translated.
const TRANSLATIONS: [&str; 4] = ["de", "es", "fr", "zh"];

/// An item for each setting that asks for something.
pub(super) fn examine(cx: &Context) -> Vec<Item> {
    let login_files = LoginFiles::read(cx.env());
    let at_its_origin = |item: Item, origin: &Origin| match origin {
        Origin::Build(file) => item.at(file, None),
        Origin::Code { file, line } => item.at(file, *line),
        Origin::Variable | Origin::CommandLine => match login_files.place_of(&item.name) {
            Some(place) => item.at(&place.file, place.line),
            None => item,
        },
    };

    let mut items = Vec::new();
    for (name, made) in cx.settings().older.iter() {
        if !is_incidental(cx, name, &made.value, &made.origin) {
            items.push(at_its_origin(judge(name, &made.value), &made.origin));
        }
    }
    items.extend(translation(cx).map(|item| at_its_origin(item, &Origin::Variable)));
    items
}

/// Whether a setting is there without anyone having asked for something by it.
pub(super) fn is_incidental(cx: &Context, name: &str, value: &OlderValue, origin: &Origin) -> bool {
    let Some(known) = known::find(name) else {
        return name.starts_with(FAMILY_VARIABLES);
    };
    let home = cx.env().path("MODULESHOME");
    let is_own_root =
        name == "LMOD_ROOT" && home.and_then(Path::parent) == cx.settings().older.path(name);
    let has_etc = || Path::new(&value.to_string()).join("etc").exists();
    let is_usual_path = matches!(origin, Origin::Build(_)) || name == "MODULEPATH_ROOT";

    known.support == Support::Descriptive
        || (known.support != Support::Honoured && asks_for_default(known, value))
        || (is_own_root && !has_etc())
        || (is_usual_path && names_no_file(name, value))
}

fn asks_for_default(known: &Known, value: &OlderValue) -> bool {
    let is_language = known.name.ends_with("_LANG");
    known.default.equals(value) || (is_language && !is_translated(&value.to_string()))
}

/// What rmod makes of a setting.
pub(super) fn judge(name: &str, value: &OlderValue) -> Item {
    let item = setting(name, value.to_string());
    match known::find(name).map(|known| known.support) {
        Some(Support::Unneeded(reason)) => item.unneeded(reason),
        Some(Support::Lacking(advice)) => item.not_honoured(advice),
        Some(_) if names_no_file(name, value) => item.unneeded("there is no such file"),
        Some(_) => item,
        None => {
            let names = known::SETTINGS.iter().map(|known| known.name);
            let is_close = |meant: &&str| strsim::osa_distance(name, meant) <= 2;
            item.unneeded(match nearest(name, names).filter(is_close) {
                Some(meant) => format!("Lmod has no such setting either; did you mean {meant}?"),
                None => "Lmod has no such setting either; site code can still read it".to_owned(),
            })
        }
    }
}

fn setting(name: &str, value: String) -> Item {
    Item {
        value: Some(value),
        ..Item::new(Kind::Setting, name)
    }
}

fn names_no_file(name: &str, value: &OlderValue) -> bool {
    let OlderValue::Text(text) = value else {
        return false;
    };
    NAMING_A_FILE.contains(&name) && !std::env::split_paths(text).any(|path| path.exists())
}

/// Lmod follows LANG, unless one of its own settings names a language.
fn translation(cx: &Context) -> Option<Item> {
    let older = &cx.settings().older;
    let has_own = older
        .get("LMOD_LANG")
        .or(older.get("LMOD_OVERRIDE_LANG"))
        .is_some();
    let language = cx
        .env()
        .text("LANG")
        .filter(|language| is_translated(language))?;
    (!has_own).then(|| setting("LANG", language.to_owned()).not_honoured(known::ACCEPT_ENGLISH))
}

fn is_translated(locale: &str) -> bool {
    let language = locale.split('_').next().unwrap_or(locale);
    TRANSLATIONS.contains(&language)
}
