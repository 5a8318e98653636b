//! The audit of the options that variables and siteconfig.tcl have set.

use crate::compat::lmod::settings::known::Support;
use crate::compat::modules::settings::known::{self, Known, OPTIONS};
use crate::config::Origin;
use crate::ops::audit::{Item, Kind};
use crate::ops::context::Context;
use crate::ops::login_files::LoginFiles;

/// The starts of the variables in which the tool describes itself and what it has loaded.
const BOOKKEEPING: [&str; 3] = ["MODULES_CMD", "MODULES_FAMILY_", "MODULES_LM"];

/// An item for each option that is set, and for each variable that only looks like one.
pub(super) fn examine(cx: &Context) -> Vec<Item> {
    let login_files = LoginFiles::read(cx.env());
    let in_login_file = |item: Item| match login_files.place_of(&item.name) {
        Some(place) => item.at(&place.file, place.line),
        None => item,
    };
    let older = &cx.settings().older;

    let mut items = Vec::new();
    for option in OPTIONS
        .iter()
        .filter(|option| option.support != Support::Descriptive)
    {
        let Some(made) = older.get(option.variable) else {
            continue;
        };
        let value = made.value.to_string();
        items.push(match &made.origin {
            Origin::Code { file, line } => judge(option, option.name, value).at(file, *line),
            _ => in_login_file(judge(option, option.variable, value)),
        });
    }
    for (name, value) in cx.env().iter() {
        let is_bookkeeping = BOOKKEEPING.iter().any(|start| name.starts_with(start));
        if name.starts_with("MODULES_") && !is_bookkeeping && older.get(name).is_none() {
            let item = setting(name, String::from_utf8_lossy(value).into_owned());
            items.push(in_login_file(item.unneeded(why_passed_over(cx, name))));
        }
    }
    items
}

/// What rmod makes of an option with this value. `name` is how the site has spelt the option.
pub(super) fn judge(option: &Known, name: &str, value: String) -> Item {
    let is_default = value == option.default;
    let item = setting(name, value);
    match option.support {
        Support::Unneeded(reason) => item.unneeded(reason),
        Support::Lacking(advice) if !is_default => item.not_honoured(advice),
        _ => item,
    }
}

fn setting(name: &str, value: String) -> Item {
    Item {
        value: Some(value),
        ..Item::new(Kind::Setting, name)
    }
}

fn why_passed_over(cx: &Context, variable: &str) -> &'static str {
    match known::with_variable(variable) {
        Some(option) if option.is_locked(&cx.settings().older) => "the site has locked this option",
        Some(_) => "the option cannot have this value, so Environment Modules passes over it too",
        None if variable.starts_with("MODULES_RUNENV_") => {
            "no variable can reach rmod's binary or its tclsh"
        }
        None => "Environment Modules has no such option either",
    }
}
