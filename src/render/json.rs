//! A report as JSON.

use serde::Serialize;

/// The report as indented JSON, with the keys of each object in alphabetical order.
pub fn to_json(report: &impl Serialize) -> String {
    let sorted = serde_json::to_value(report).expect("a report's keys are all text");
    escape_controls(&format!("{sorted:#}\n"))
}

/// JSON allows the second range of control characters to stand bare, but a terminal obeys them.
fn escape_controls(json: &str) -> String {
    if json.is_ascii() {
        return json.to_owned();
    }
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if ('\u{80}'..='\u{9f}').contains(&character) {
            escaped.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// A JSON value as a person would write it: text bare, and a list joined by blanks.
pub fn plain_text(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::Null => String::new(),
        serde_json::Value::String(text) => text.clone(),
        serde_json::Value::Array(items) => {
            let items: Vec<String> = items.iter().map(plain_text).collect();
            items.join(" ")
        }
        other => other.to_string(),
    }
}
