//! Job scripts, read with a real shell parser and followed without running any of their commands.
//!
//! [`follow`] takes every path through a script that its conditions leave open, with one
//! [`ShellState`] for each path, and shows each module command that it meets to a [`Visitor`].

mod conditions;
mod csh;
mod error;
mod exported;
mod header;
mod launchers;
mod mentions;
mod paths;
mod script;
mod shell;
mod syntax;
mod table;
mod unreached;
mod visitor;
mod walk;
mod words;

pub use error::Unjudged;
pub use exported::Exported;
pub use header::{Header, Scheduler, Syntax};
pub use launchers::{Program, Starter};
pub use script::Script;
pub use shell::{Doubt, ShellState, UNKNOWN};
pub use visitor::{Call, Status, Visitor};

/// Follows a script from the state `start`, and then reports the module lines that it never met.
pub fn follow(script: Script, header: &Header, mut start: ShellState, visitor: &mut dyn Visitor) {
    start.receive(header);
    let source = syntax::Source::parse(script, header.syntax());
    let coverage = walk::walk_script(source, start, visitor);
    unreached::report(source, &coverage, visitor);
    visitor.finish();
}

#[cfg(test)]
mod tests;
