//! Format 1 of a lock. Users keep locks for years, and the checksum is of these types as JSON, so they never
//! change: a new format gets new ones beside them.

use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;

use serde::{Deserialize, Serialize};
use serde_saphyr::{FlowMap, FlowSeq};

use super::{request, text};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Key, Kind, Owner};
use crate::machine::Gpu;
use crate::modulefile::{self, Bond, ContainerGpu, Requirement};
use crate::name::{ModuleId, Request};
use crate::state::{Edge, Loaded};

pub const FORMAT: u32 = 1;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    pub(super) format: u32,
    pub(super) dialect: String,
    pub(super) requests: Vec<String>,
    /// With all the modules loaded. `None` if it was unset.
    pub(super) modulepath: Option<Vec<String>>,
    /// In the order in which they were loaded.
    pub(super) modules: Vec<Module>,
    pub(super) effects: Option<Vec<Turn>>,
    /// Last, so that a file that was cut short lacks it.
    pub(super) checksum: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Module {
    pub module: String,
    /// Where that is not all before the last slash.
    #[serde(default, skip_serializing_if = "is_default")]
    name: Option<String>,
    pub asked: String,
    pub automatic: bool,
    pub file: String,
    pub sha256: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub container: Option<Container>,
    /// What later commands must know of it, after a frozen restore.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    record: Option<FlowMap<Record>>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Record {
    #[serde(skip_serializing_if = "is_default")]
    flags: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    families: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    conflicts: Vec<Vec<String>>,
    /// Each is a bond, the module that met the requirement, and the requirement's requests unless it named that one.
    #[serde(skip_serializing_if = "is_default")]
    needs: Vec<Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    reads: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Container {
    pub image: String,
    pub sha256: Option<String>,
    /// The file's size and time when the digest was taken. While they hold, it need not be read again.
    pub stamp: Option<String>,
    commands: Vec<String>,
    gpu: String,
    bind: Vec<String>,
    env: BTreeMap<String, String>,
}

/// Steps that one module took with no other's in between. Those with no module outlast an unload.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Turn {
    pub by: Option<String>,
    pub steps: Vec<FlowSeq<Vec<String>>>,
}

const BONDS: [(Bond, &str); 6] = [
    (Bond::Firm, "firm"),
    (Bond::Depends, "depends"),
    (Bond::Load, "load"),
    (Bond::Prereq, "prereq"),
    (Bond::Always, "always"),
    (Bond::Lasting, "lasting"),
];
const GPUS: [(ContainerGpu, &str); 4] = [
    (ContainerGpu::Auto, "auto"),
    (ContainerGpu::Vendor(Gpu::Nvidia), "nvidia"),
    (ContainerGpu::Vendor(Gpu::Amd), "amd"),
    (ContainerGpu::None, "none"),
];

pub(super) fn word_for<T: PartialEq>(table: &[(T, &str)], item: T) -> String {
    table
        .iter()
        .find(|(listed, _)| *listed == item)
        .expect("the table lists every variant")
        .1
        .to_owned()
}

pub(super) fn meaning_of<T: Copy>(table: &[(T, &str)], word: &str) -> Result<T> {
    let found = table
        .iter()
        .find(|(_, listed)| *listed == word)
        .map(|(item, _)| *item);
    found.ok_or_else(|| Diagnostic::fault(format!("the lock holds the unknown word {word:?}")))
}

