//! A lock: the types that are written as YAML. Format 2 is format 1 with variants, format 3 adds
//! the directories of the software, and format 4 adds to containers. A lock is written in the
//! lowest format that will do.
//!
//! Users keep locks for years, and the checksum is taken of these types as JSON. So the names, the
//! order and the types of their fields never change. A new field is left out where it is empty.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_saphyr::{FlowMap, FlowSeq};

/// The format of a lock that has no variants, which every release reads.
pub const FORMAT: u32 = 1;

/// The format of a lock that has variants.
pub const VARIANTS_FORMAT: u32 = 2;

/// The format of a lock that has directories of software.
pub const SOFTWARE_FORMAT: u32 = 3;

/// The format of a lock with a container that has more than an image, commands, binds and variables.
pub const CONTAINER_FORMAT: u32 = 4;

/// The whole of a lock file.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    pub(super) format: u32,
    pub(super) dialect: String,
    /// What the user asked for. This is only for people to read.
    pub(super) requests: Vec<String>,
    /// The entries of MODULEPATH with all the modules loaded, or `None` if it was unset.
    pub(super) modulepath: Option<Vec<String>>,
    /// The modules, in the order in which they were loaded.
    pub(super) modules: Vec<LockedModule>,
    /// What the modules did, oldest first, or `None` after `--no-effects`.
    pub(super) effects: Option<Vec<StepGroup>>,
    /// This comes last, so that a file that was cut short lacks it.
    pub(super) checksum: String,
}

/// One loaded module.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LockedModule {
    /// The full name.
    pub module: String,
    /// The name without the version, where that is not all before the last slash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The request that found the module.
    pub asked: String,
    /// All its variants, also those that have their defaults, as `+debug` or `cc=intel`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<String>,
    /// Whether another module pulled it in.
    pub automatic: bool,
    pub file: String,
    /// The digest of the file.
    pub sha256: String,
    /// The directories that its values pointed to, and that existed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub software: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub container: Option<LockedContainer>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub record: Option<FlowMap<Record>>,
}

/// What later commands must know about a module that a frozen restore has loaded.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Record {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub families: Vec<String>,
    /// Each is a list of requests.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conflicts: Vec<Vec<String>>,
    /// Each is a bond, the module that met the requirement, and the requirement's requests. The
    /// requests are left out if they are just that module's full name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reads: Vec<String>,
}

/// The container of a module.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LockedContainer {
    pub image: String,
    /// The digest of the image, if it was a file on this machine.
    pub sha256: Option<String>,
    /// The file's size and time when the digest was taken. While they hold, it is not read again.
    pub stamp: Option<String>,
    pub commands: Vec<String>,
    pub gpu: String,
    pub bind: Vec<String>,
    pub env: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub venv: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mpi: Option<String>,
}

impl LockedContainer {
    /// Whether it has a field that came with [`CONTAINER_FORMAT`].
    pub fn needs_container_format(&self) -> bool {
        self.venv.is_some() || self.mpi.is_some()
    }
}

/// Steps that one module took, with none of another's in between.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StepGroup {
    /// The module's full name, or `None` for steps that no unload takes back.
    pub by: Option<String>,
    /// Each step is a list of words, such as `[prepend, PATH, /opt/bin]`.
    pub steps: Vec<FlowSeq<Vec<String>>>,
}
