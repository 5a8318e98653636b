//! Environment Modules' JSON. It has one module on a line, which scripts rely on too.

use super::item::{Item, Kind};
use crate::diagnostic::Diagnostic;
use crate::name::Variants;

/// A text as a JSON string.
pub fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Some texts as a JSON array.
pub fn array(texts: &[String]) -> String {
    if texts.is_empty() {
        return "[]".into();
    }
    let strings: Vec<String> = texts.iter().map(|text| string(text)).collect();
    format!("[ {} ]", strings.join(", "))
}

/// A member of an object: a name, with an object that repeats the name and has these fields.
pub fn member(name: &str, fields: &[(&str, String)]) -> String {
    let name = string(name);
    let mut text = format!("{name}: {{ \"name\": {name}");
    for (key, value) in fields {
        text.push_str(&format!(", \"{key}\": {value}"));
    }
    text + "}"
}

/// The member for one entry of a listing. `via` is the route to its tree.
pub fn of_item(item: &Item, via: &[String]) -> String {
    let (kind, last_field) = match &item.kind {
        Kind::File(path) => ("modulefile", Some(("pathname", path.to_string_lossy()))),
        Kind::Alias(target) => ("alias", Some(("target", target.into()))),
        Kind::Directory | Kind::Symbol => ("directory", None),
    };
    let mut fields = vec![("type", string(kind))];
    fields.extend(item.variants.as_ref().map(|it| ("variants", variants(it))));
    fields.push(("symbols", array(&item.symbols)));
    if let Some((key, value)) = last_field {
        fields.push(("tags", array(&item.tags)));
        fields.push((key, string(&value)));
    }
    fields.push(("via", array(via)));
    member(&item.name, &fields)
}

/// The whole document for a listing that has failed.
pub fn of_error(error: &Diagnostic) -> String {
    let lines: Vec<String> = error.to_string().lines().map(String::from).collect();
    let message = array(&lines);
    format!("{{\"errors\": [\n{{ \"severity\": \"ERROR\", \"message\": {message} }} ]\n}}\n")
}

fn variants(variants: &Variants) -> String {
    let mut members = Vec::new();
    for variant in variants.iter() {
        let value = if variant.is_boolean {
            variant.is_on().to_string()
        } else {
            string(&variant.value)
        };
        members.push(format!("{}: {value}", string(&variant.name)));
    }
    if members.is_empty() {
        return "{}".into();
    }
    members.sort();
    format!("{{ {} }}", members.join(", "))
}
