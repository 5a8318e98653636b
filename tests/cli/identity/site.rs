//! Random module trees that mix the three languages.
//!
//! `core` is on MODULEPATH at the start, the user may add `extra`, and modules open `one` and `two`.

use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];
const VERSIONS: [u32; 2] = [1, 2];
/// Each tree, and the chance that it has any one version of a module.
const TREES: [(&str, f64); 4] = [("core", 0.85), ("extra", 0.2), ("one", 0.25), ("two", 0.25)];

#[derive(Clone, Copy, Debug)]
enum Language {
    Yaml,
    Lua,
    Tcl,
}

/// Gives the text of a line, from its own value and the directory that holds the trees.
type WriteLine = fn(&Line, &str, &str) -> String;

/// One thing that a file does. Where YAML has no such verb, it does the nearest thing or nothing.
#[derive(Clone, Debug)]
enum Line {
    Prepend,
    Append,
    /// Adds an entry that other modules add too.
    PrependShared,
    Set,
    Alias,
    DependsOn(String),
    DependsOnEither(String, String),
    Load(String),
    /// Loads a module unless it is loaded, as EasyBuild's files do.
    GuardedLoad(String),
    TryLoad(String),
    Prereq(String),
    Unload(String),
    Conflict(String),
    Family,
    Sticky,
    Opens(&'static str),
}

#[derive(Clone, Debug)]
pub struct File {
    tree: &'static str,
    module: String,
    language: Language,
    lines: Vec<Line>,
}

pub fn any_request() -> impl Strategy<Value = String> {
    request_among(NAMES.to_vec())
}

fn request_among(names: Vec<&'static str>) -> impl Strategy<Value = String> + Clone {
    let versions = select(&["", "", "", "/1", "/2", "@:1", "@1:2"][..]);
    (select(names), versions).prop_map(|(name, versions)| format!("{name}{versions}"))
}

/// A line for a module. It mostly loads modules that come later in the alphabet, so that most
/// loads succeed, but it may also close a cycle or load another version of itself.
fn any_line(own: &'static str) -> impl Strategy<Value = Line> {
    let other = request_among(NAMES.into_iter().filter(|name| *name != own).collect());
    let mut later: Vec<_> = NAMES.into_iter().filter(|name| *name > own).collect();
    let needs = if later.is_empty() { 1 } else { 4 };
    if later.is_empty() {
        later.push("absent");
    }
    let needed = prop_oneof![5 => request_among(later), 1 => request_among(NAMES.to_vec())];
    prop_oneof![
        8 => Just(Line::Prepend),
        3 => select(vec![Line::Append, Line::PrependShared]),
        4 => select(vec![Line::Set, Line::Alias]),
        2 * needs => needed.clone().prop_map(Line::DependsOn),
        1 => (needed.clone(), needed.clone()).prop_map(|(one, two)| Line::DependsOnEither(one, two)),
        needs => needed.clone().prop_map(Line::Load),
        needs => needed.clone().prop_map(Line::GuardedLoad),
        1 => needed.clone().prop_map(Line::TryLoad),
        2 => prop_oneof![
            needed.prop_map(Line::Prereq),
            other.clone().prop_map(Line::Unload),
            other.prop_map(Line::Conflict),
        ],
        2 => select(vec![Line::Family, Line::Sticky]),
        3 => select(&["one", "two"][..]).prop_map(Line::Opens),
    ]
}

pub fn any_files() -> impl Strategy<Value = Vec<File>> {
    let mut slots = Vec::new();
    for (tree, chance) in TREES {
        for name in NAMES {
            for version in VERSIONS {
                let language = select(&[Language::Yaml, Language::Lua, Language::Tcl][..]);
                let contents = (language, vec(any_line(name), 0..6));
                let file = contents.prop_map(move |(language, lines)| File {
                    tree,
                    module: format!("{name}/{version}"),
                    language,
                    lines,
                });
                slots.push(proptest::option::weighted(chance, file));
            }
        }
    }
    slots.prop_map(|slots| slots.into_iter().flatten().collect())
}

impl File {
    /// The file's path under the directory that holds the trees.
    pub fn path(&self) -> String {
        let extension = match self.language {
            Language::Yaml => ".yaml",
            Language::Lua => ".lua",
            Language::Tcl => "",
        };
        format!("{}/{}{extension}", self.tree, self.module)
    }

