//! The ways in which a change to the loaded modules can fail, and the words for each.

mod lines;
mod warning;

use crate::diagnostic::{Category, Cause};
pub use lines::{Evidence, Note};
pub use warning::Warning;

/// Why the engine could not do what it was asked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An optional module is missing. Nobody is told, so no advice is worked out.
    #[error("no module {requirement}")]
    OptionalMissing { requirement: String },

    #[error("none of {requirement} is on MODULEPATH")]
    AlternativesMissing {
        requirement: String,
        /// The advice for the first alternative.
        hint: Option<String>,
    },

    #[error("this needs a module that is being loaded, and the hook has none")]
    HookHasNoModule,

    /// The user has to load another module first, and the load would then succeed.
    #[error("{requirement} must be loaded first")]
    PrerequisiteNotLoaded {
        requirement: String,
        /// The first of the requirement's alternatives.
        first: String,
        /// What the user asked for.
        asked: String,
    },

    #[error("{module} is for members of the group {group}, and you are not one")]
    NotInGroup {
        module: String,
        group: String,
        /// The modulefile's own advice.
        hint: Option<String>,
    },

    #[error("cannot load {new} beside {old}: this site does not replace a version by itself")]
    SecondVersion { new: String, old: String },

    #[error("cannot load {new} beside {rival}: both are of the family {family}")]
    SameFamily {
        new: String,
        rival: String,
        family: String,
        swap_helps: bool,
    },

    /// A conflict, or a requirement that the new module would break.
    #[error("cannot load {new} beside {other}")]
    Incompatible {
        new: String,
        other: String,
        remedy: Remedy,
    },

    #[error("cannot load {root}: it needs both {first} and {second}")]
    NeedsBoth {
        root: String,
        first: String,
        second: String,
        remedy: Remedy,
    },

    /// A dependency would replace a module that the user named in the same command.
    #[error("cannot load {root} beside {named}")]
    ReplacesNamed { root: String, named: String },

    #[error("cannot load {new} for {loading}, which it would replace")]
    ReplacesLoading { new: String, loading: String },

    #[error("no versions fit together")]
    NoVersionsFit,

    #[error("{module} was chosen to fit, but a modulefile has taken it away")]
    PinLost { module: String },

    #[error("the modulefiles have loaded both {one} and {other}, which do not fit together")]
    PinsClash { one: String, other: String },

    #[error("gave up looking for versions that meet {requirement}")]
    SearchTooLong { requirement: String },

    #[error("a chain of dependencies is longer than {limit} modules")]
    ChainTooLong { limit: usize },

    #[error("{request} is not loaded")]
    NotLoaded {
        request: String,
        /// A loaded module with a similar name.
        meant: Option<String>,
    },

    #[error("no version of {name} is loaded")]
    NoVersionLoaded { name: String, new: String },

    #[error("{module} is sticky, and stays loaded")]
    Sticky { module: String },

    #[error("cannot unload {needed}: {holder} needs it")]
    StillNeeded {
        needed: String,
        holder: String,
        /// The names to unload together.
        names: [String; 2],
    },

    #[error("{needed} would go out of reach, and {holder} needs it")]
    OutOfReach {
        needed: String,
        holder: String,
        remedy: Remedy,
    },

    #[error("{module} has just been unloaded")]
    JustUnloaded { module: String },

    #[error("cannot load {module}: the same command takes its tree off MODULEPATH")]
    OwnTreeRemoved { module: String },

    #[error("MODULEPATH is still changing after {rounds} rounds of reloading")]
    ModulepathUnsettled { rounds: usize },

    #[error("a module cannot change {name}: rmod keeps its record there")]
    ReservedVariable { name: String },

    #[error("the value of {name} holds a NUL byte, which no shell can carry")]
    NulInValue { name: String },

    #[error("{name} would take {bytes} bytes; past {limit} the shell can start no program")]
    VariableTooLarge {
        name: String,
        bytes: usize,
        limit: usize,
    },

    #[error("the environment would take {bytes} bytes; past {limit} programs cannot start")]
    EnvironmentTooLarge { bytes: usize, limit: usize },
}

/// What the user can do about modules that do not fit together.
#[derive(Debug, thiserror::Error)]
pub enum Remedy {
    /// The module of this name is in the way, and was loaded before the command.
    #[error("module unload {0}")]
    Unload(String),
    #[error("load them one at a time, with `module purge` in between")]
    LoadSeparately,
    #[error("these files disagree, so tell whoever keeps them; `--force` loads it all the same")]
    MendFiles,
}

impl Cause for Error {
    fn category(&self) -> Category {
        match self {
            Error::OptionalMissing { .. } | Error::AlternativesMissing { .. } => Category::Missing,
            Error::NotInGroup { .. } => Category::Declined,
            Error::ChainTooLong { .. }
            | Error::ModulepathUnsettled { .. }
            | Error::ReservedVariable { .. }
            | Error::NulInValue { .. } => Category::Fault,
            _ => Category::Refused,
        }
    }

    fn hint(&self) -> Option<String> {
        let hint = match self {
            Error::AlternativesMissing { hint, .. } => hint.clone()?,
            Error::PrerequisiteNotLoaded { first, asked, .. } => {
                format!("module load {first} {asked}")
            }
            Error::NotInGroup {
                hint: Some(hint), ..
            } => hint.clone(),
            Error::NotInGroup { group, .. } => format!("ask to join {group}, then log in again"),
            Error::SecondVersion { new, old } => format!("module swap {old} {new}"),
            Error::SameFamily {
                new,
                rival,
                swap_helps: true,
                ..
            } => format!("module swap {rival} {new}"),
            Error::Incompatible { remedy, .. }
            | Error::NeedsBoth { remedy, .. }
            | Error::OutOfReach { remedy, .. } => remedy.to_string(),
            Error::ReplacesNamed { named, .. } => format!("leave out {named}"),
            Error::SearchTooLong { .. } => "name the versions that you want".to_owned(),
            Error::NotLoaded {
                meant: Some(meant), ..
            } => format!("did you mean {meant}?"),
            Error::NoVersionLoaded { new, .. } => format!("module load {new}"),
            Error::Sticky { module } => format!("module --force unload {module}"),
            Error::StillNeeded { names, .. } => format!("module unload {}", names.join(" ")),
            Error::ModulepathUnsettled { .. } => {
                "look for modules that take each other's trees off MODULEPATH".to_owned()
            }
            Error::VariableTooLarge { .. } | Error::EnvironmentTooLarge { .. } => {
                "load fewer modules at once".to_owned()
            }
            _ => return None,
        };
        Some(hint)
    }
}
