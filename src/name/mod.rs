//! Module names, the order of versions, and requests for a module.

mod canonical;
mod error;
mod id;
mod list;
mod multimap;
mod range;
mod request;
#[cfg(test)]
mod tests;
mod variant;
mod variant_syntax;
mod version;

pub use canonical::canonical;
pub use error::Error;
pub use id::{FirstPartHash, ModuleId};
pub use list::{NameList, Named};
pub use multimap::Multimap;
pub use range::{VersionRange, is_in_some_range};
pub use request::{Fit, Request};
pub use variant::{Variant, VariantSource, Variants};
pub use variant_syntax::VariantSyntax;
pub use version::{VersionKey, VersionOrder, leads};

/// A module's name or a request, up to its first `/` or `@`.
pub fn first_part(name: &str) -> &str {
    name.split(['/', '@']).next().unwrap_or(name)
}

/// The first directory of a path below a MODULEPATH entry. Its name may have an `@` in it.
pub fn top_directory(path: &str) -> &str {
    path.split_once('/').map_or(path, |(first, _)| first)
}

/// What follows `directory/` in `path`, if `path` lies below that directory.
pub fn below<'a>(path: &'a str, directory: &str) -> Option<&'a str> {
    path.strip_prefix(directory)?.strip_prefix('/')
}

/// What follows `directory` in `path`, with its slash, if the path is that directory or lies in it.
pub fn at_or_below<'a>(path: &'a str, directory: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(directory)?;
    (rest.is_empty() || rest.starts_with('/')).then_some(rest)
}

/// For `a/b/c`, gives `a/b` and then `a`.
pub fn directories_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    // Names are short, and a search for a character takes longer to set up than this does to run.
    let slashes = path.bytes().enumerate().filter(|(_, byte)| *byte == b'/');
    slashes.rev().map(|(slash, _)| &path[..slash])
}
