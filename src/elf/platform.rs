//! The two things that a binary is built for: a kind of processor, and a version of glibc.

use std::fmt;

use object::elf;

/// A kind of processor. It prints as `uname -m` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Processor {
    /// ELF's number for the instruction set.
    pub machine: u16,
    pub is_64_bit: bool,
    pub is_little_endian: bool,
}

impl fmt::Display for Processor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self.machine {
            elf::EM_X86_64 => "x86_64",
            elf::EM_386 => "i686",
            elf::EM_AARCH64 => "aarch64",
            elf::EM_ARM => "arm",
            elf::EM_PPC64 if self.is_little_endian => "ppc64le",
            elf::EM_PPC64 => "ppc64",
            elf::EM_RISCV if self.is_64_bit => "riscv64",
            elf::EM_S390 => "s390x",
            other => return write!(f, "ELF machine {other}"),
        })
    }
}

/// A version of glibc, such as 2.17.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Glibc {
    pub major: u32,
    pub minor: u32,
}

impl Glibc {
    /// Reads the two numbers at the start of a text such as `2.17` or `2.3.4`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.split(|c: char| !c.is_ascii_digit());
        Some(Glibc {
            major: numbers.next()?.parse().ok()?,
            minor: numbers.next()?.parse().ok()?,
        })
    }

    /// The release that brought a version of symbols, such as `GLIBC_2.17`.
    pub(super) fn of_symbol_version(name: &str) -> Option<Self> {
        match name.strip_prefix("GLIBC_")? {
            "ABI_DT_RELR" => Glibc::parse("2.36"),
            version => Glibc::parse(version),
        }
    }
}

impl fmt::Display for Glibc {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}
