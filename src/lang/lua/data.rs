//! Plain data, which is how rmod and the site's hooks pass values to each other.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::path::Path;

use mlua::{Lua, ObjectLike, Table, Value};

/// A table that lies deeper than this is read as nil.
const DEPTH_LIMIT: usize = 16;

/// An argument of a hook, or a value that a hook gives back.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Data {
    /// Lua's nil. A function or an object that comes back from a hook is read as this too.
    #[default]
    Nil,
    Truth(bool),
    Integer(i64),
    Number(f64),
    Text(String),
    /// A table whose keys are 1, 2, 3 and so on. An empty table is read as this.
    List(Vec<Data>),
    /// Any other table. A key that is a number is read as text.
    Table(BTreeMap<String, Data>),
    /// Lmod's object for the loaded modules, which hooks know as `mt`.
    ModuleTable,
    /// Lmod's object for a module that is asked for by this name, which hooks know as `mname`.
    ModuleName(String),
}

impl Data {
    /// A list of the given items.
    pub fn list(items: impl IntoIterator<Item = impl Into<Data>>) -> Self {
        Data::List(items.into_iter().map(Into::into).collect())
    }

    /// A table with the given fields.
    pub fn table(fields: impl IntoIterator<Item = (impl Into<String>, Data)>) -> Self {
        let fields = fields.into_iter().map(|(key, value)| (key.into(), value));
        Data::Table(fields.collect())
    }

    /// A table's field, or nil.
    pub fn field(&self, key: &str) -> &Data {
        match self {
            Data::Table(fields) => fields.get(key).unwrap_or(&Data::Nil),
            _ => &Data::Nil,
        }
    }

    /// The items of a list. Anything else has none.
    pub fn items(&self) -> &[Data] {
        match self {
            Data::List(items) => items,
            _ => &[],
        }
    }

    /// The text of a string or of a number.
    pub fn text(&self) -> Option<String> {
        match self {
            Data::Text(text) => Some(text.clone()),
            Data::Integer(number) => Some(number.to_string()),
            Data::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    /// Whether Lua takes the value as true, which it does for all but nil and false.
    pub fn is_true(&self) -> bool {
        !matches!(self, Data::Nil | Data::Truth(false))
    }

    pub(super) fn to_lua(&self, lua: &Lua) -> mlua::Result<Value> {
        let class = |name: &str| lua.globals().get::<Table>(name);
        match self {
            Data::Nil => Ok(Value::Nil),
            Data::Truth(truth) => Ok(Value::Boolean(*truth)),
            Data::Integer(number) => Ok(Value::Integer(*number)),
            Data::Number(number) => Ok(Value::Number(*number)),
            Data::Text(text) => lua.create_string(text).map(Value::String),
            Data::List(items) => {
                let table = lua.create_table_with_capacity(items.len(), 0)?;
                for (index, item) in items.iter().enumerate() {
                    table.raw_set(index + 1, item.to_lua(lua)?)?;
                }
                Ok(Value::Table(table))
            }
            Data::Table(fields) => {
                let table = lua.create_table_with_capacity(0, fields.len())?;
                for (key, value) in fields {
                    table.raw_set(key.as_str(), value.to_lua(lua)?)?;
                }
                Ok(Value::Table(table))
            }
            Data::ModuleTable => class("MT")?.call_method("singleton", ()),
            Data::ModuleName(name) => class("MName")?.call_method("new", ("load", name.as_str())),
        }
    }

    pub(super) fn from_lua(value: &Value) -> Data {
        read(value, &mut Vec::new())
    }
}

/// `outer` holds the tables that the value lies in, so that one which holds itself comes to an end.
fn read(value: &Value, outer: &mut Vec<*const c_void>) -> Data {
    match value {
        Value::Boolean(truth) => Data::Truth(*truth),
        Value::Integer(number) => Data::Integer(*number),
        Value::Number(number) => Data::Number(*number),
        Value::String(text) => Data::Text(text.to_string_lossy()),
        Value::Table(table)
            if outer.len() < DEPTH_LIMIT && !outer.contains(&table.to_pointer()) =>
        {
            outer.push(table.to_pointer());
            let data = read_table(table, outer);
            outer.pop();
            data
        }
        _ => Data::Nil,
    }
}

fn read_table(table: &Table, outer: &mut Vec<*const c_void>) -> Data {
    let pairs: Vec<(Value, Value)> = table.pairs().flatten().collect();
    if pairs.len() == table.raw_len() {
        let items = table.sequence_values::<Value>().flatten();
        return Data::List(items.map(|item| read(&item, outer)).collect());
    }
    let mut fields = BTreeMap::new();
    for (key, value) in &pairs {
        if let Some(key) = read(key, outer).text() {
            fields.insert(key, read(value, outer));
        }
    }
    Data::Table(fields)
}

impl From<bool> for Data {
    fn from(truth: bool) -> Self {
        Data::Truth(truth)
    }
}

impl From<i64> for Data {
    fn from(number: i64) -> Self {
        Data::Integer(number)
    }
}

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        Data::Text(text.to_owned())
    }
}

impl From<String> for Data {
    fn from(text: String) -> Self {
        Data::Text(text)
    }
}

impl From<&Path> for Data {
    fn from(path: &Path) -> Self {
        Data::Text(path.to_string_lossy().into_owned())
    }
}

impl<T: Into<Data>> From<Option<T>> for Data {
    fn from(value: Option<T>) -> Self {
        value.map_or(Data::Nil, Into::into)
    }
}
