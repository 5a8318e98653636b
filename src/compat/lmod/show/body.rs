//! The lines of `show` for one module: what its file calls, and what the files that it inherits do.

use std::rc::Rc;

use super::recording::{REFUSALS, is_tcl, pass_on_warnings};
use super::{notation, translation};
use crate::catalog::{Catalog, Recorder};
use crate::diagnostic::Result;
use crate::modulefile::{Directive, Form, Mode, ModuleFile, WrittenCall};
use crate::ops::context::Context;
use crate::render::printable::printable;

/// Evaluates a file, and writes down its calls.
pub fn calls(cx: &Context, file: &Rc<ModuleFile>) -> Result<String> {
    let mut recorder = Recorder::new(cx.catalog(), Mode::Show);
    let outcome = cx.catalog().languages().evaluate(file, &mut recorder);
    // Lmod shows a call of `os.exit`, and does not take it for a failure.
    let last_call = recorder.calls.last();
    if last_call.is_none_or(|(_, call)| call.function != "os.exit") {
        outcome?;
    }

    let mut writer = Writer {
        cx,
        files: vec![file.clone()],
        is_tcl: is_tcl(&recorder),
        text: String::new(),
    };
    let starts: Vec<usize> = recorder.calls.iter().map(|(start, _)| *start).collect();
    let until = |index: usize| {
        starts
            .get(index)
            .copied()
            .unwrap_or(recorder.directives.len())
    };
    writer.directives(&recorder.directives[..until(0)]);
    for (index, (start, call)) in recorder.calls.iter().enumerate() {
        writer.call(call, &recorder.directives[*start..until(index + 1)])?;
    }
    writer.return_to(1);
    pass_on_warnings(cx, &recorder);
    if writer.is_tcl {
        writer.tcl_help(file);
    }
    Ok(writer.text)
}

/// The file that a file inherits from, the one that that inherits from, and so on.
pub fn ancestors(catalog: &Catalog, file: &ModuleFile) -> Vec<Rc<ModuleFile>> {
    let mut ancestors: Vec<Rc<ModuleFile>> = Vec::new();
    // Only the file that a module hides can be inherited, and most hide none.
    if catalog.shadowed(file).is_none() {
        return ancestors;
    }
    let mut recorder = Recorder::new(catalog, Mode::Show);
    // The calls that come before a fault still count.
    let _ = catalog.languages().evaluate(file, &mut recorder);
    for (_, call) in &recorder.calls {
        if call.function == "inherit" {
            let heir = ancestors.last().map_or(file, Rc::as_ref);
            ancestors.extend(catalog.shadowed(heir));
        }
    }
    ancestors
}

struct Writer<'a> {
    cx: &'a Context<'a>,
    /// The module's file, and then those that are being inherited.
    files: Vec<Rc<ModuleFile>>,
    is_tcl: bool,
    text: String,
}

impl Writer<'_> {
    /// Writes one call. `directives` are those that came of it.
    fn call(&mut self, call: &WrittenCall, directives: &[Directive]) -> Result<()> {
        if let Some(position) = self.files.iter().position(|file| file.path == call.file) {
            self.return_to(position + 1);
        }
        if call.form == Form::Words {
            match translation::of_tcl_command(call) {
                Some(lines) => self.lines(lines),
                None => self.directives(directives),
            }
        } else {
            self.lines(notation::of_script_call(call));
            self.after_lua_call(&call.function, directives)?;
        }
        Ok(())
    }

    fn after_lua_call(&mut self, function: &str, directives: &[Directive]) -> Result<()> {
        match (function, directives) {
            ("source_sh", _) => self.directives(directives),
            ("inherit", _) => self.inherit(directives),
            (_, [Directive::Warn(error)]) if REFUSALS.contains(&function) => {
                return Err(error.clone());
            }
            ("stderr", [Directive::Say(text)]) => {
                self.cx.listener().relay(printable(text).as_bytes())
            }
            _ => {}
        }
        Ok(())
    }

    fn inherit(&mut self, directives: &[Directive]) {
        let heir = self.files.last().expect("the module's own file stays");
        let Some(file) = self.cx.catalog().shadowed(heir) else {
            return;
        };
        self.text += &format!("--> {}\n\n", file.path.display());
        self.files.push(file);
        // A YAML file makes no calls, so its directives come with the call of `inherit`.
        self.directives(directives);
    }

    /// Ends the inherited files, until so many files are left.
    fn return_to(&mut self, count: usize) {
        for _ in self.files.drain(count..) {
            self.text.push('\n');
        }
    }

    /// `ModulesHelp` runs only when help is asked for. If it is broken, the rest is still shown.
    fn tcl_help(&mut self, file: &ModuleFile) {
        let mut recorder = Recorder::new(self.cx.catalog(), Mode::Help);
        let _ = self.cx.catalog().languages().evaluate(file, &mut recorder);
        let mut help = String::new();
        for directive in &recorder.directives {
            if let Directive::Help(text) = directive {
                help.push_str(text);
            }
        }
        if !help.is_empty() {
            self.lines([translation::line("help", &[&help])]);
        }
    }

    fn directives(&mut self, directives: &[Directive]) {
        for directive in directives {
            if !(self.is_tcl && matches!(directive, Directive::Help(_))) {
                self.lines(translation::of_directive(directive));
            }
        }
    }

    fn lines(&mut self, lines: impl IntoIterator<Item = String>) {
        let indent = "  ".repeat(self.files.len() - 1);
        for line in lines {
            self.text += &format!("{indent}{line}\n");
        }
    }
}
