//! The keys of a YAML modulefile, from which come both the reader's checks and the JSON Schema for editors.

use serde_json::{Map, Value, json};

pub enum Shape {
    Text,
    /// Or one item alone.
    List,
    /// Requests, of which YAML reads `name@1:` as a mapping.
    Requests,
    /// Text or `if_folder: PATH`; and a list of those.
    Entry,
    Entries,
    Switch,
    Choice(&'static [&'static str]),
    /// From names to text, or to lists.
    Names(&'static Shape),
    Section(&'static [Field]),
}

/// A key, what it takes, and what it is for.
pub type Field = (&'static str, Shape, &'static str);

#[rustfmt::skip]
pub const MODULEFILE: &[Field] = &[
    ("description", Shape::Text, "One line, for `whatis` and searches"),
    ("homepage", Shape::Text, "The software's web page"),
    ("help", Shape::Text, "Longer text, for `module help`"),
    ("keywords", Shape::List, "Words for searches"),
    ("root", Shape::Text, "Where the software is; the value of ${root}"),
    ("depends", Shape::Requests, "Modules to load first: NAME, NAME/VERSION, NAME@LOW:HIGH, or A | B"),
    ("conflicts", Shape::Requests, "Modules that cannot be loaded beside this one"),
    ("family", Shape::List, "A second member of the family replaces the first"),
    ("provides", Shape::List, "The packages inside, such as numpy/1.17.2"),
    ("modulepath", Shape::List, "Trees to put at the front of MODULEPATH"),
    ("sticky", Shape::Switch, "Only --force unloads it"),
    ("message", Shape::Text, "Shown when it is loaded"),
    ("needs", Shape::Section(NEEDS), "What the user or the node must have"),
    ("env", Shape::Section(ENV), "Changes to variables, in the order unset, set, remove, prepend, append"),
    ("aliases", Shape::Names(&Shape::Text), "Shell aliases"),
    ("container", Shape::Section(CONTAINER), "Commands that run inside an image"),
];

pub const NEEDS: &[Field] = &[
    (
        "group",
        Shape::Text,
        "It is refused to anyone outside this group",
    ),
    (
        "gpu",
        Shape::Choice(&["nvidia", "amd"]),
        "A warning on a node with none",
    ),
    ("hint", Shape::Text, "The advice that goes with a refusal"),
];

pub const ENV: &[Field] = &[
    ("unset", Shape::List, "Variables to remove"),
    ("set", Shape::Names(&Shape::Entry), "Variables to set"),
    (
        "remove",
        Shape::Names(&Shape::List),
        "Entries to take out of lists",
    ),
    (
        "prepend",
        Shape::Names(&Shape::Entries),
        "Entries for the front of lists",
    ),
    (
        "append",
        Shape::Names(&Shape::Entries),
        "Entries for the end of lists",
    ),
    (
        "separators",
        Shape::Names(&Shape::Text),
        "For lists that are not joined by a colon",
    ),
];

pub const CONTAINER: &[Field] = &[
    ("image", Shape::Text, "A URI or a path"),
    ("commands", Shape::List, "Each becomes a program on PATH"),
    (
        "gpu",
        Shape::Choice(&["auto", "nvidia", "amd", "none"]),
        "Whose driver to bind",
    ),
    (
        "bind",
        Shape::List,
        "The host's folders to show inside: SOURCE[:DESTINATION][:ro]",
    ),
    (
        "env",
        Shape::Names(&Shape::Text),
        "Variables inside the container",
    ),
];

impl Shape {
    /// To rmod every scalar is text, and any section may be left empty; an editor's parser sees numbers and nulls.
    fn schema(&self) -> Value {
        let text = json!({ "type": ["string", "number", "boolean", "null"] });
        let list = |item: Value| json!({ "anyOf": [item, { "type": "array", "items": item }] });
        match self {
            Shape::Text => text,
            Shape::List => list(text),
            Shape::Requests => list(
                json!({ "anyOf": [text, { "type": "object", "maxProperties": 1, "additionalProperties": { "type": "null" } }] }),
            ),
            Shape::Entry => {
                json!({ "anyOf": [text, { "type": "object", "properties": { "if_folder": text }, "additionalProperties": false }] })
            }
            Shape::Entries => list(Shape::Entry.schema()),
            Shape::Switch => {
                json!({ "enum": [true, false, "true", "false", "yes", "no", "on", "off", null] })
            }
            Shape::Choice(words) => {
                json!({ "enum": words.iter().map(|word| json!(word)).chain([Value::Null]).collect::<Vec<_>>() })
            }
            Shape::Names(value) => {
                json!({ "type": ["object", "null"], "additionalProperties": value.schema() })
            }
            Shape::Section(fields) => {
                let property = |(key, shape, about): &Field| {
                    let mut schema = shape.schema();
                    schema["description"] = json!(about);
                    ((*key).to_owned(), schema)
                };
                let properties: Map<_, _> = fields.iter().map(property).collect();
                json!({ "type": ["object", "null"], "properties": properties, "patternProperties": { "^x-": true }, "additionalProperties": false })
            }
        }
    }
}

pub fn json_schema() -> Value {
    let mut schema = Shape::Section(MODULEFILE).schema();
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("rmod modulefile");
    schema["properties"]["container"]["required"] = json!(["image"]);
    schema
}
