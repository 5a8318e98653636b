//! The keys of a YAML modulefile, read and checked.

use std::rc::Rc;

use super::node::{self, Node, Pair};
use super::template::Template;
use super::{Fault, Parsed, schema};
use crate::diagnostic::Result;
use crate::env::{Key, Kind, Value};
use crate::machine::Gpu;
use crate::modulefile::{ContainerGpu, Manifest, ModuleFile, Needs, Requirement};

const YES_OR_NO: [(&str, bool); 6] = [
    ("true", true),
    ("false", false),
    ("yes", true),
    ("no", false),
    ("on", true),
    ("off", false),
];

#[derive(Default)]
pub struct Document {
    pub manifest: Rc<Manifest>,
    pub(super) description: Option<String>,
    pub(super) homepage: Option<String>,
    pub(super) help: Option<String>,
    pub(super) keywords: Vec<String>,
    pub(super) provides: Vec<String>,
    pub(super) root: Option<Template>,
    pub(super) modulepath: Vec<Template>,
    pub(super) sticky: bool,
    pub(super) message: Option<Template>,
    pub(super) needs: Option<Needs>,
    pub(super) env: Env,
    pub(super) aliases: Vec<(Key, Template)>,
    pub(super) container: Option<Container>,
}

#[derive(Default)]
pub(super) struct Env {
    pub unset: Vec<(Key, u32)>,
    pub set: Vec<(Key, Template)>,
    pub remove: Vec<(Key, Vec<Template>)>,
    pub prepend: Vec<(Key, Vec<Template>)>,
    pub append: Vec<(Key, Vec<Template>)>,
    pub separators: Vec<(Key, Value)>,
}

pub(super) struct Container {
    pub image: Template,
    pub commands: Vec<String>,
    pub gpu: ContainerGpu,
    pub binds: Vec<Template>,
    pub env: Vec<(Key, Template)>,
}

impl Document {
    pub fn read(file: &ModuleFile) -> Result<Self> {
        node::parse(file.source()?)
            .and_then(|root| Self::from_node(&root))
            .map_err(|fault| fault.in_file(&file.path))
    }

    fn from_node(root: &Node) -> Parsed<Self> {
        let (mut document, mut manifest) = (Document::default(), Manifest::default());
        for Pair { key, value, .. } in root
            .fields("a modulefile", keys(schema::MODULEFILE))?
            .filter(|pair| !pair.value.is_empty())
        {
            match &**key {
                "description" => document.description = value.optional_text(key)?,
                "homepage" => document.homepage = value.optional_text(key)?,
                "help" => document.help = value.optional_text(key)?,
                "keywords" => document.keywords = value.texts(key)?,
                "provides" => document.provides = value.texts(key)?,
                "root" => document.root = Some(Template::read(value, key)?),
                "depends" => manifest.depends = requirements(value, key)?,
                "conflicts" => manifest.conflicts = requirements(value, key)?,
                "family" => {
                    manifest.families = value.items().iter().map(family).collect::<Parsed<_>>()?
                }
                "modulepath" => document.modulepath = templates(value, key)?,
                "sticky" => document.sticky = value.choice(key, &YES_OR_NO)?,
                "message" => document.message = Some(Template::read(value, key)?),
                "needs" => document.needs = Some(needs(value)?),
                "env" => document.env = Env::from_node(value)?,
                "aliases" => document.aliases = keyed(value, key, Kind::Alias, Template::read)?,
                _ => document.container = Some(Container::from_node(value)?),
            }
        }
        manifest.changes_modulepath =
            !document.modulepath.is_empty() || document.env.changes("MODULEPATH");
        Ok(Document {
            manifest: Rc::new(manifest),
            ..document
        })
    }
}

impl Env {
    fn from_node(node: &Node) -> Parsed<Self> {
        let mut env = Env::default();
        for Pair { key, value, .. } in node.fields("`env`", keys(schema::ENV))? {
            match &**key {
                "unset" => {
                    let name = |item: &Node| {
                        Ok((
                            checked(Kind::Variable, item.text(key)?, item.line)?,
                            item.line,
                        ))
                    };
                    env.unset = value.items().iter().map(name).collect::<Parsed<_>>()?;
                }
                "set" => env.set = keyed(value, key, Kind::Variable, Template::read_entry)?,
                "remove" => env.remove = keyed(value, key, Kind::Variable, templates)?,
                "prepend" => env.prepend = keyed(value, key, Kind::Variable, entries)?,
                "append" => env.append = keyed(value, key, Kind::Variable, entries)?,
                _ => env.separators = keyed(value, key, Kind::Variable, separator)?,
            }
        }
        Ok(env)
    }

