//! The kinds of processor that the store keeps images apart for.

use std::fmt;
use std::fs::File;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::container::sif::Header;

/// Each processor's name in the kernel, its name in registries, and its number in a SIF header.
const KNOWN: [(&str, &str, &[u8]); 8] = [
    ("i686", "386", b"01"),
    ("x86_64", "amd64", b"02"),
    ("armv7l", "arm", b"03"),
    ("aarch64", "arm64", b"04"),
    ("ppc64", "ppc64", b"05"),
    ("ppc64le", "ppc64le", b"06"),
    ("s390x", "s390x", b"11"),
    ("riscv64", "riscv64", b"12"),
];

/// A kind of processor, by the name that `uname -m` gives it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Processor(String);

impl Processor {
    /// The processor of this node.
    pub fn of_node() -> Self {
        Processor::named(&rustix::system::uname().machine().to_string_lossy())
    }

    /// Takes the kernel's name or a registry's. The result can be part of a file name.
    pub fn named(name: &str) -> Self {
        match KNOWN
            .iter()
            .find(|(_, in_registry, _)| *in_registry == name)
        {
            Some((in_kernel, ..)) => Processor((*in_kernel).to_owned()),
            None => Processor(name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")),
        }
    }

    /// The processor that a SIF file's header names, if it names one.
    pub fn of_image(path: &Path) -> Option<Self> {
        let file = File::open(path).ok()?;
        let header = Header::read(&file, file.metadata().ok()?.len());
        let number = header.processor_number()?;
        let (name, ..) = KNOWN.iter().find(|(.., known)| *known == number)?;
        Some(Processor::named(name))
    }
}

impl fmt::Display for Processor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
