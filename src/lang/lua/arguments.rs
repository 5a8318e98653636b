//! The arguments of one call from Lua, given as `f(a, b)` or as `f{a, b, option=c}`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use bstr::{BString, ByteVec};
use mlua::debug::Debug as Frame;
use mlua::{IntoLuaMulti, Lua, MultiValue, Table, Value};

use super::{Answer, Failure};
use crate::diagnostic::Result;
use crate::lang::error::Error;
use crate::lang::script::Timing;

/// One call of a modulefile function. Arguments are counted from 0.
pub(super) struct Call<'a> {
    pub lua: &'a Lua,
    pub name: &'a str,
    pub values: MultiValue,
    /// The modulefile that is running.
    pub file: &'a Path,
}

impl Call<'_> {
    /// The line of the modulefile that led here, through whatever functions.
    pub fn line(&self) -> Option<u32> {
        let line_in_file = |frame: &Frame| {
            let chunk_name = frame.source().source?;
            let is_this_file = chunk_name.strip_prefix('@') == self.file.to_str();
            frame.current_line().filter(|_| is_this_file)
        };
        let frames = (1..).map_while(|level| self.lua.inspect_stack(level, line_in_file));
        frames.flatten().next().map(|line| line as u32)
    }

    fn table(&self) -> Option<&Table> {
        self.values.front()?.as_table()
    }

    /// The bytes in the strings that were passed, directly or in a table.
    pub fn size(&self) -> usize {
        let length = |value: &Value| value.as_string().map_or(0, |text| text.as_bytes().len());
        let mut size = 0;
        for value in &self.values {
            size += length(value);
            if let Some(table) = value.as_table() {
                let items = table.pairs::<Value, Value>().flatten();
                size += items.map(|(_, item)| length(&item)).sum::<usize>();
            }
        }
        size
    }

    /// The number of arguments.
    pub fn count(&self) -> usize {
        self.table().map_or(self.values.len(), Table::raw_len)
    }

    /// An argument, or nil.
    pub fn value(&self, index: usize) -> Value {
        match self.table() {
            Some(table) => table.raw_get(index + 1).unwrap_or_default(),
            None => self.values.get(index).cloned().unwrap_or_default(),
        }
    }

    /// An option, or nil.
    pub fn option(&self, key: &str) -> Value {
        match self.table() {
            Some(table) => table.raw_get(key).unwrap_or_default(),
            None => Value::Nil,
        }
    }

    /// Whether an argument is neither nil nor false.
    pub fn is_true(&self, index: usize) -> bool {
        !matches!(self.value(index), Value::Nil | Value::Boolean(false))
    }

    /// Numbers and truth values are taken as Lua prints them.
    fn as_bytes(&self, value: Value) -> Result<Option<BString>> {
        let found = value.type_name();
        let text = match value {
            Value::Nil => return Ok(None),
            Value::Boolean(truth) => return Ok(Some(truth.to_string().into())),
            Value::String(text) => Some(text),
            other => self.lua.coerce_string(other).unwrap_or_default(),
        };
        let Some(text) = text else {
            let function = self.shown_name();
            return Err(Error::NotText { function, found }.into());
        };
        Ok(Some(text.as_bytes().to_vec().into()))
    }

    /// An argument that may be nil.
    pub fn optional(&self, index: usize) -> Result<Option<BString>> {
        self.as_bytes(self.value(index))
    }

    /// An argument that must be there.
    pub fn bytes(&self, index: usize) -> Result<BString> {
        self.optional(index)?.ok_or_else(|| {
            let function = self.shown_name();
            let position = index + 1;
            Error::NilArgument { function, position }.into()
        })
    }

    /// An argument that must be there, as text.
    pub fn text(&self, index: usize) -> Result<String> {
        Ok(Vec::from(self.bytes(index)?).into_string_lossy())
    }

    /// All the arguments, as texts.
    pub fn texts(&self) -> Result<Vec<String>> {
        (0..self.count()).map(|index| self.text(index)).collect()
    }

    /// The first argument as a path. Nil is the empty path, which never exists.
    pub fn path(&self) -> Result<PathBuf> {
        let bytes = self.optional(0)?.unwrap_or_default();
        Ok(OsString::from_vec(bytes.into()).into())
    }

    /// An option that may be left out.
    pub fn option_bytes(&self, key: &str) -> Result<Option<BString>> {
        self.as_bytes(self.option(key))
    }

    /// An option that may be left out, as text.
    pub fn option_text(&self, key: &str) -> Result<Option<String>> {
        Ok(self.option_bytes(key)?.map(|bytes| bytes.to_string()))
    }

    /// An option that is one text or a list of them.
    pub fn option_texts(&self, key: &str) -> Result<Vec<String>, Failure> {
        Ok(match self.option(key) {
            Value::Table(list) => list.sequence_values().collect::<mlua::Result<_>>()?,
            _ => self.option_text(key)?.into_iter().collect(),
        })
    }

    /// The option `msg`, or else all the arguments run together.
    pub fn message(&self) -> Result<Vec<u8>> {
        if let Some(message) = self.option_text("msg")? {
            return Ok(message.into());
        }
        let mut message = Vec::new();
        for index in 0..self.count() {
            message.extend_from_slice(&self.optional(index)?.unwrap_or_default());
        }
        Ok(message)
    }

    /// When the call acts, according to its option `modeA` or `mode`.
    pub fn timing(&self) -> Result<Timing, Failure> {
        if self.table().is_none() {
            return Ok(Timing::Usual);
        }
        let modes = [self.option_texts("modeA")?, self.option_texts("mode")?].concat();
        let has = |wanted: &str| modes.iter().any(|mode| mode == wanted);
        if modes.is_empty() || has("normal") {
            return Ok(Timing::Usual);
        }
        let has_all = modes.iter().any(|mode| mode.eq_ignore_ascii_case("all"));
        Ok(Timing::Only {
            load: has_all || has("load"),
            unload: has_all || has("unload"),
        })
    }

    /// Makes values into the call's answer.
    pub fn give(&self, values: impl IntoLuaMulti) -> Answer {
        Ok(values.into_lua_multi(self.lua)?)
    }

    /// A modulefile knows `load_module` as `load`.
    fn shown_name(&self) -> String {
        self.name.trim_end_matches("_module").to_owned()
    }
}
