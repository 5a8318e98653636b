//! Lmod's package `json`.

use mlua::Value;
use serde_json::{Deserializer, Value as Json};

use crate::lang::lua::arguments::Call;
use crate::lang::lua::{Answer, Data};
use crate::lang::script::Script;

/// Reads one value, from the start or from a given place. Gives it and the place that follows it,
/// or else two nils and what is wrong.
pub(super) fn decode(_: &mut Script, call: &Call) -> Answer {
    let text = call.bytes(0)?;
    let skipped = call.value(1).as_usize().unwrap_or(1).saturating_sub(1);
    let rest = text.get(skipped..).unwrap_or_default();
    let mut values = Deserializer::from_slice(rest).into_iter();
    let value = match values.next() {
        Some(Ok(value)) => from_json(value).to_lua(call.lua)?,
        Some(Err(fault)) => return call.give((Value::Nil, Value::Nil, fault.to_string())),
        None => Value::Nil,
    };
    call.give((value, skipped + values.byte_offset() + 1))
}

/// The value is the second argument, since a table in the first place would stand for all of them.
pub(super) fn encode(_: &mut Script, call: &Call) -> Answer {
    call.give(to_json(Data::from_lua(&call.value(1))).to_string())
}

fn from_json(value: Json) -> Data {
    match value {
        Json::Null => Data::Nil,
        Json::Bool(truth) => Data::Truth(truth),
        Json::Number(number) => match number.as_i64() {
            Some(integer) => Data::Integer(integer),
            None => number.as_f64().map_or(Data::Nil, Data::Number),
        },
        Json::String(text) => Data::Text(text),
        Json::Array(items) => Data::list(items.into_iter().map(from_json)),
        Json::Object(fields) => {
            Data::table(fields.into_iter().map(|(key, item)| (key, from_json(item))))
        }
    }
}

fn to_json(data: Data) -> Json {
    match data {
        Data::Nil | Data::ModuleTable | Data::ModuleName(_) => Json::Null,
        Data::Truth(truth) => truth.into(),
        Data::Integer(number) => number.into(),
        Data::Number(number) => number.into(),
        Data::Text(text) => text.into(),
        Data::List(items) => items.into_iter().map(to_json).collect(),
        Data::Table(fields) => {
            let fields = fields.into_iter().map(|(key, item)| (key, to_json(item)));
            Json::Object(fields.collect())
        }
    }
}
