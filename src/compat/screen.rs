//! How and where an older tool's settings say that a listing is shown.

/// What the site and the user have said about listings.
#[derive(Clone, Default)]
pub struct Screen {
    /// Whether listings go to stdout, and not to stderr.
    pub redirects: Option<bool>,
    pub width: Option<usize>,
    pub colouring: Colouring,
    /// The pager, if listings on a terminal are to go through one.
    pub pager: Option<Pager>,
    pub errors: Errors,
}

/// What becomes of the message of a command that fails.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Errors {
    #[default]
    Shown,
    /// The shell also keeps it, for `last-error`.
    Kept,
    Hidden,
}

/// When there is colour.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Colouring {
    #[default]
    OnTerminal,
    Always,
    Never,
}

/// A program that shows text a page at a time.
#[derive(Clone)]
pub struct Pager {
    /// A command for `sh`.
    pub command: String,
    /// The value of `LESS` for it.
    pub options: String,
}
