//! Tells the host of a call as the file wrote it, for `show`.

use mlua::Value;

use crate::lang::lua::arguments::Call;
use crate::lang::lua::data::Data;
use crate::lang::script::Script;
use crate::modulefile::{Argument, Form, WrittenCall};

/// Passes the call on. An argument that is nil or a function is left out.
pub(super) fn report(script: &mut Script, call: &Call) {
    let table = call.values.front().and_then(Value::as_table);
    let mut options = Vec::new();
    for (key, value) in table.iter().flat_map(|table| table.pairs().flatten()) {
        if let (Value::String(key), Some(value)) = (key, argument(&value)) {
            options.push((key.to_string_lossy(), value));
        }
    }
    options.sort_by(|(one, _), (other, _)| one.cmp(other));

    let arguments = (0..call.count()).filter_map(|index| argument(&call.value(index)));
    let written = WrittenCall {
        file: script.file.path.clone(),
        form: table.map_or(Form::List, |_| Form::Table),
        function: call.name.trim_end_matches("_module").to_owned(),
        arguments: arguments.collect(),
        options,
    };
    script.host.unobserved().witness(written);
}

fn argument(value: &Value) -> Option<Argument> {
    match Data::from_lua(value) {
        Data::Truth(truth) => Some(Argument::Truth(truth)),
        Data::List(items) => Some(Argument::List(
            items.iter().filter_map(Data::text).collect(),
        )),
        other => other.text().map(Argument::Text),
    }
}
