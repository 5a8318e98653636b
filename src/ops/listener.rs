//! How an operation tells the user things while it is still at work.

use rustix::termios::Winsize;

use crate::diagnostic::Diagnostic;
use crate::engine::Notice;

/// Receives what cannot wait for the report, or would be lost if the operation failed.
pub trait Listener {
    /// A remark on what rmod is doing.
    fn note(&self, text: &str);

    /// Something is wrong, but the operation goes on.
    fn warning(&self, warning: &Diagnostic);

    /// Something that the engine or a modulefile has to say.
    fn notice(&self, notice: &Notice);

    /// A long task, such as `indexing`, has done so many of its steps.
    fn progress(&self, task: &str, done: usize, total: usize);

    /// The output of another program, to be passed on as it is.
    fn relay(&self, output: &[u8]);

    /// The window size that such a program should draw for, if a person is watching.
    fn window(&self) -> Option<Winsize>;
}

/// Drops everything. It serves commands that are only being tried out.
pub struct Silence;

impl Listener for Silence {
    fn note(&self, _: &str) {}

    fn warning(&self, _: &Diagnostic) {}

    fn notice(&self, _: &Notice) {}

    fn progress(&self, _: &str, _: usize, _: usize) {}

    fn relay(&self, _: &[u8]) {}

    fn window(&self) -> Option<Winsize> {
        None
    }
}
