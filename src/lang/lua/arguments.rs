//! The arguments of one call from Lua, given in a list or in a table with options.

use std::path::Path;

use bstr::{BString, ByteSlice};
use mlua::{IntoLuaMulti, Lua, MultiValue, Table, Value};

use super::{Answer, Failure};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::script::Timing;

pub struct Call<'a> {
    pub lua: &'a Lua,
    pub name: &'a str,
    pub values: MultiValue,
    pub file: &'a Path,
}

impl Call<'_> {
    /// The line of the modulefile that led here, through whatever functions.
    pub fn line(&self) -> Option<u32> {
        let in_file = |frame: &mlua::debug::Debug| {
            let is_this = frame
                .source()
                .source
                .is_some_and(|source| source.get(1..) == self.file.to_str());
            frame.current_line().filter(|_| is_this)
        };
        (1..)
            .map_while(|level| self.lua.inspect_stack(level, in_file))
            .flatten()
            .next()
            .map(|line| line as u32)
    }

    /// An error from another module has its own chain, in which this file is a link.
    pub fn locate(&self, error: Diagnostic) -> Diagnostic {
        if error.chain.is_empty() {
            error.at(self.file, self.line())
        } else {
            error
        }
    }

    pub fn table(&self) -> Option<&Table> {
        self.values.front()?.as_table()
    }

    /// The bytes in its strings, and in those of a table that holds its arguments.
    pub fn size(&self) -> usize {
        let own = |value: &Value| value.as_string().map_or(0, |text| text.as_bytes().len());
        let inner = |table: &Table| {
            table
                .pairs::<Value, Value>()
                .flatten()
                .map(|(_, value)| own(&value))
                .sum()
        };
        self.values
            .iter()
            .map(|value| value.as_table().map_or_else(|| own(value), inner))
            .sum()
    }

    pub fn count(&self) -> usize {
        self.table().map_or(self.values.len(), Table::raw_len)
    }

    pub fn value(&self, index: usize) -> Value {
        match self.table() {
            Some(table) => table.raw_get(index + 1).unwrap_or_default(),
            None => self.values.get(index).cloned().unwrap_or_default(),
        }
    }

    pub fn option(&self, key: &str) -> Value {
        self.table()
            .and_then(|table| table.raw_get(key).ok())
            .unwrap_or_default()
    }

    /// `None` for nil. Numbers and truth values are taken as Lua prints them.
    pub fn as_bytes(&self, value: Value) -> Result<Option<BString>> {
        match value {
            Value::Nil => Ok(None),
            Value::String(text) => Ok(Some(text.as_bytes().to_vec().into())),
            Value::Boolean(truth) => Ok(Some(truth.to_string().into())),
            other => match self.lua.coerce_string(other.clone()) {
                Ok(Some(number)) => Ok(Some(number.as_bytes().to_vec().into())),
                _ => Err(Diagnostic::fault(format!(
                    "{} takes text, not a {}",
                    self.shown_name(),
                    other.type_name()
                ))),
            },
        }
    }

    pub fn bytes(&self, index: usize) -> Result<BString> {
        self.as_bytes(self.value(index))?.ok_or_else(|| {
            let error = Diagnostic::fault(format!(
                "argument {} of {} is nil",
                index + 1,
                self.shown_name()
            ));
            error.hint("if it comes from os.getenv, that variable is not set".to_owned())
        })
    }

    pub fn text(&self, index: usize) -> Result<String> {
        self.bytes(index).map(|bytes| {
            String::from_utf8(bytes.into())
                .unwrap_or_else(|error| error.as_bytes().to_str_lossy().into())
        })
    }

    pub fn texts(&self) -> Result<Vec<String>> {
        (0..self.count()).map(|index| self.text(index)).collect()
    }

    pub fn option_text(&self, key: &str) -> Result<Option<String>> {
        Ok(self
            .as_bytes(self.option(key))?
            .map(|bytes| bytes.to_string()))
    }

    /// One text or a list of them.
    pub fn option_texts(&self, key: &str) -> Result<Vec<String>, Failure> {
        Ok(match self.option(key) {
            Value::Table(list) => list.sequence_values().collect::<mlua::Result<_>>()?,
            _ => self.option_text(key)?.into_iter().collect(),
        })
    }

    /// All the arguments run together, as a message is.
    pub fn joined(&self) -> Result<Vec<u8>> {
        if let Some(message) = self.option_text("msg")? {
            return Ok(message.into());
        }
        let parts =
            (0..self.count()).filter_map(|index| self.as_bytes(self.value(index)).transpose());
        Ok(bstr::concat(parts.collect::<Result<Vec<_>>>()?))
    }

    pub fn is_true(&self, index: usize) -> bool {
        !matches!(self.value(index), Value::Nil | Value::Boolean(false))
    }

    pub fn timing(&self) -> Result<Timing, Failure> {
        if self.table().is_none() {
            return Ok(Timing::Usual);
        }
        let modes = [self.option_texts("modeA")?, self.option_texts("mode")?].concat();
        let has = |wanted: &str| {
            modes
                .iter()
                .any(|mode| mode == wanted || mode.eq_ignore_ascii_case("all"))
        };
        Ok(
            match modes.is_empty() || modes.iter().any(|mode| mode == "normal") {
                true => Timing::Usual,
                false => Timing::Only {
                    load: has("load"),
                    unload: has("unload"),
                },
            },
        )
    }

    pub fn give(&self, values: impl IntoLuaMulti) -> Answer {
        Ok(values.into_lua_multi(self.lua)?)
    }

    fn shown_name(&self) -> &str {
        self.name.trim_end_matches("_module")
    }
}
