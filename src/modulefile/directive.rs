//! Everything that a modulefile can ask for, in any language.

use super::{Requirement, VariantOffer};
use crate::diagnostic::Diagnostic;
use crate::env::{Key, Op, Value};
use crate::machine::Gpu;
use crate::name::Request;

/// One thing that a modulefile asks its host to do or to know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Directive {
    /// Changes a variable, an alias or a function, until the module is unloaded.
    Edit(Key, Op),
    /// Makes a change that unload does not take back.
    Lasting(Key, Op),
    /// Requires another module, which the host may load before it returns.
    Require(Requirement, Bond),
    /// As `Require`, but a module that is missing or declines is passed over.
    Try(Requirement, Bond),
    /// Unloads another module.
    Unload(Request),
    /// Unloads every module. Sticky ones go only with `force`.
    Purge { force: bool },
    /// Gives the user's shell code to run.
    Code(Moment, Vec<u8>),
    /// Shows the user some text, even if the load then fails.
    Say(String),
    /// Warns the user.
    Warn(Diagnostic),
    /// Gives the module one of Lmod's properties: a name, and a list of values with colons.
    Property(String, String),
    /// Takes such values away again.
    RemoveProperty(String, String),
    /// Keeps this module apart from each of the named ones.
    Conflict(Requirement),
    /// Puts the module in a family, of which only one member is loaded at a time.
    Family(String),
    /// Declares a variant, and says what value it has got.
    Variant(Box<VariantOffer>),
    /// Says whether the module stays loaded through a purge.
    Sticky(bool),
    /// Says what the user or the node must have.
    Needs(Needs),
    /// Says where the software is installed.
    Root(Value),
    /// Says that the software is in a container image.
    Container(Box<Container>),
    /// Shows the user some text, once the module is loaded.
    Message(String),
    /// Gives one line of the module's description.
    Whatis(String),
    /// Gives a part of the module's help.
    Help(String),
    /// Names the packages that the module holds, which Lmod calls extensions.
    Provides(Vec<String>),
    /// Gives the result of the module's own test.
    Tested { passed: bool },
}

/// How a module is tied to one that it requires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bond {
    /// YAML's `depends`. A command that would break the requirement is refused.
    Firm,
    /// `depends_on`. The other module is loaded if need be, and unloaded when nothing needs it.
    Depends,
    /// `load`. It is like `depends_on`, but Lmod loads a module again if it is loaded.
    Load,
    /// `prereq`. Lmod leaves it to the user to load the other module.
    Prereq,
    /// `always_load`. The other module stays when this one goes.
    Always,
    /// A call that names its own modes. The other module stays, and may even be loaded at unload.
    Lasting,
    /// `mgrload`. The other module is loaded without those that it loads, and it stays.
    Alone,
}

/// When code for the shell runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// Before the command's changes to variables.
    Before,
    /// After them.
    After,
}

/// What the user or the node must have for a module to be of use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// A group that the user must be in.
    pub group: Option<String>,
    /// A kind of GPU that the node should have.
    pub gpu: Option<Gpu>,
    /// What to tell a user who is not in the group.
    pub hint: Option<String>,
}

/// A container image, and how a module's commands run in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Container {
    pub image: Value,
    /// The programs in the image that the module puts on PATH.
    pub commands: Vec<String>,
    pub gpu: ContainerGpu,
    pub mpi: ContainerMpi,
    /// The directories to mount inside.
    pub binds: Vec<Value>,
    /// The variables to set inside.
    pub env: Vec<(Key, Value)>,
    /// The directory of a Python virtual environment on top of the image's packages.
    pub venv: Option<Value>,
}

/// Whose MPI library the programs in a container use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContainerMpi {
    Image,
    /// That of a module that is loaded on the host.
    Host,
}

/// Which GPUs a container is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ContainerGpu {
    /// Whichever kind the node has.
    #[default]
    Auto,
    /// Those of one vendor.
    Vendor(Gpu),
    /// No GPU.
    None,
}
