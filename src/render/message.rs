//! Errors, warnings and notes as they appear on stderr.

use anstyle::{AnsiColor, Style};

use super::printable::{Colour, printable, printable_with_colours};
use crate::diagnostic::Diagnostic;
use crate::engine::Notice;
use crate::ops::error::Warning;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const HINT: Style = AnsiColor::Cyan.on_default().bold();

/// Mixing two toolchains breaks dozens of requirements. A screen gets this many, and a log all.
const BROKEN_REQUIREMENTS_ON_A_SCREEN: usize = 3;
const PROGRESS_BAR_WIDTH: usize = 24;

/// Wipes the line that a progress bar was drawn on.
pub const NO_PROGRESS_BAR: &str = "\r\x1b[K";

/// An error, with its hint.
pub fn error(error: &Diagnostic, colour: Colour) -> String {
    diagnostic("error", ERROR, error, colour)
}

/// A warning, with its hint.
pub fn warning(warning: &Diagnostic, colour: Colour) -> String {
    diagnostic("warning", WARNING, warning, colour)
}

/// A remark.
pub fn note(text: &str, colour: Colour) -> String {
    labelled("note", HINT, text, colour)
}

/// Something that the engine or a modulefile has to say.
pub fn notice(notice: &Notice, colour: Colour) -> String {
    match notice {
        Notice::Note(text) | Notice::SideEffect(text) => note(text, colour),
        Notice::Warning(what) | Notice::LostRequirement(what) | Notice::NoGpu(what) => {
            warning(what, colour)
        }
        Notice::Error(what) => error(what, colour),
        Notice::Output(text) => printable_with_colours(text, colour),
        Notice::Message(text) => format!("{}\n", printable(text.trim_end())),
    }
}

/// The notices with only the first few broken requirements, and a count of them all at the end.
pub fn shortened_for_screen(notices: &[Notice]) -> Vec<Notice> {
    let mut shown = Vec::new();
    let mut count = 0;
    for notice in notices {
        let is_broken_requirement = matches!(notice, Notice::LostRequirement(_));
        count += usize::from(is_broken_requirement);
        if !is_broken_requirement || count <= BROKEN_REQUIREMENTS_ON_A_SCREEN {
            shown.push(notice.clone());
        }
    }
    if count > BROKEN_REQUIREMENTS_ON_A_SCREEN {
        shown.push(Notice::Warning(
            Warning::ManyBrokenRequirements { count }.into(),
        ));
    }
    shown
}

/// A bar that draws over its own line on a terminal.
pub fn progress_bar(task: &str, done: usize, total: usize) -> String {
    let filled = "#".repeat(PROGRESS_BAR_WIDTH * done / total.max(1));
    format!("\r{task} [{filled:PROGRESS_BAR_WIDTH$}] {done}/{total}\x1b[K")
}

fn diagnostic(label: &str, style: Style, what: &Diagnostic, colour: Colour) -> String {
    let mut text = labelled(label, style, &what.to_string(), colour);
    if let Some(hint) = &what.hint {
        text.push_str(&labelled("hint", HINT, hint, colour));
    }
    text
}

fn labelled(label: &str, style: Style, text: &str, colour: Colour) -> String {
    let style = match colour {
        Colour::On => style,
        Colour::Off => Style::new(),
    };
    format!("{style}{label}:{style:#} {}\n", printable(text))
}
