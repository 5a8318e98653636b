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
mod guard;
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
mod shortcut;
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
use shortcut::Statement;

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
    match shortcut::modulefile(&text, purpose).filter(|_| has_usual_commands(script)) {
        Some(found) => perform(script, found, &mut commands::call),
        None => conversation::run(script, &text, purpose, &mut commands::call),
    }
}

/// Runs a `.modulerc` or `.version` file.
pub fn read_rules(script: &mut Script, book: &mut RuleBook) -> Result<()> {
    let text = with_newlines(script.file.source()?);
    // Both older tools pass over such a file without the magic line.
    if !text.starts_with(MAGIC) {
        return Ok(());
    }
    let mut answer = |script: &mut Script, call: &Call| rules::call(book, script, call);
    match shortcut::rule_file(&text).filter(|_| has_usual_commands(script)) {
        Some(found) => perform(script, found, &mut answer),
        None => conversation::run(script, &text, Purpose::Rules, &mut answer),
    }
}

/// A site's siteconfig.tcl may have put its own procedure behind any command.
fn has_usual_commands(script: &Script) -> bool {
    script.languages.settings.site_code.tcl.is_none()
}

/// The text with its line endings as Tcl's own `source` reads them.
fn with_newlines(source: &[u8]) -> Cow<'_, [u8]> {
    if source.find_byte(b'\r').is_none() {
        return Cow::Borrowed(source);
    }
    Cow::Owned(source.replace("\r\n", "\n").replace("\r", "\n"))
}

/// Performs the statements of a plain file.
fn perform(script: &mut Script, statements: Vec<Statement>, answer: Answerer) -> Result<()> {
    let mut ask = |command: &plain::Command| {
        let call = Call {
            name: &command.words[0].to_str_lossy(),
            arguments: &command.words[1..],
            line: Some(command.line),
            is_awaited: false,
        };
        script
            .count_call(size(&command.words))
            .and_then(|()| answer(script, &call))
            .map_err(|error| script.locate(error, call.line))
    };
    for statement in statements {
        let guard = match statement {
            Statement::Guard(guard) => guard,
            Statement::Command(command) => {
                ask(&command)?;
                continue;
            }
        };
        let is_unloading = match &guard.is_unloading {
            Some(question) => ask(question)? == ["1"],
            None => false,
        };
        if is_unloading || ask(&guard.is_loaded)? != ["1"] {
            for command in &guard.body {
                ask(command)?;
            }
        }
    }
    Ok(())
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
