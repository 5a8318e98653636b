//! Runs Tcl files that are plain enough to need no `tclsh`, whose start takes longer than their load.
//!
//! A plain file has modulefile commands, variables, `env`, `if`, `foreach` over a written list,
//! simple procedures and the few [`builtins`]. The whole file is read into a [`Term`] before any of
//! it runs. Every function that reads gives `None` at the first thing that it does not fully
//! understand, and `tclsh` then runs the file.

mod builtins;
mod conditions;
mod procedures;
mod run;
mod statements;
mod term;
#[cfg(test)]
mod tests;
mod variables;
mod words;

use bstr::BString;
use foldhash::HashMap;

use super::Purpose;
use procedures::Procedure;
use term::Term;
use variables::Variables;
use words::Source;

/// A file that is this large, or whose variables, loops and calls make it so, is left to Tcl and
/// its limits.
const SIZE_LIMIT: usize = 1 << 20;
/// What a value that is not in the file counts for.
const SIZE_OF_AN_ANSWER: usize = 512;
const DEPTH_LIMIT: usize = 40;

/// All that decides what a file's text means.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub purpose: Purpose,
    /// The variables that name the module tool, with their values.
    pub identity: &'static [(&'static str, &'static str)],
    /// The commands and variables that siteconfig.tcl gives to files.
    pub site_names: &'a [BString],
}

/// A file that has been read to its end.
pub(super) struct Program<'a> {
    body: Term<'a>,
    variable_count: usize,
}

/// Reads a whole file, or gives `None` if it is not plain.
pub(super) fn read<'a>(text: &'a [u8], setting: Setting<'a>) -> Option<Program<'a>> {
    if setting.site_names.iter().any(|name| is_far_reaching(name)) {
        return None;
    }
    let mut reader = Reader {
        setting,
        source: Source::new(text, 1),
        place: Place::default(),
        variables: Variables::default(),
        procedures: HashMap::default(),
        may_end_early: false,
        size: 0,
    };
    let mut terms = reader.commands()?;
    terms.extend(reader.ending()?);
    Some(Program {
        body: Term::Block(terms),
        variable_count: reader.variables.count(),
    })
}

/// Whether a name of the site's could change a file that does not spell it, as `env(X)` would.
fn is_far_reaching(name: &[u8]) -> bool {
    name.starts_with(b"Module") || name.contains(&b'(') || name.contains(&b':')
}

struct Reader<'a> {
    setting: Setting<'a>,
    source: Source<'a>,
    place: Place,
    variables: Variables<'a>,
    procedures: HashMap<&'a [u8], Procedure<'a>>,
    /// The file has a `break` or `return` of its own.
    may_end_early: bool,
    /// A measure of the memory and the work so far.
    size: usize,
}

/// What surrounds the text that is being read.
#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    /// The line that is given for the present command.
    line: u32,
    /// Tcl gives the line of the outer command for all in here, as it does in a procedure.
    keeps_line: bool,
    /// The file, or the procedure, might go on without running this.
    is_conditional: bool,
    is_in_brackets: bool,
    is_in_loop: bool,
}

impl<'a> Reader<'a> {
    fn grow(&mut self, amount: usize) -> Option<()> {
        self.size += amount;
        (self.size < SIZE_LIMIT).then_some(())
    }

    /// Reads something that is nested in the present command. `read` may change the place.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let outer = self.place;
        if outer.depth == DEPTH_LIMIT {
            return None;
        }
        self.place.depth += 1;
        self.place.is_conditional = true;
        let found = read(self);
        self.place = outer;
        found
    }

    /// Reads all of what stood between two braces.
    fn within<T>(
        &mut self,
        braced: Source<'a>,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.grow(braced.rest.len() + size_of::<Term>())?;
        let outer = std::mem::replace(&mut self.source, braced);
        let found = self.nested(|reader| {
            reader.place.is_in_brackets = false;
            read(reader)
        });
        let inner = std::mem::replace(&mut self.source, outer);
        found.filter(|_| inner.rest.is_empty())
    }

    fn is_the_sites(&self, name: &[u8]) -> bool {
        self.setting.site_names.iter().any(|known| known == name)
    }
}
