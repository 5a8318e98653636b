//! Writes data as Lua's tables.

use serde_json::Value;

use crate::compat::lmod::companions::script_calls::lua_string;
use crate::env::is_variable_name;

/// These words cannot stand bare as a table's key.
#[rustfmt::skip]
const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in",
    "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];

/// A Lua file that sets each of these globals.
pub fn assignments(globals: &[(&str, Value)]) -> String {
    let mut text = String::new();
    for (name, value) in globals {
        text.extend([name, " = "]);
        write(&mut text, value, "");
        text.push('\n');
    }
    text
}

fn write(text: &mut String, value: &Value, indent: &str) {
    match value {
        Value::Null => text.push_str("nil"),
        Value::Bool(_) | Value::Number(_) => text.push_str(&value.to_string()),
        Value::String(string) => text.push_str(&quoted(string)),
        Value::Array(items) => {
            let fields = items.iter().map(|item| (String::new(), item));
            write_table(text, fields.collect(), indent);
        }
        Value::Object(fields) => {
            let fields = fields.iter().map(|(name, value)| (key(name), value));
            write_table(text, fields.collect(), indent);
        }
    }
}

/// Each field comes with the text that stands before its value.
fn write_table(text: &mut String, fields: Vec<(String, &Value)>, indent: &str) {
    if fields.is_empty() {
        text.push_str("{}");
        return;
    }
    let deeper = format!("{indent}  ");
    text.push_str("{\n");
    for (start, value) in fields {
        text.extend([&*deeper, &*start]);
        write(text, value, &deeper);
        text.push_str(",\n");
    }
    text.extend([indent, "}"]);
}

fn key(name: &str) -> String {
    if is_variable_name(name) && !KEYWORDS.contains(&name) {
        format!("{name} = ")
    } else {
        format!("[{}] = ", quoted(name))
    }
}

fn quoted(string: &str) -> String {
    String::from_utf8_lossy(&lua_string(string.as_bytes())).into_owned()
}
