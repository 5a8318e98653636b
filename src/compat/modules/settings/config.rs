//! `module config`: shows the options of Environment Modules, and changes one for a shell.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;

use super::error::Error;
use super::known::{self, Kind, Known, OPTIONS, UNSET};
use crate::config::{OlderSettings, OptionTable, Origin};
use crate::diagnostic::Result;
use crate::env::{Change, Key, Value};

/// Scripts cut the value out of the listing by this column.
const NAME_WIDTH: usize = 25;

/// The options, as lower layers reach them.
pub struct Options;

impl OptionTable for Options {
    fn values(&self, older: &OlderSettings) -> Vec<(&'static str, String)> {
        let values = OPTIONS
            .iter()
            .map(|option| (option.name, value_of(option, older)));
        values.filter(|(_, value)| value != UNSET).collect()
    }

    fn variable_of(&self, option: &str) -> Result<&'static str> {
        Ok(find(option)?.variable)
    }

    fn change(&self, older: &OlderSettings, [first, second]: [OsString; 2]) -> Result<Change> {
        let (option, typed) = if first == "--reset" {
            (find(&second.to_string_lossy())?, None)
        } else {
            (find(&first.to_string_lossy())?, Some(second))
        };
        let name = option.name;
        if !option.has_variable() {
            return Err(Error::NoVariable { name }.into());
        }
        if option.is_locked(older) {
            return Err(Error::Locked { name }.into());
        }
        let value = typed.map(|typed| new_value(option, older, typed));
        Ok(Change {
            key: Key::own(option.variable),
            value: value.transpose()?,
        })
    }
}

/// The listing of one option, or of them all.
pub fn listing(older: &OlderSettings, only: Option<&str>) -> Result<String> {
    let options = match only {
        Some(name) => std::slice::from_ref(find(name)?),
        None => OPTIONS,
    };
    let mut text = format!(
        "\n{:-<24}.{:-<54}\n",
        "- Config. name ", "- Value (set by if default overridden) "
    );
    for option in options {
        let set_by = match older.get(option.variable).map(|made| &made.origin) {
            Some(Origin::CommandLine) => " (cmd-line)",
            _ if option.is_locked(older) => " (locked)",
            Some(Origin::Variable) => " (env-var)",
            _ => "",
        };
        let value = value_of(option, older);
        text += &format!("{:NAME_WIDTH$} {value}{set_by}\n", option.name);
    }
    Ok(text)
}

fn find(name: &str) -> Result<&'static Known, Error> {
    known::named(name).ok_or_else(|| Error::NoSuchOption { name: name.into() })
}

fn value_of(option: &Known, older: &OlderSettings) -> String {
    let made = older.get(option.variable);
    made.map_or_else(|| option.default.to_owned(), |made| made.value.to_string())
}

/// To a list, `+ITEMS` adds and `-ITEMS` takes away.
fn new_value(
    option: &'static Known,
    older: &OlderSettings,
    typed: OsString,
) -> Result<Value, Error> {
    let text = typed.to_string_lossy();
    let Some(value) = option.accepted(&typed) else {
        return Err(Error::WrongValue {
            name: option.name,
            value: text.into_owned(),
            kind: option.kind,
        });
    };
    let is_list = matches!(option.kind, Kind::List | Kind::SomeOf(_));
    if is_list && text.starts_with(['+', '-']) {
        let present = value_of(option, older);
        let mut items: Vec<&str> = present.split(':').collect();
        items.retain(|item| !item.is_empty() && *item != UNSET);
        for item in text[1..].split(':') {
            if text.starts_with('-') {
                items.retain(|kept| *kept != item);
            } else if !items.contains(&item) {
                items.push(item);
            }
        }
        return Ok(Value::from(items.join(":").as_str()));
    }
    Ok(Value::from(value.as_bytes()))
}
