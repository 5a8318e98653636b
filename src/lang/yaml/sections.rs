//! Reads the sections of a YAML modulefile: `env`, `aliases`, `needs` and `container`.

use super::error::{Error, LineError, LineResult};
use super::node::{Node, Pair};
use super::schema;
use super::template::Template;
use crate::env::{Key, Kind, Value};
use crate::machine::Gpu;
use crate::modulefile::{ContainerGpu, ContainerMpi, Needs};

const GPU_VENDORS: [(&str, Gpu); 2] = [("nvidia", Gpu::Nvidia), ("amd", Gpu::Amd)];

const CONTAINER_GPUS: [(&str, ContainerGpu); 4] = [
    ("auto", ContainerGpu::Auto),
    ("nvidia", ContainerGpu::Vendor(Gpu::Nvidia)),
    ("amd", ContainerGpu::Vendor(Gpu::Amd)),
    ("none", ContainerGpu::None),
];

const CONTAINER_MPIS: [(&str, ContainerMpi); 2] =
    [("image", ContainerMpi::Image), ("host", ContainerMpi::Host)];

/// The section `env`: the changes that the module makes to variables.
#[derive(Default)]
pub struct EnvSection {
    pub unset: Vec<Unset>,
    pub set: Vec<(Key, Template)>,
    pub remove: Vec<(Key, Vec<Template>)>,
    pub prepend: Vec<(Key, Vec<Template>)>,
    pub append: Vec<(Key, Vec<Template>)>,
    separators: Vec<(Key, Value)>,
}

/// A variable to remove, and the line that says so.
pub struct Unset {
    pub variable: Key,
    pub line: u32,
}

impl EnvSection {
    pub fn read(section: &Node) -> LineResult<Self> {
        let mut env = EnvSection::default();
        for Pair { key, value, .. } in section.fields("`env`", schema::keys(schema::ENV))? {
            match &**key {
                "unset" => env.unset = unset(value)?,
                "set" => env.set = by_name(value, key, Kind::Variable, Template::read_entry)?,
                "remove" => env.remove = by_name(value, key, Kind::Variable, templates)?,
                "prepend" => env.prepend = by_name(value, key, Kind::Variable, entries)?,
                "append" => env.append = by_name(value, key, Kind::Variable, entries)?,
                "separators" => env.separators = by_name(value, key, Kind::Variable, separator)?,
                _ => unreachable!("the schema has a key that is not read: {key}"),
            }
        }
        Ok(env)
    }

    /// Whether the section changes a variable in any way.
    pub fn changes(&self, variable: &str) -> bool {
        let is_it = |key: &Key| key.is_variable(variable);
        let mut lists = self.remove.iter().chain(&self.prepend).chain(&self.append);
        lists.any(|(key, _)| is_it(key))
            || self.set.iter().any(|(key, _)| is_it(key))
            || self.unset.iter().any(|unset| is_it(&unset.variable))
    }

    /// What joins the entries of a variable that is a list.
    pub fn separator_of(&self, variable: &Key) -> Value {
        match self.separators.iter().find(|(key, _)| key == variable) {
            Some((_, separator)) => separator.clone(),
            None => Value::from(":"),
        }
    }
}

/// The section `container`: an image, and the commands that run in it.
pub struct ContainerSection {
    pub image: Template,
    pub commands: Vec<Template>,
    pub gpu: ContainerGpu,
    pub mpi: ContainerMpi,
    pub binds: Vec<Template>,
    pub env: Vec<(Key, Template)>,
    pub venv: Option<Template>,
}

impl ContainerSection {
    pub fn read(section: &Node) -> LineResult<Self> {
        let mut image = None;
        let mut commands = Vec::new();
        let mut gpu = ContainerGpu::Auto;
        let mut mpi = ContainerMpi::Image;
        let mut binds = Vec::new();
        let mut env = Vec::new();
        let mut venv = None;
        let fields = section.fields("`container`", schema::keys(schema::CONTAINER))?;
        for Pair { key, value, .. } in fields {
            if value.is_empty() {
                continue;
            }
            match &**key {
                "image" => image = Some(Template::read(value, key)?),
                "commands" => commands = container_commands(value)?,
                "gpu" => gpu = value.choice(key, &CONTAINER_GPUS)?,
                "mpi" => mpi = value.choice(key, &CONTAINER_MPIS)?,
                "venv" => venv = Some(Template::read(value, key)?),
                "bind" => binds = templates(value, key)?,
                "env" => env = by_name(value, key, Kind::Variable, Template::read)?,
                _ => unreachable!("the schema has a key that is not read: {key}"),
            }
        }
        Ok(ContainerSection {
            image: image.ok_or_else(|| Error::NoImage.at(section.line))?,
            commands,
            gpu,
            mpi,
            binds,
            env,
            venv,
        })
    }
}

/// Reads the section `needs`.
pub fn needs(section: &Node) -> LineResult<Needs> {
    let mut needs = Needs::default();
    for Pair { key, value, .. } in section.fields("`needs`", schema::keys(schema::NEEDS))? {
        if value.is_empty() {
            continue;
        }
        match &**key {
            "group" => needs.group = value.optional_text(key)?,
            "gpu" => needs.gpu = Some(value.choice(key, &GPU_VENDORS)?),
            "hint" => needs.hint = value.optional_text(key)?,
            _ => unreachable!("the schema has a key that is not read: {key}"),
        }
    }
    Ok(needs)
}

/// Reads the section `aliases`.
pub fn aliases(section: &Node) -> LineResult<Vec<(Key, Template)>> {
    by_name(section, "aliases", Kind::Alias, Template::read)
}

/// Reads a list of texts that may hold substitutions.
pub fn templates(list: &Node, key: &str) -> LineResult<Vec<Template>> {
    let items = list.items().iter();
    items.map(|item| Template::read(item, key)).collect()
}

/// Reads the entries to add to a variable, each of which may be `if_folder: PATH`.
fn entries(list: &Node, key: &str) -> LineResult<Vec<Template>> {
    let mut entries = Vec::with_capacity(list.items().len());
    for item in list.items() {
        entries.push(Template::read_entry(item, key)?);
    }
    Ok(entries)
}

fn unset(list: &Node) -> LineResult<Vec<Unset>> {
    let mut variables = Vec::new();
    for item in list.items() {
        variables.push(Unset {
            variable: checked_name(Kind::Variable, item.text("unset")?, item.line)?,
            line: item.line,
        });
    }
    Ok(variables)
}

fn separator(node: &Node, variable: &str) -> LineResult<Value> {
    let text = node.text(variable)?;
    if text.is_empty() {
        let variable = variable.into();
        return Err(Error::EmptySeparator { variable }.at(node.line));
    }
    Ok(text.into())
}

fn container_commands(list: &Node) -> LineResult<Vec<Template>> {
    let items = list.items().iter().filter(|item| !item.is_empty());
    items.map(|item| Template::read(item, "commands")).collect()
}

/// Reads a map whose keys are the names of variables or of aliases.
fn by_name<T>(
    map: &Node,
    key: &str,
    kind: Kind,
    read_value: fn(&Node, &str) -> LineResult<T>,
) -> LineResult<Vec<(Key, T)>> {
    let pairs = map.pairs(key)?;
    let mut values = Vec::with_capacity(pairs.len());
    for pair in pairs {
        let name = checked_name(kind, &pair.key, pair.line)?;
        values.push((name, read_value(&pair.value, &pair.key)?));
    }
    Ok(values)
}

fn checked_name(kind: Kind, name: &str, line: u32) -> LineResult<Key> {
    Key::new(kind, name).map_err(|why| LineError::new(line, why))
}
