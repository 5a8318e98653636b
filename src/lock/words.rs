//! The words by which format 1 of a lock names rmod's enums. Like the format, they never change.

use super::Error;
use crate::env::{End, IfPresent, Kind};
use crate::machine::Gpu;
use crate::modulefile::{Bond, ContainerGpu, ContainerMpi, Moment};

/// The word for each variant of an enum.
pub struct Words<T: 'static>(&'static [(T, &'static str)]);

impl<T: Copy + PartialEq> Words<T> {
    /// The word that a lock has for a variant.
    pub fn word(&self, variant: T) -> &'static str {
        let row = self.0.iter().find(|(listed, _)| *listed == variant);
        let (_, word) = row.expect("the table lists every variant");
        word
    }

    /// The variant that a word in a lock stands for.
    pub fn meaning(&self, word: &str) -> Result<T, Error> {
        match self.0.iter().find(|(_, listed)| *listed == word) {
            Some((variant, _)) => Ok(*variant),
            None => Err(Error::UnknownWord(word.to_owned())),
        }
    }
}

pub const BONDS: Words<Bond> = Words(&[
    (Bond::Firm, "firm"),
    (Bond::Depends, "depends"),
    (Bond::Load, "load"),
    (Bond::Prereq, "prereq"),
    (Bond::Always, "always"),
    (Bond::Lasting, "lasting"),
]);

pub const GPUS: Words<ContainerGpu> = Words(&[
    (ContainerGpu::Auto, "auto"),
    (ContainerGpu::Vendor(Gpu::Nvidia), "nvidia"),
    (ContainerGpu::Vendor(Gpu::Amd), "amd"),
    (ContainerGpu::None, "none"),
]);

pub const MPIS: Words<ContainerMpi> =
    Words(&[(ContainerMpi::Image, "image"), (ContainerMpi::Host, "host")]);

/// These follow `set` and `unset`, as in `set-alias`.
pub const KINDS: Words<Kind> = Words(&[
    (Kind::Variable, ""),
    (Kind::Alias, "alias"),
    (Kind::Function, "function"),
    (Kind::CshFunction, "csh-function"),
    (Kind::FunctionExport, "function-export"),
    (Kind::BashCompletion, "bash-completion"),
    (Kind::TcshCompletion, "tcsh-completion"),
    (Kind::FishCompletion, "fish-completion"),
]);

pub const ENDS: Words<End> = Words(&[(End::Front, "prepend"), (End::Back, "append")]);

pub const IF_PRESENT: Words<IfPresent> = Words(&[
    (IfPresent::Move, "move"),
    (IfPresent::Leave, "leave"),
    (IfPresent::Repeat, "repeat"),
]);

pub const MOMENTS: Words<Moment> =
    Words(&[(Moment::Before, "run-before"), (Moment::After, "run-after")]);

/// A value or a path as a word of a lock, which holds only UTF-8.
pub fn text(bytes: &[u8]) -> Result<String, Error> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text.to_owned()),
        Err(_) => Err(Error::NotUtf8(bytes.into())),
    }
}
