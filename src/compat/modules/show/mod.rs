//! `show` and `help` in Environment Modules' layout, which EasyBuild and other tools parse.

mod statement;

use crate::catalog::Recorder;
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::{Directive, Mode};
use crate::name::Request;
use crate::ops::context::Context;
use crate::ops::names::{parse_requests, specs};
use statement::Line;
pub use statement::{Statement, statements};

/// The line between two modules is no longer than this.
const RULE_WIDTH: usize = 67;

/// The text for the modules that could be found, and what went wrong with any of them.
#[derive(Default)]
pub struct Shown {
    pub text: String,
    pub failures: Vec<Diagnostic>,
}

/// Lays the modules out on a screen of this width. `mode` is `Show` or `Help`.
pub fn show(cx: &Context, words: &[String], mode: Mode, width: usize) -> Result<Shown> {
    // A file may ask what is loaded. A damaged record of that is no reason not to show it.
    let _ = cx.state();
    let rule = "-".repeat(width.min(RULE_WIDTH)) + "\n";
    let mut shown = Shown::default();
    for request in parse_requests(&specs(cx.catalog(), words))? {
        let mut part = String::new();
        shown
            .failures
            .extend(one_module(cx, &request, mode, &mut part).err());
        if !part.is_empty() {
            if shown.text.is_empty() {
                shown.text.push_str(&rule);
            }
            shown.text.push_str(&(part + &rule));
        }
    }
    Ok(shown)
}

/// Writes what the file says before any fault in it.
fn one_module(cx: &Context, request: &Request, mode: Mode, text: &mut String) -> Result<()> {
    let file = cx.catalog().best(request)?;
    cx.catalog().admit(&file)?;
    let mut recorder = Recorder::new(cx.catalog(), mode);
    recorder.asked = Some(request.clone());
    recorder.shows_placeholders = mode == Mode::Show;
    let outcome = cx.catalog().languages().evaluate(&file, &mut recorder);
    for directive in &recorder.directives {
        if let Directive::Warn(warning) = directive {
            cx.warn(warning.clone());
        }
    }
    let path = file.path.display();
    if mode == Mode::Help {
        text.push_str(&format!("Module Specific Help for {path}:\n\n"));
        text.push_str(&help(&recorder));
        let has_help = |directive: &Directive| matches!(directive, Directive::Help(_));
        if outcome.is_ok() && !recorder.directives.iter().any(has_help) {
            text.push_str(&format!("WARNING: Unable to find ModulesHelp in {path}.\n"));
        }
    } else {
        text.push_str(&format!("{path}:\n\n"));
        for line in statement::lines(&recorder) {
            match line {
                Line::Statement(statement) => text.push_str(&format!("{statement}\n")),
                Line::Text(message) => text.push_str(&message),
            }
        }
    }
    outcome.map(drop)
}

fn help(recorder: &Recorder) -> String {
    let mut text = String::new();
    for directive in &recorder.directives {
        if let Directive::Help(part) | Directive::Say(part) = directive {
            text.push_str(part);
        }
    }
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}
