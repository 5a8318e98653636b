//! Makes images, by building or by pulling. An image appears at its path only when it is whole.

mod build;
mod child;
mod orphans;
mod output;
mod pull;

pub use build::{Build, OutputForm, Privilege};
pub use pull::Pull;

/// Shows the user how a build or a pull is going.
pub trait Listener {
    /// Shows one line from rmod.
    fn note(&self, text: &str);

    /// Shows the runtime's own output as it comes, progress bars included.
    fn relay(&self, output: &[u8]);

    /// The size of the terminal that `relay` writes to, if it writes to one.
    fn terminal(&self) -> Option<rustix::termios::Winsize>;
}

/// What to do if the image exists already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfExists {
    /// A pull returns the stored image, and a build fails.
    Keep,
    Replace,
}

/// How to reach a registry. One on this machine is always reached without TLS.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transport {
    Https,
    Http,
}

/// Whether the runtime may read standard input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    /// It may, as it does to ask for a password.
    Inherited,
    /// It may not, because the input is meant for the program that is launched next.
    Closed,
}
