//! The options with which a file of Environment Modules can require another module.

use std::path::PathBuf;

use super::{Bond, Directive, Requirement};

/// How a requirement is to be met. The default is a plain requirement.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    pub urgency: Urgency,
    /// `--not-req`: the module is loaded, but the file's own module does not need it afterwards.
    pub is_unrecorded: bool,
    /// `--tag`: the tags that the module is given.
    pub tags: Vec<String>,
    /// `--modulepath`: if there are any, the module must lie under one of these directories.
    pub directories: Vec<PathBuf>,
}

impl Terms {
    /// The directive that comes closest to a requirement on these terms.
    pub fn directive(&self, requirement: Requirement, bond: Bond) -> Directive {
        match self.urgency {
            Urgency::Required => Directive::Require(requirement, bond),
            Urgency::IfFound | Urgency::IfItLoads => Directive::Try(requirement, bond),
        }
    }
}

/// When a file goes on without the module that it has asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Urgency {
    /// Never.
    #[default]
    Required,
    /// `try-load`: if the module is missing or declines.
    IfFound,
    /// `--optional`: if the module does not load, for whatever reason.
    IfItLoads,
}
