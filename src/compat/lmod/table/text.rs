//! Lays plain data out as Lua source.

use std::fmt::Write;

use crate::env::is_variable_name;
use crate::lang::Data;

/// A key that is one of these words has to be quoted.
const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in",
    "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];

/// Whether the text is for people.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    /// Each field has a line of its own.
    Indented,
    Tight,
}

/// The source that assigns a table to `_ModuleTable_`.
pub fn to_text(table: &Data, spacing: Spacing) -> String {
    let mut text = String::from("_ModuleTable_ = ");
    write_value(&mut text, table, spacing, 0);
    text.push('\n');
    text
}

fn write_value(text: &mut String, value: &Data, spacing: Spacing, depth: usize) {
    let members: Vec<_> = match value {
        Data::List(items) => items.iter().map(|item| (None, item)).collect(),
        Data::Table(fields) => {
            let present = fields.iter().filter(|(_, value)| **value != Data::Nil);
            present.map(|(key, value)| (Some(key), value)).collect()
        }
        Data::Text(string) => return text.push_str(&quoted(string.as_bytes())),
        Data::Truth(truth) => return text.push_str(&truth.to_string()),
        number => return text.push_str(number.text().as_deref().unwrap_or("nil")),
    };
    text.push('{');
    for (key, member) in &members {
        start_line(text, spacing, depth + 1);
        if let Some(key) = key {
            write_key(text, key, spacing);
        }
        write_value(text, member, spacing, depth + 1);
        text.push(',');
    }
    if !members.is_empty() {
        start_line(text, spacing, depth);
    }
    text.push('}');
}

fn write_key(text: &mut String, key: &str, spacing: Spacing) {
    if is_variable_name(key) && !KEYWORDS.contains(&key) {
        text.push_str(key);
    } else {
        text.push_str(&format!("[{}]", quoted(key.as_bytes())));
    }
    text.push_str(match spacing {
        Spacing::Indented => " = ",
        Spacing::Tight => "=",
    });
}

fn start_line(text: &mut String, spacing: Spacing, depth: usize) {
    if spacing == Spacing::Indented {
        text.push('\n');
        text.push_str(&"  ".repeat(depth));
    }
}

/// A string literal that means these bytes in every release of Lua.
pub fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b'"' | b'\\' => text.extend(['\\', char::from(byte)]),
            b' '..=b'~' => text.push(char::from(byte)),
            _ => write!(text, "\\{byte:03}").expect("a String takes any text"),
        }
    }
    text.push('"');
    text
}
