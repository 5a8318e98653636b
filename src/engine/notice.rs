//! What a command has to tell the user, apart from its failure.

use crate::diagnostic::Diagnostic;

/// One thing to tell the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// A note from rmod on what it did.
    Note(String),
    /// A note on modules that the command has replaced, reloaded or made inactive unasked.
    SideEffect(String),
    /// An error that has not stopped the command, but gives it a failing status.
    Error(Diagnostic),
    Warning(Diagnostic),
    /// A warning that a script has lost a module that it needs.
    LostRequirement(Diagnostic),
    /// A warning that a module needs a GPU, and that this node has none.
    NoGpu(Diagnostic),
    /// A message from a module that was loaded.
    Message(String),
    /// What a script printed, which may say why it then failed.
    Output(String),
}

impl Notice {
    /// What it says, without any details.
    pub(super) fn text(&self) -> &str {
        match self {
            Notice::Note(text)
            | Notice::SideEffect(text)
            | Notice::Message(text)
            | Notice::Output(text) => text,
            Notice::Error(diagnostic)
            | Notice::Warning(diagnostic)
            | Notice::LostRequirement(diagnostic)
            | Notice::NoGpu(diagnostic) => &diagnostic.message,
        }
    }

    pub(super) fn is_script_output(&self) -> bool {
        matches!(self, Notice::Output(_) | Notice::Error(_))
    }
}
