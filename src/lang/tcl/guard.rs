//! Reads the test that older versions of EasyBuild write around each dependency.
//!
//! It is the only logic in most of their files, and not worth starting `tclsh` for.

use bstr::{BString, ByteSlice};

use super::plain::{self, Command};

/// `if { ![is-loaded NAME] } { BODY }`. The test may start with `[module-info mode remove] ||`.
pub(super) struct Guard {
    /// If this question is there and its answer is yes, the body runs whatever is loaded.
    pub is_unloading: Option<Command>,
    pub is_loaded: Command,
    pub body: Vec<Command>,
}

impl Guard {
    /// The guard that a command is, if it has exactly that form and its body is plain.
    pub fn read(command: &Command) -> Option<Self> {
        let [verb, test, body] = &command.words[..] else {
            return None;
        };
        if verb != "if" {
            return None;
        }
        let question = |words: &[&str]| Command {
            line: command.line,
            words: words.iter().copied().map(BString::from).collect(),
        };

        let mut test = test.to_str().ok()?;
        let mut is_unloading = None;
        if let Some((first, second)) = test.split_once("||") {
            let words = bracketed_words(first)?;
            let ["module-info", "mode", "remove" | "unload"] = words[..] else {
                return None;
            };
            is_unloading = Some(question(&words));
            test = second;
        }
        let words = bracketed_words(test.trim_start_matches(' ').strip_prefix('!')?)?;
        let ["is-loaded", _] = words[..] else {
            return None;
        };

        // The body cannot see the file's variables here, so one that uses or sets any is Tcl's.
        let mut parsed = plain::parse(body).filter(|parsed| parsed.variables.is_empty())?;
        for inner in &mut parsed.commands {
            inner.line += command.line - 1;
        }
        Some(Guard {
            is_unloading,
            is_loaded: question(&words),
            body: parsed.commands,
        })
    }
}

/// The words of `[ A B ]`, if Tcl would take each of them as it stands.
fn bracketed_words(text: &str) -> Option<Vec<&str>> {
    let inside = text
        .trim_matches(' ')
        .strip_prefix('[')?
        .strip_suffix(']')?;
    let is_plain = |one: char| one.is_ascii_alphanumeric() || " ._+/-".contains(one);
    inside
        .chars()
        .all(is_plain)
        .then(|| inside.split_whitespace().collect())
}
