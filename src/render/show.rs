//! The three views of a modulefile: `show`, `help` and `whatis`.

use serde::Serialize;

use super::page::{HEADING, PLAIN, Page, Render, STRONG};
use crate::modulefile::Mode;
use crate::ops::show::calls::Call;
use crate::ops::show::{ShowReport, ShownModule};

/// A report together with the mode that it was made in, which decides what is shown of it.
#[derive(Serialize)]
pub struct View {
    #[serde(flatten)]
    pub report: ShowReport,
    #[serde(skip)]
    pub mode: Mode,
}

impl Render for View {
    fn render(&self, page: &mut Page) {
        for module in &self.report.modules {
            match self.mode {
                Mode::Help => help(page, module),
                Mode::Whatis => whatis(page, module),
                _ => calls(page, module),
            }
        }
    }
}

fn calls(page: &mut Page, module: &ShownModule) {
    page.section(HEADING, &format!("{}:", module.file));
    for call in &module.calls {
        let arguments: Vec<String> = call
            .arguments
            .iter()
            .map(|text| quote(call, text))
            .collect();
        page.put(STRONG, call.function);
        page.line(PLAIN, &format!("({})", arguments.join(",")));
    }
}

/// An argument as a Lua string. Help keeps its lines, where long brackets can hold it.
fn quote(call: &Call, text: &str) -> String {
    if call.function == "help" && !text.contains("]]") {
        return format!("[[{text}]]");
    }
    let escaped = text
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('\n', "\\n");
    format!("\"{escaped}\"")
}

/// A module that has no help is described by its `whatis` lines.
fn help(page: &mut Page, module: &ShownModule) {
    if !module.help.trim().is_empty() {
        page.section(HEADING, &module.module);
        page.line(PLAIN, module.help.trim_matches('\n'));
    } else if !module.whatis.is_empty() {
        page.section(HEADING, &module.module);
        page.line(PLAIN, &module.whatis.join("\n"));
    } else {
        page.section(PLAIN, &format!("{} has no help", module.module));
    }
}

fn whatis(page: &mut Page, module: &ShownModule) {
    for line in &module.whatis {
        page.put(STRONG, &module.module);
        page.line(PLAIN, &format!(": {line}"));
    }
}