    fn changes(&self, variable: &str) -> bool {
        let lists = self
            .remove
            .iter()
            .chain(&self.prepend)
            .chain(&self.append)
            .map(|(key, _)| key);
        let scalars = self
            .unset
            .iter()
            .map(|(key, _)| key)
            .chain(self.set.iter().map(|(key, _)| key));
        lists.chain(scalars).any(|key| key.is_variable(variable))
    }
}

impl Container {
    fn from_node(node: &Node) -> Parsed<Self> {
        let gpus = [
            ("auto", ContainerGpu::Auto),
            ("nvidia", ContainerGpu::Vendor(Gpu::Nvidia)),
            ("amd", ContainerGpu::Vendor(Gpu::Amd)),
            ("none", ContainerGpu::None),
        ];
        let (mut image, mut commands, mut gpu, mut binds, mut env) = Default::default();
        let fields = node.fields("`container`", keys(schema::CONTAINER))?;
        for Pair { key, value, .. } in fields.filter(|pair| !pair.value.is_empty()) {
            match &**key {
                "image" => image = Some(Template::read(value, key)?),
                "commands" => {
                    commands = value
                        .items()
                        .iter()
                        .filter(|item| !item.is_empty())
                        .map(command)
                        .collect::<Parsed<_>>()?
                }
                "gpu" => gpu = value.choice(key, &gpus)?,
                "bind" => binds = templates(value, key)?,
                _ => env = keyed(value, key, Kind::Variable, Template::read)?,
            }
        }
        let image = image.ok_or_else(|| Fault::new(node.line, "`container` needs an `image`"))?;
        Ok(Container {
            image,
            commands,
            gpu,
            binds,
            env,
        })
    }
}

fn keys(fields: &'static [schema::Field]) -> impl Iterator<Item = &'static str> + Clone {
    fields.iter().map(|(key, ..)| *key)
}

fn needs(node: &Node) -> Parsed<Needs> {
    let mut needs = Needs::default();
    for Pair { key, value, .. } in node.fields("`needs`", keys(schema::NEEDS))? {
        match &**key {
            _ if value.is_empty() => {}
            "group" => needs.group = value.optional_text(key)?,
            "gpu" => {
                needs.gpu = Some(value.choice(key, &[("nvidia", Gpu::Nvidia), ("amd", Gpu::Amd)])?)
            }
            _ => needs.hint = value.optional_text(key)?,
        }
    }
    Ok(needs)
}

fn requirements(node: &Node, what: &str) -> Parsed<Vec<Requirement>> {
    let requirement = |item: &Node| {
        let any_of = item
            .request_text(what)?
            .split('|')
            .map(str::parse)
            .collect::<Result<_, _>>();
        Ok(Requirement {
            any_of: any_of.map_err(|why| Fault::new(item.line, why))?,
            line: Some(item.line),
        })
    };
    node.items()
        .iter()
        .filter(|item| !item.is_empty())
        .map(requirement)
        .collect()
}

/// A name on the image's PATH, or a path in the image. Its last part becomes a file's name.
fn command(node: &Node) -> Parsed<String> {
    let text = node.text("commands")?;
    match std::path::Path::new(text).file_name() {
        Some(_) if !text.contains('\0') => Ok(text.to_owned()),
        _ => Err(Fault::new(node.line, format!("{text:?} is not a command"))),
    }
}

/// The name becomes part of LMOD_FAMILY_*.
fn family(node: &Node) -> Parsed<String> {
    let name = node.text("family")?;
    match Key::new(Kind::Variable, name) {
        Ok(_) => Ok(name.to_owned()),
        Err(_) => Err(Fault::new(
            node.line,
            format!("{name:?} is not a family name: use letters, digits and `_`"),
        )),
    }
}

fn separator(node: &Node, what: &str) -> Parsed<Value> {
    match node.text(what)? {
        "" => Err(
            Fault::new(node.line, format!("the separator of {what} is empty"))
                .hint("write a space as \" \""),
        ),
        text => Ok(text.into()),
    }
}

fn templates(node: &Node, what: &str) -> Parsed<Vec<Template>> {
    node.items()
        .iter()
        .map(|item| Template::read(item, what))
        .collect()
}

fn entries(node: &Node, what: &str) -> Parsed<Vec<Template>> {
    node.items()
        .iter()
        .map(|item| Template::read_entry(item, what))
        .collect()
}

/// A section whose keys are the names of variables or aliases.
fn keyed<T>(
    node: &Node,
    what: &str,
    kind: Kind,
    read: fn(&Node, &str) -> Parsed<T>,
) -> Parsed<Vec<(Key, T)>> {
    let entry = |pair: &Pair| {
        Ok((
            checked(kind, &pair.key, pair.line)?,
            read(&pair.value, &pair.key)?,
        ))
    };
    node.pairs(what)?.iter().map(entry).collect()
}

fn checked(kind: Kind, name: &str, line: u32) -> Parsed<Key> {
    Key::new(kind, name).map_err(|why| Fault::new(line, why))
}
