//! Tcl modulefiles and rule files.
//!
//! A file is run by the real Tcl, in a [`helper`] process, unless it is so [`plain`] that rmod can
//! read it alone. Either way each of its commands comes here as a [`Call`], and [`commands`] says
//! what it does.

mod commands;
mod config;
mod conversation;
mod edits;
mod failure;
mod helper;
mod internal;
mod magic;
mod messages;
mod names;
mod options;
mod paths;
mod plain;
mod queries;
mod relations;
mod rules;
mod site;
mod trees;
mod variants;

use std::borrow::Cow;

use bstr::{BString, ByteSlice};

use super::script::{RuleBook, Script};
use crate::diagnostic::Result;
use crate::modulefile::{Host, Mode};
pub use helper::Helper;
pub use magic::check_magic_line;

/// What every Tcl modulefile starts with.
pub const MAGIC: &[u8] = b"#%Module";

/// One command of a file, with its arguments substituted.
struct Call<'a> {
    name: &'a str,
    arguments: &'a [BString],
    line: Option<u32>,
    /// The file waits for the answer, and so can catch a failure.
    is_awaited: bool,
}

/// What a command gives back: no word, one word, or for a few a list.
type Answer = Result<Vec<BString>>;

/// Performs a file's commands. Modulefiles and rule files have different ones.
type Answerer<'a> = &'a mut dyn FnMut(&mut Script, &Call) -> Answer;

/// Why a file is run, which decides what is taken from it besides its commands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// A load or unload, which passes over descriptions.
    Act,
    /// `ModulesHelp` is called.
    Help,
    /// `ModulesDisplay` is called.
    Show,
    /// `ModulesTest` is called.
    Test,
    /// `ModulesHelp` is called, and each program is run only once for all files.
    Index,
    /// No procedure is called.
    Describe,
    /// `ModulesVersion` is read.
    Rules,
}

impl Purpose {
    fn of(mode: Mode) -> Self {
        match mode {
            Mode::Load | Mode::Unload | Mode::Refresh => Purpose::Act,
            Mode::Help => Purpose::Help,
            Mode::Show => Purpose::Show,
            Mode::Test => Purpose::Test,
            Mode::Spider => Purpose::Index,
            Mode::Whatis | Mode::CheckSyntax => Purpose::Describe,
        }
    }

    /// The helper's word for it.
    fn word(self) -> &'static [u8] {
        match self {
            Purpose::Act => b"act",
            Purpose::Help => b"help",
            Purpose::Show => b"show",
            Purpose::Test => b"test",
            Purpose::Index => b"index",
            Purpose::Describe => b"describe",
            Purpose::Rules => b"rules",
        }
    }
}

/// Runs a modulefile.
pub fn evaluate(script: &mut Script) -> Result<()> {
    check_magic_line(script.file, script.dialect())?;
    let purpose = Purpose::of(script.host.mode());
    let text = with_newlines(script.file.source()?);
    run(script, &text, purpose, &mut commands::call)
}

/// Runs a `.modulerc` or `.version` file.
pub fn read_rules(script: &mut Script, book: &mut RuleBook) -> Result<()> {
    let text = with_newlines(script.file.source()?);
    // Both older tools pass over such a file without the magic line.
    if !text.starts_with(MAGIC) {
        return Ok(());
    }
    let mut answer = |script: &mut Script, call: &Call| rules::call(book, script, call);
    run(script, &text, Purpose::Rules, &mut answer)
}

fn run(script: &mut Script, text: &[u8], purpose: Purpose, answer: Answerer) -> Result<()> {
    let helper = script.languages.helper_for_site();
    let helper = helper.map_err(|error| error.at(&script.file.path, None))?;
    let setting = plain::Setting {
        purpose,
        identity: script.dialect().identity,
        site_names: helper.as_ref().map_or(&[], |helper| &helper.site_names),
    };
    match plain::read(text, setting) {
        Some(program) => program.run(script, answer),
        None => conversation::run(script, text, purpose, answer).map(drop),
    }
}

/// The text with its line endings as Tcl's own `source` reads them.
fn with_newlines(source: &[u8]) -> Cow<'_, [u8]> {
    if source.find_byte(b'\r').is_none() {
        return Cow::Borrowed(source);
    }
    Cow::Owned(source.replace("\r\n", "\n").replace("\r", "\n"))
}

fn size(words: &[BString]) -> usize {
    words.iter().map(|word| word.len()).sum()
}

/// The answer of a command that gives no value.
fn nothing() -> Answer {
    Ok(Vec::new())
}

/// The answer of a command that gives one value.
fn word(value: impl Into<BString>) -> Answer {
    Ok(vec![value.into()])
}