    pub fn text(&self, trees: &Path) -> String {
        let trees = trees.to_str().unwrap();
        let (mut text, write_line): (String, WriteLine) = match self.language {
            Language::Yaml => return self.yaml(trees),
            Language::Lua => (String::new(), lua),
            Language::Tcl => ("#%Module\n".to_owned(), tcl),
        };
        for (index, line) in self.lines.iter().enumerate() {
            text += &write_line(line, &self.value(index), trees);
            text.push('\n');
        }
        text
    }

    /// A value that no other line of any file has.
    fn value(&self, line: usize) -> String {
        format!("/{}/{}/{line}", self.tree, self.module)
    }

    /// JSON is YAML too.
    fn yaml(&self, trees: &str) -> String {
        let mut document = serde_json::json!({});
        for (index, line) in self.lines.iter().enumerate() {
            let value = self.value(index);
            match line {
                Line::Prepend => push(&mut document["env"]["prepend"]["P"], value),
                Line::Append => push(&mut document["env"]["append"]["P"], value),
                Line::PrependShared => push(&mut document["env"]["prepend"]["P"], "/shared"),
                Line::Set => document["env"]["set"]["V"] = value.into(),
                Line::Alias => document["aliases"]["go"] = value.into(),
                Line::DependsOn(other) | Line::Load(other) | Line::Prereq(other) => {
                    push(&mut document["depends"], other.as_str());
                }
                Line::DependsOnEither(one, two) => {
                    push(&mut document["depends"], format!("{one} | {two}"))
                }
                Line::Conflict(other) => push(&mut document["conflicts"], other.as_str()),
                Line::Family => document["family"] = "kin".into(),
                Line::Sticky => document["sticky"] = true.into(),
                Line::Opens(tree) => push(&mut document["modulepath"], format!("{trees}/{tree}")),
                Line::GuardedLoad(_) | Line::TryLoad(_) | Line::Unload(_) => {}
            }
        }
        format!("{document}\n")
    }
}

fn push(list: &mut serde_json::Value, item: impl Into<serde_json::Value>) {
    match list.as_array_mut() {
        Some(items) => items.push(item.into()),
        None => *list = vec![item.into()].into(),
    }
}

fn lua(line: &Line, value: &str, trees: &str) -> String {
    match line {
        Line::Prepend => format!("prepend_path('P', '{value}')"),
        Line::Append => format!("append_path('P', '{value}')"),
        Line::PrependShared => "prepend_path('P', '/shared')".to_owned(),
        Line::Set => format!("setenv('V', '{value}')"),
        Line::Alias => format!("set_alias('go', '{value}')"),
        Line::DependsOn(other) => format!("depends_on('{other}')"),
        Line::DependsOnEither(one, two) => format!("depends_on_any('{one}', '{two}')"),
        Line::Load(other) => format!("load('{other}')"),
        Line::GuardedLoad(other) => format!("if not isloaded('{other}') then load('{other}') end"),
        Line::TryLoad(other) => format!("try_load('{other}')"),
        Line::Prereq(other) => format!("prereq('{other}')"),
        Line::Unload(other) => format!("unload('{other}')"),
        Line::Conflict(other) => format!("conflict('{other}')"),
        Line::Family => "family('kin')".to_owned(),
        Line::Sticky => "add_property('lmod', 'sticky')".to_owned(),
        Line::Opens(tree) => format!("prepend_path('MODULEPATH', '{trees}/{tree}')"),
    }
}

fn tcl(line: &Line, value: &str, trees: &str) -> String {
    match line {
        Line::Prepend => format!("prepend-path P {value}"),
        Line::Append => format!("append-path P {value}"),
        Line::PrependShared => "prepend-path P /shared".to_owned(),
        Line::Set => format!("setenv V {value}"),
        Line::Alias => format!("set-alias go {value}"),
        Line::DependsOn(other) => format!("depends-on {other}"),
        Line::DependsOnEither(one, two) => format!("module load-any {one} {two}"),
        Line::Load(other) => format!("module load {other}"),
        Line::GuardedLoad(other) => format!("if {{![is-loaded {other}]}} {{module load {other}}}"),
        Line::TryLoad(other) => format!("module try-load {other}"),
        Line::Prereq(other) => format!("prereq {other}"),
        Line::Unload(other) => format!("module unload {other}"),
        Line::Conflict(other) => format!("conflict {other}"),
        Line::Family => "family kin".to_owned(),
        Line::Sticky => "add-property lmod sticky".to_owned(),
        Line::Opens(tree) => format!("module use {trees}/{tree}"),
    }
}
