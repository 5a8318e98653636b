//! What a Lua or Tcl script could do on any run, judged from its syntax tree.
//!
//! An [`Effects`](crate::modulefile::Effects) record covers only the branches that ran. `convert`
//! must hold for every input, and `lint` must know that a branch is harmless before it runs it, so
//! they also ask here. The judgement works from lists of harmless commands: any other command is a
//! [`Concern`]. Nothing on the path of a load uses this module.

mod lua;
mod tcl;

use std::ops::Range;
use std::path::Path;

use bstr::{BString, ByteSlice};

use crate::modulefile::Effect;
pub use lua::calls;

/// The `word` of the concern that a Tcl script catches the failure of a load.
pub const CATCH: &str = "catch";

/// Code that is nested deeper than this is not analysed, and counts as unparsable.
const DEPTH_LIMIT: usize = 200;

/// A language in which a modulefile is a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Lua,
    Tcl,
}

impl Language {
    /// The language of the script at `path`, or `None` for a YAML file.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.as_os_str().as_encoded_bytes();
        if name.ends_with(b".yaml") || name.ends_with(b".yml") {
            None
        } else if name.ends_with(b".lua") {
            Some(Language::Lua)
        } else {
            Some(Language::Tcl)
        }
    }
}

/// Parses a script, and reports on all of its branches.
pub fn analyse(language: Language, source: &[u8]) -> Analysis {
    match language {
        Language::Lua => lua::analyse(source),
        Language::Tcl => tcl::analyse(source),
    }
}

/// What a script's syntax tree shows. All positions are byte offsets into its source.
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// Everything in the script that is not known to be harmless, apart from `package_commands`.
    pub concerns: Vec<Concern>,
    /// The first place where it does not parse, if that is known.
    pub syntax_fault: Option<SyntaxFault>,
    /// Whether it branches on a value or takes one apart, rather than only joining text and
    /// passing it on. A test of the mode or of what is loaded does not count.
    pub has_logic: bool,
    /// Whether it asks if a module is loaded for any purpose but to load that same module.
    pub tests_loaded_modules: bool,
    /// The places where it uses a directory only if that exists. They raise no concern.
    pub directory_tests: Vec<DirectoryTest>,
    /// The `package require` and `lappend auto_path` commands at the top level of a Tcl script.
    pub package_commands: Vec<Range<usize>>,
    pub mentions: Mentions,
}

/// Something in a script that is not known to be harmless.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Concern {
    /// It uses `word`, which can have this effect.
    Effect { effect: Effect, word: String },
    /// It uses a name that neither the language, rmod nor the script itself defines.
    UnknownName(String),
    /// It does not parse.
    Syntax,
}

/// Where a script does not parse.
#[derive(Clone, Debug)]
pub struct SyntaxFault {
    pub line: usize,
    /// The interpreter's own words. Only Lua can be asked without running the script.
    pub reason: Option<String>,
}

/// An `if` that tests for a directory, and does nothing but put that directory into variables.
#[derive(Clone, Debug)]
pub struct DirectoryTest {
    /// From the `if` to the start of its body.
    pub opening: Range<usize>,
    /// Where the directory's value starts in each step of the body.
    pub values: Vec<usize>,
    /// What closes the body.
    pub closing: Range<usize>,
}

/// What a script refers to anywhere in its code, even in a procedure that it does not call.
#[derive(Clone, Debug, Default)]
pub struct Mentions {
    /// It asks for its own name or version.
    pub own_name: bool,
    /// It changes MODULEPATH.
    pub modulepath: bool,
    /// It hides a modulefile by its path.
    pub hiding_by_path: bool,
    /// The last part of each path that it includes, or gives to a virtual module.
    pub file_names: Vec<BString>,
    /// The literal arguments of its rules for defaults and virtual modules.
    pub rule_arguments: Vec<Literal>,
}

/// A piece of literal text in a script.
#[derive(Clone, Debug)]
pub struct Literal {
    pub text: BString,
    /// `None` in code that is held in a string with escapes.
    pub offset: Option<usize>,
}

impl Analysis {
    fn note_effect(&mut self, effect: Effect, word: &str) {
        let word = word.to_owned();
        self.concerns.push(Concern::Effect { effect, word });
    }
}

impl Mentions {
    fn note_files(&mut self, paths: &[Literal]) {
        for path in paths {
            let name = path.text.rsplit_str("/").next().unwrap_or_default();
            self.file_names.push(name.into());
        }
    }
}

/// What a built-in command or function can do.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It only joins text, or passes it on.
    Plain,
    /// Its result, or what runs next, depends on what is in its arguments.
    Logic,
    /// It reaches outside the script.
    Has(Effect),
}

#[cfg(test)]
mod tests;
