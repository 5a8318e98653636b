//! Holds a module's variants to the request that it is loaded for.

use super::Session;
use super::progress::Frame;
use crate::diagnostic::{Category, Cause, Result, nearest};
use crate::modulefile::{Mode, VariantOffer};
use crate::name::{ModuleId, Request, Variants};
use crate::state::Loaded;

/// Why a module cannot be had with the variants that were asked for.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{module} has no variant `{name}`")]
    Unknown {
        module: String,
        name: String,
        known: Vec<String>,
    },

    #[error("{module} is already loaded with other variants than {wanted}")]
    OtherLoaded { module: String, wanted: String },
}

impl Cause for Error {
    fn category(&self) -> Category {
        Category::Refused
    }

    fn hint(&self) -> Option<String> {
        match self {
            Error::Unknown { known, .. } if known.is_empty() => None,
            Error::Unknown { name, known, .. } => {
                Some(match nearest(name, known.iter().map(String::as_str)) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => format!("its variants are {}", known.join(", ")),
                })
            }
            Error::OtherLoaded { module, wanted } => {
                Some(format!("module switch {module} {wanted}"))
            }
        }
    }
}

/// Refuses a module whose file has ended without declaring a variant that was asked for.
pub fn check_declared(module: &Loaded) -> Result<()> {
    let mut asked = module.asked.variants().iter();
    let Some(unknown) = asked.find(|one| module.variants.get(&one.name).is_none()) else {
        return Ok(());
    };
    let known = module.variants.iter().map(|one| one.name.clone());
    Err(Error::Unknown {
        module: module.id.to_string(),
        name: unknown.name.clone(),
        known: known.collect(),
    }
    .into())
}

/// The request that a file sees. At unload it has the values of the load, whatever the defaults are now.
pub fn request_seen_by(frame: &Frame) -> Request {
    let asked = frame.module.asked.clone();
    if frame.mode == Mode::Unload {
        return asked.with_variants(&frame.module.variants);
    }
    asked
}

impl Session<'_> {
    /// Records a variant of the module that is being loaded.
    pub(super) fn declare_variant(&mut self, offer: VariantOffer) {
        if let Some(chosen) = offer.chosen {
            self.frame_mut().module.variants.set(chosen);
        }
    }

    /// Refuses a request for a file that is loaded, or is being loaded, with other variants.
    pub(super) fn check_no_other_variants(&self, id: &ModuleId, asked: &Request) -> Result<()> {
        if !self.has_other_variants(id, asked) {
            return Ok(());
        }
        let module = id.to_string();
        let wanted = asked.variants().to_string();
        Err(Error::OtherLoaded { module, wanted }.into())
    }

    /// Whether the module is loaded, or is being loaded, with other variants than a request gives.
    pub(super) fn has_other_variants(&self, id: &ModuleId, asked: &Request) -> bool {
        if asked.variants().is_empty() {
            return false;
        }
        if let Some(Frame { module, .. }) = self.progress.frames.with_id(id) {
            // Its file may not have come to all its declarations yet.
            let known = module.asked.variants().iter().chain(module.variants.iter());
            return !known.cloned().collect::<Variants>().meet(asked.variants());
        }
        let mut active = self.active.versions(id);
        active.any(|module| module.id == *id && !module.variants.meet(asked.variants()))
    }
}
