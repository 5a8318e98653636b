//! The magic line of a Tcl file, which may name the oldest release that can run it.

use bstr::ByteSlice;

use super::MAGIC;
use crate::config::Dialect;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::error::Error;
use crate::modulefile::ModuleFile;
use crate::name::VersionOrder;

/// Fails if the first line of a Tcl file rules it out, in a way that finding the file did not check.
pub fn check_magic_line(file: &ModuleFile, dialect: &Dialect) -> Result<()> {
    let layout = &dialect.layout;
    let fault = match file.source()?.strip_prefix(MAGIC) {
        None if layout.needs_magic_line => None,
        None => Some(Error::NoMagicLine),
        Some(rest) if layout.checks_magic_version => too_new(rest, dialect),
        Some(_) => None,
    };
    fault.map_or(Ok(()), |fault| {
        Err(Diagnostic::from(fault).at(&file.path, 1))
    })
}

fn too_new(after_magic: &[u8], dialect: &Dialect) -> Option<Error> {
    let is_in_version = |byte: &&u8| byte.is_ascii_digit() || **byte == b'.';
    let length = after_magic.iter().take_while(is_in_version).count();
    let needed = after_magic[..length].to_str().ok()?.trim_end_matches('.');
    let mut identity = dialect.identity.iter();
    let (_, offered) = identity.find(|(name, _)| *name == "ModuleToolVersion")?;
    let is_later = VersionOrder::Dictionary.compare(needed, offered).is_gt();
    is_later.then(|| Error::NeedsLaterRelease {
        needed: needed.to_owned(),
        offered,
    })
}
