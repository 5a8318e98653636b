//! The keys of a YAML modulefile. The reader's checks and the JSON Schema both come from here.

use serde_json::{Map, Value, json};

/// One key of a section.
pub struct Field {
    key: &'static str,
    shape: Shape,
    /// What an editor shows for the key.
    description: &'static str,
}

/// What a key takes. Wherever a list is taken, a single item is too.
enum Shape {
    Text,
    List,
    /// A list of requests. YAML reads one such as `name@1:` as a map.
    Requests,
    /// Text, or `if_folder: PATH`.
    Entry,
    /// A list of entries.
    Entries,
    /// Yes or no.
    Switch,
    Choice(&'static [&'static str]),
    /// A map from names that the author chooses to values of one shape.
    Names(&'static Shape),
    Section(&'static [Field]),
}

use Shape::{Choice, Entries, Entry, List, Names, Requests, Section, Switch, Text};

const fn field(key: &'static str, shape: Shape, description: &'static str) -> Field {
    Field {
        key,
        shape,
        description,
    }
}

/// The keys at the top level.
pub const MODULEFILE: &[Field] = &[
    field("description", Text, "One line, for `whatis` and searches"),
    field("homepage", Text, "The software's web page"),
    field("help", Text, "Longer text, for `module help`"),
    field("keywords", List, "Words for searches"),
    field("root", Text, "Where the software is; the value of ${root}"),
    field(
        "depends",
        Requests,
        "Modules to load first: NAME, NAME/VERSION, NAME@LOW:HIGH, or A | B",
    ),
    field(
        "conflicts",
        Requests,
        "Modules that cannot be loaded beside this one",
    ),
    field(
        "family",
        List,
        "A second member of the family replaces the first",
    ),
    field(
        "provides",
        List,
        "The packages inside, such as numpy/1.17.2",
    ),
    field(
        "modulepath",
        List,
        "Trees to put at the front of MODULEPATH",
    ),
    field("sticky", Switch, "Only --force unloads it"),
    field("message", Text, "Shown when it is loaded"),
    field(
        "needs",
        Section(NEEDS),
        "What the user or the node must have",
    ),
    field(
        "env",
        Section(ENV),
        "Changes to variables, in the order unset, set, remove, prepend, append",
    ),
    field("aliases", Names(&Text), "Shell aliases"),
    field(
        "container",
        Section(CONTAINER),
        "Commands that run inside an image",
    ),
];

/// The names of the keys at the top level.
pub fn yaml_keys() -> impl Iterator<Item = &'static str> {
    MODULEFILE.iter().map(|field| field.key)
}

/// The keys of `needs`.
pub const NEEDS: &[Field] = &[
    field("group", Text, "It is refused to anyone outside this group"),
    field(
        "gpu",
        Choice(&["nvidia", "amd"]),
        "A warning on a node with none",
    ),
    field("hint", Text, "The advice that goes with a refusal"),
];

/// The keys of `env`.
pub const ENV: &[Field] = &[
    field("unset", List, "Variables to remove"),
    field("set", Names(&Entry), "Variables to set"),
    field("remove", Names(&List), "Entries to take out of lists"),
    field("prepend", Names(&Entries), "Entries for the front of lists"),
    field("append", Names(&Entries), "Entries for the end of lists"),
    field(
        "separators",
        Names(&Text),
        "For lists that are not joined by a colon",
    ),
];

/// The keys of `container`.
pub const CONTAINER: &[Field] = &[
    field("image", Text, "A URI or a path"),
    field("commands", List, "Each becomes a program on PATH"),
    field(
        "gpu",
        Choice(&["auto", "nvidia", "amd", "none"]),
        "Whose driver to bind",
    ),
    field(
        "bind",
        List,
        "The host's directories to show inside: SOURCE[:DESTINATION][:ro]",
    ),
    field("env", Names(&Text), "Variables inside the container"),
    field("mpi", Choice(&["image", "host"]), "Whose MPI to use"),
    field("venv", Text, "A directory for added Python packages"),
];

/// The keys that a section may have.
pub fn keys(section: &'static [Field]) -> impl Iterator<Item = &'static str> + Clone {
    section.iter().map(|field| field.key)
}

/// The JSON Schema with which an editor can check and complete a modulefile.
pub fn json_schema() -> Value {
    let mut schema = section_schema(MODULEFILE);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("rmod modulefile");
    schema["properties"]["container"]["required"] = json!(["image"]);
    schema
}

impl Shape {
    /// To rmod every scalar is text and any key may be left empty, but an editor's parser sees
    /// numbers, booleans and nulls. So the schema allows those.
    fn schema(&self) -> Value {
        match self {
            Text => json!({ "type": ["string", "number", "boolean", "null"] }),
            List => one_or_many(Text.schema()),
            Requests => one_or_many(text_or(json!({
                "type": "object",
                "maxProperties": 1,
                "additionalProperties": { "type": "null" },
            }))),
            Entry => text_or(json!({
                "type": "object",
                "properties": { "if_folder": Text.schema() },
                "additionalProperties": false,
            })),
            Entries => one_or_many(Entry.schema()),
            Switch => json!({
                "enum": [true, false, "true", "false", "yes", "no", "on", "off", null],
            }),
            Choice(words) => {
                let mut choices: Vec<Value> = words.iter().map(|word| json!(word)).collect();
                choices.push(Value::Null);
                json!({ "enum": choices })
            }
            Names(value) => json!({
                "type": ["object", "null"],
                "additionalProperties": value.schema(),
            }),
            Section(fields) => section_schema(fields),
        }
    }
}

fn section_schema(fields: &[Field]) -> Value {
    let mut properties = Map::new();
    for field in fields {
        let mut schema = field.shape.schema();
        schema["description"] = json!(field.description);
        properties.insert(field.key.to_owned(), schema);
    }
    json!({
        "type": ["object", "null"],
        "properties": properties,
        "patternProperties": { "^x-": true },
        "additionalProperties": false,
    })
}

fn one_or_many(item: Value) -> Value {
    json!({ "anyOf": [item, { "type": "array", "items": item }] })
}

fn text_or(other: Value) -> Value {
    json!({ "anyOf": [Text.schema(), other] })
}
