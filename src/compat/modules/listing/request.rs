//! What a listing can be asked for.

use crate::index::Hidden;

/// One use of a command that lists modules.
pub struct ListingRequest<'a> {
    /// The patterns, and the versions and variants that go with them.
    pub words: &'a [String],
    pub form: Form,
    pub hidden: Hidden,
    pub versions: Versions,
    /// The value of `--output`.
    pub elements: Option<&'a str>,
    /// The width for columns and rules, which are drawn even in a pipe.
    pub width: usize,
}

/// How a listing is laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Columns,
    Terse,
    Long,
    Json,
}

/// Which of the matching modules in each directory are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Versions {
    All,
    Default,
    Latest,
}
