//! `show`, `help` and `whatis` in Lmod's layout, which EasyBuild and other tools parse.

mod body;
mod notation;
mod recording;
mod translation;

use std::rc::Rc;

use crate::catalog::Recorder;
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::{Directive, Mode, ModuleFile};
use crate::ops::context::Context;
use crate::ops::show::file_to_show;
use crate::render::markdown;
use crate::render::page::Medium;
use crate::render::printable::printable_with_colours;
use recording::{is_tcl, pass_on_warnings};

/// `whatis` pads a shorter name to this width.
const NAME_WIDTH: usize = 20;
/// The limits of the width for which rules and banners are drawn.
const WIDTHS: (usize, usize) = (30, 1000);

/// What is to be shown of each module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// What the file says and does, in the request's mode.
    Evaluation,
    /// `--raw`.
    Source,
    /// `--location`.
    Location,
    /// `--terse`, which also gives the files that are inherited.
    Lineage,
}

/// One use of `show`, `help` or `whatis`.
pub struct ShowRequest<'a> {
    pub modules: &'a [String],
    /// `Show`, `Help` or `Whatis`.
    pub mode: Mode,
    pub detail: Detail,
    pub medium: Medium,
    /// The width for rules and banners, which are drawn even in a pipe.
    pub width: usize,
}

/// The text for the modules that could be shown, and the failure of the first that could not.
pub struct Shown {
    pub text: String,
    pub failure: Option<Diagnostic>,
}

/// Lays the modules out as Lmod does.
pub fn show(cx: &Context, request: &ShowRequest) -> Shown {
    let mut text = String::new();
    let mut failure = None;
    for module in request.modules {
        match one_module(cx, module, request) {
            Ok(part) => text += &part,
            Err(error) => drop(failure.get_or_insert(error)),
        }
    }
    let text = printable_with_colours(&text, request.medium.colour);
    Shown { text, failure }
}

fn one_module(cx: &Context, module: &str, request: &ShowRequest) -> Result<String> {
    let file = match (file_to_show(cx, module), request.detail) {
        // Scripts learn from the empty line that there is no such module.
        (Err(_), Detail::Location | Detail::Lineage) => return Ok("\n".into()),
        (file, _) => file?,
    };
    let mut text = match request.detail {
        Detail::Location | Detail::Lineage => format!("{}\n", file.path.display()),
        Detail::Evaluation | Detail::Source => heading(&file, request),
    };
    match request.detail {
        Detail::Location => {}
        Detail::Lineage => {
            for ancestor in body::ancestors(cx.catalog(), &file) {
                text += &format!("--> {}\n", ancestor.path.display());
            }
        }
        Detail::Source => text += &String::from_utf8_lossy(file.source()?),
        Detail::Evaluation => text += &(evaluation(cx, &file, request)? + "\n"),
    }
    Ok(text)
}

fn heading(file: &ModuleFile, request: &ShowRequest) -> String {
    const SHORTEST_RULE: usize = 4;
    let width = request.width.clamp(WIDTHS.0, WIDTHS.1);
    match request.mode {
        Mode::Whatis => String::new(),
        Mode::Help => {
            let title = format!(" Module Specific Help for \"{}\" ", file.id);
            let room = width.saturating_sub(title.len() + 1);
            let left = "-".repeat((room / 2).max(SHORTEST_RULE));
            let right = "-".repeat((room - room / 2).max(SHORTEST_RULE));
            format!("\n{left}{title}{right}\n")
        }
        _ => {
            let rule = "-".repeat(width - SHORTEST_RULE);
            format!("{rule}\n   {}:\n{rule}\n", file.path.display())
        }
    }
}

fn evaluation(cx: &Context, file: &Rc<ModuleFile>, request: &ShowRequest) -> Result<String> {
    if request.mode == Mode::Show {
        return body::calls(cx, file);
    }
    let mut recorder = Recorder::new(cx.catalog(), request.mode);
    cx.catalog().languages().evaluate(file, &mut recorder)?;
    pass_on_warnings(cx, &recorder);

    let mut help = String::new();
    let mut descriptions = Vec::new();
    for directive in &recorder.directives {
        match directive {
            Directive::Help(text) => help += text,
            Directive::Whatis(line) => descriptions.push(line),
            _ => {}
        }
    }
    if request.mode == Mode::Whatis {
        let label = label(file.id.full());
        let lines = descriptions.iter().map(|text| for_reader(text));
        return Ok(lines.map(|line| format!("{label}: {line}\n")).collect());
    }
    let mut text = for_reader(&help);
    if is_tcl(&recorder) && !text.is_empty() {
        text.push('\n');
    }
    Ok(text)
}

/// A long name is followed by as many blanks again, and two more.
fn label(name: &str) -> String {
    let width = match name.len() {
        length if length < NAME_WIDTH => NAME_WIDTH,
        length => 2 * length + 2,
    };
    name.to_owned() + &" ".repeat(width - name.len())
}

/// The text, laid out if it is Markdown.
fn for_reader(text: &str) -> String {
    if markdown::looks_like_it(text) {
        markdown::for_terminal(text)
    } else {
        text.to_owned()
    }
}