fn flags(module: &mut Loaded) -> [(&'static str, &mut bool); 4] {
    let Loaded {
        declared,
        sticky,
        has_unload_code,
        guarded,
        ..
    } = module;
    [
        ("declared", declared),
        ("sticky", sticky),
        ("unload-code", has_unload_code),
        ("guarded", guarded),
    ]
}

impl Module {
    pub fn new(loaded: &Loaded, sha256: String, container: Option<Container>) -> Result<Self> {
        let id = &loaded.id;
        Ok(Module {
            module: id.to_string(),
            name: (ModuleId::from_full(id.full()) != *id).then(|| id.name().to_owned()),
            asked: loaded.asked.to_string(),
            automatic: loaded.automatic,
            file: text(loaded.file.as_os_str().as_bytes())?,
            sha256,
            container,
            record: None,
        })
    }

    pub fn add_record(&mut self, loaded: &Loaded) {
        let specs = |requirement: &Requirement| {
            requirement
                .any_of
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
        };
        let need = |edge: &Edge| {
            let target = edge
                .target
                .as_ref()
                .map(ToString::to_string)
                .unwrap_or_default();
            let specs = Some(specs(&edge.requirement)).filter(|specs| *specs != [target.clone()]);
            [word_for(&BONDS, edge.bond), target]
                .into_iter()
                .chain(specs.into_iter().flatten())
                .collect()
        };
        let record = Record {
            flags: flags(&mut loaded.clone())
                .iter()
                .filter(|(_, is_set)| **is_set)
                .map(|(name, _)| (*name).into())
                .collect(),
            families: loaded.families.clone(),
            conflicts: loaded.conflicts.iter().map(specs).collect(),
            needs: loaded.edges.iter().map(need).collect(),
            reads: loaded.reads.clone(),
        };
        self.record = (!is_default(&record)).then_some(FlowMap(record));
    }

    pub fn id(&self) -> ModuleId {
        match &self.name {
            Some(name) => ModuleId::split_at(&self.module, name.len()),
            None => ModuleId::from_full(&self.module),
        }
    }

    /// `all` are the lock's modules.
    pub fn loaded(&self, all: &[Module]) -> Result<Loaded> {
        let mut loaded = Loaded::new(
            self.id(),
            self.file.clone().into(),
            request(&self.asked)?,
            Owner::USER,
        );
        loaded.automatic = self.automatic;
        let Some(FlowMap(record)) = &self.record else {
            return Ok(loaded);
        };
        let requirement = |specs: &[String]| {
            Ok(Requirement {
                any_of: specs
                    .iter()
                    .map(|spec| request(spec))
                    .collect::<Result<_>>()?,
                line: None,
            })
        };
        let edge = |words: &Vec<String>| {
            let [bond, target, specs @ ..] = &words[..] else {
                return Err(Diagnostic::fault("a lock's `needs` is cut short"));
            };
            let target = all
                .iter()
                .find(|other| other.module == *target)
                .map(Module::id);
            let requirement = match (specs, &target) {
                ([], Some(target)) => Request::exactly(target).into(),
                ([], None) => requirement(&words[1..])?,
                _ => requirement(specs)?,
            };
            Ok(Edge {
                requirement,
                bond: meaning_of(&BONDS, bond)?,
                target,
            })
        };
        flags(&mut loaded)
            .into_iter()
            .for_each(|(name, flag)| *flag = record.flags.iter().any(|set| set == name));
        loaded.conflicts = record
            .conflicts
            .iter()
            .map(|specs| requirement(specs))
            .collect::<Result<_>>()?;
        loaded.edges = record.needs.iter().map(edge).collect::<Result<_>>()?;
        Ok(Loaded {
            families: record.families.clone(),
            reads: record.reads.clone(),
            ..loaded
        })
    }
}

impl Container {
    pub fn new(own: &modulefile::Container) -> Result<Self> {
        Ok(Container {
            image: text(&own.image)?,
            sha256: None,
            stamp: None,
            commands: own.commands.clone(),
            gpu: word_for(&GPUS, own.gpu),
            bind: own
                .binds
                .iter()
                .map(|bind| text(bind))
                .collect::<Result<_>>()?,
            env: own
                .env
                .iter()
                .map(|(key, value)| Ok((key.to_string(), text(value)?)))
                .collect::<Result<_>>()?,
        })
    }

    pub fn own(&self) -> Result<modulefile::Container> {
        let variable = |(name, value): (&String, &String)| {
            Ok((
                Key::new(Kind::Variable, name).map_err(Diagnostic::fault)?,
                value.into(),
            ))
        };
        Ok(modulefile::Container {
            image: (&self.image).into(),
            commands: self.commands.clone(),
            gpu: meaning_of(&GPUS, &self.gpu)?,
            binds: self.bind.iter().map(Into::into).collect(),
            env: self.env.iter().map(variable).collect::<Result<_>>()?,
        })
    }
}
