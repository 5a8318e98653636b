//! The types of value that a setting can have, and how each is written in a variable.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::Dialect;
use super::error::{Error, NotAUsageLog};
use crate::diagnostic::Result;
use crate::env::Environment;
use crate::name::Request;

/// The value of the `dialect` setting.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DialectName {
    Lmod,
    Modules,
}

impl From<DialectName> for Dialect {
    fn from(name: DialectName) -> Dialect {
        match name {
            DialectName::Lmod => Dialect::LMOD,
            DialectName::Modules => Dialect::MODULES,
        }
    }
}

/// The value of the `usage_log` setting: `syslog`, or an absolute path.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct UsageLog(PathBuf);

impl TryFrom<String> for UsageLog {
    type Error = NotAUsageLog;

    fn try_from(text: String) -> Result<Self, NotAUsageLog> {
        if text == "syslog" || text.starts_with('/') {
            Ok(UsageLog(text.into()))
        } else {
            Err(NotAUsageLog(text))
        }
    }
}

impl From<UsageLog> for Option<PathBuf> {
    fn from(log: UsageLog) -> Self {
        Some(log.0)
    }
}

/// Reads a variable that means yes or no. Gives `None` if it is unset or empty.
pub fn switch(env: &Environment, variable: &str) -> Result<Option<bool>> {
    let Some(text) = env.text(variable) else {
        return Ok(None);
    };
    match text.to_ascii_lowercase().as_str() {
        "1" | "yes" | "true" | "on" => Ok(Some(true)),
        "0" | "no" | "false" | "off" => Ok(Some(false)),
        _ => Err(unknown_choice(variable, text, &["1", "0", "yes", "no"]).into()),
    }
}

/// Reads `text`, the value of `variable`, as modules separated by colons, commas or spaces.
pub fn module_list(variable: &str, text: &str) -> Result<Vec<Request>> {
    let items = text.split([':', ',', ' ']).filter(|item| !item.is_empty());
    items.map(|item| module(variable, item)).collect()
}

fn module(variable: &str, text: &str) -> Result<Request> {
    text.parse().map_err(|error| {
        let variable = variable.to_owned();
        Error::BadModule { variable, error }.into()
    })
}

fn unknown_choice(variable: &str, value: &str, choices: &'static [&'static str]) -> Error {
    Error::UnknownChoice {
        variable: variable.to_owned(),
        value: value.to_owned(),
        choices,
    }
}

/// A type of value that a variable can hold.
pub trait FromVariable: Sized {
    /// Gives `None` if the variable says nothing.
    fn from_variable(env: &Environment, variable: &str) -> Result<Option<Self>>;
}

impl FromVariable for DialectName {
    fn from_variable(env: &Environment, variable: &str) -> Result<Option<Self>> {
        match env.text(variable) {
            None => Ok(None),
            Some("lmod") => Ok(Some(DialectName::Lmod)),
            Some("modules") => Ok(Some(DialectName::Modules)),
            Some(other) => Err(unknown_choice(variable, other, &["lmod", "modules"]).into()),
        }
    }
}

impl FromVariable for bool {
    fn from_variable(env: &Environment, variable: &str) -> Result<Option<Self>> {
        switch(env, variable)
    }
}

impl FromVariable for String {
    fn from_variable(env: &Environment, variable: &str) -> Result<Option<Self>> {
        Ok(env.text(variable).map(String::from))
    }
}

/// Names are joined by colons, commas or spaces.
impl FromVariable for Vec<String> {
    fn from_variable(env: &Environment, variable: &str) -> Result<Option<Self>> {
        let Some(text) = env.text(variable) else {
            return Ok(None);
        };
        let names = text.split([':', ',', ' ']).filter(|name| !name.is_empty());
        Ok(Some(names.map(String::from).collect()))
    }
}

impl FromVariable for PathBuf {
    fn from_variable(env: &Environment, variable: &str) -> Result<Option<Self>> {
        Ok(env.text(variable).map(PathBuf::from))
    }
}

/// An empty variable counts here, because an empty MODULEPATH is not the same as an unset one.
impl FromVariable for Vec<PathBuf> {
    fn from_variable(env: &Environment, variable: &str) -> Result<Option<Self>> {
        let list = env.get(variable);
        Ok(list.map(|list| std::env::split_paths(list.as_path()).collect()))
    }
}

impl FromVariable for UsageLog {
    fn from_variable(env: &Environment, variable: &str) -> Result<Option<Self>> {
        let Some(text) = env.text(variable) else {
            return Ok(None);
        };
        let log = UsageLog::try_from(text.to_owned()).map_err(|error| Error::BadUsageLog {
            variable: variable.to_owned(),
            error,
        })?;
        Ok(Some(log))
    }
}

impl FromVariable for Request {
    fn from_variable(env: &Environment, variable: &str) -> Result<Option<Self>> {
        let text = env.text(variable);
        text.map(|text| module(variable, text)).transpose()
    }
}

impl FromVariable for Vec<Request> {
    fn from_variable(env: &Environment, variable: &str) -> Result<Option<Self>> {
        let text = env.text(variable);
        text.map(|text| module_list(variable, text)).transpose()
    }
}

/// Labels are written `DIRECTORY=LABEL`, and joined by colons.
impl FromVariable for BTreeMap<PathBuf, String> {
    fn from_variable(env: &Environment, variable: &str) -> Result<Option<Self>> {
        let Some(text) = env.text(variable) else {
            return Ok(None);
        };
        let mut labels = BTreeMap::new();
        for item in text.split(':') {
            let (tree, label) = item.split_once('=').ok_or_else(|| Error::BadLabel {
                variable: variable.to_owned(),
                item: item.to_owned(),
            })?;
            labels.insert(tree.into(), label.into());
        }
        Ok(Some(labels))
    }
}
