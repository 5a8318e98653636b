//! A YAML modulefile, read and checked. This file reads the keys at its top level.

use std::rc::Rc;

use super::error::{Error, LineError, LineResult};
use super::node::{Node, Pair};
use super::sections::{self, ContainerSection, EnvSection};
use super::template::Template;
use super::{parse, schema};
use crate::diagnostic::Result;
use crate::env::{Key, Kind};
use crate::modulefile::{Manifest, ModuleFile, Needs, Requirement};

const YES_OR_NO: [(&str, bool); 6] = [
    ("true", true),
    ("false", false),
    ("yes", true),
    ("no", false),
    ("on", true),
    ("off", false),
];

/// The keys of a file that only lists modules, and describes itself.
const KEYS_OF_A_LIST: [&str; 5] = ["depends", "description", "homepage", "help", "keywords"];

/// All that a YAML modulefile says, with its substitutions still to be made.
#[derive(Default)]
pub struct Document {
    /// The part that the solver can use without evaluating the file.
    pub manifest: Rc<Manifest>,
    /// It has a key that does something, apart from `depends`.
    pub does_more_than_depend: bool,
    pub(super) description: Option<String>,
    pub(super) homepage: Option<String>,
    pub(super) help: Option<String>,
    pub(super) keywords: Vec<String>,
    pub(super) provides: Vec<String>,
    pub(super) root: Option<Template>,
    pub(super) modulepath: Vec<Template>,
    pub(super) is_sticky: bool,
    pub(super) message: Option<Template>,
    pub(super) needs: Option<Needs>,
    pub(super) env: EnvSection,
    pub(super) aliases: Vec<(Key, Template)>,
    pub(super) container: Option<ContainerSection>,
}

impl Document {
    /// Reads a file, and checks all that can be checked without evaluating it.
    pub fn read(file: &ModuleFile) -> Result<Self> {
        let document = parse(file.source()?).and_then(|root| Document::from_node(&root));
        document.map_err(|error| error.in_file(&file.path))
    }

    fn from_node(root: &Node) -> LineResult<Self> {
        let mut document = Document::default();
        let mut manifest = Manifest::default();
        let fields = root.fields("a modulefile", schema::keys(schema::MODULEFILE))?;
        for Pair { key, value, .. } in fields {
            if value.is_empty() {
                continue;
            }
            document.does_more_than_depend |= !KEYS_OF_A_LIST.contains(&&**key);
            match &**key {
                "description" => document.description = value.optional_text(key)?,
                "homepage" => document.homepage = value.optional_text(key)?,
                "help" => document.help = value.optional_text(key)?,
                "keywords" => document.keywords = value.texts(key)?,
                "provides" => document.provides = value.texts(key)?,
                "root" => document.root = Some(Template::read(value, key)?),
                "depends" => manifest.depends = requirements(value, key)?,
                "conflicts" => manifest.conflicts = requirements(value, key)?,
                "family" => manifest.families = families(value)?,
                "modulepath" => document.modulepath = sections::templates(value, key)?,
                "sticky" => document.is_sticky = value.choice(key, &YES_OR_NO)?,
                "message" => document.message = Some(Template::read(value, key)?),
                "needs" => document.needs = Some(sections::needs(value)?),
                "env" => document.env = EnvSection::read(value)?,
                "aliases" => document.aliases = sections::aliases(value)?,
                "container" => document.container = Some(ContainerSection::read(value)?),
                _ => unreachable!("the schema has a key that is not read: {key}"),
            }
        }
        manifest.changes_modulepath =
            !document.modulepath.is_empty() || document.env.changes("MODULEPATH");
        document.manifest = Rc::new(manifest);
        Ok(document)
    }
}

/// Reads a list of requirements, each of which is a request or several joined by `|`.
fn requirements(list: &Node, key: &str) -> LineResult<Vec<Requirement>> {
    let mut requirements = Vec::with_capacity(list.items().len());
    for item in list.items() {
        if item.is_empty() {
            continue;
        }
        let text = item.request_text(key)?;
        let any_of: Result<_, _> = text.split('|').map(str::parse).collect();
        requirements.push(Requirement {
            any_of: any_of.map_err(|why| LineError::new(item.line, why))?,
            line: Some(item.line),
        });
    }
    Ok(requirements)
}

fn families(list: &Node) -> LineResult<Vec<String>> {
    let mut names = Vec::new();
    for item in list.items() {
        let name = item.text("family")?;
        // The name becomes part of a variable's name, LMOD_FAMILY_NAME.
        if Key::new(Kind::Variable, name).is_err() {
            return Err(Error::NotAFamily(name.into()).at(item.line));
        }
        names.push(name.to_owned());
    }
    Ok(names)
}
