//! The answer of `provides`.

use crate::ops::search::provides::{Provider, ProvidesReport, Supply};
use crate::render::avail::version_lines;
use crate::render::page::{FAINT, PLAIN, Page, Render, STRONG};
use crate::render::printable::printable;
use crate::shell::ShellCode;

/// A command such as `python` may be in dozens of modules.
const WAYS_SHOWN: usize = 5;

/// What a shell says of a command that it has not found, given the lines that would load it.
pub fn missing_command(command: &str, load_lines: &[String]) -> String {
    let mut text = format!("{command}: command not found. To get it:\n");
    for line in load_lines.iter().take(WAYS_SHOWN) {
        text.push_str(&format!("  {line}\n"));
    }
    if load_lines.len() > WAYS_SHOWN {
        let mut search = ShellCode::default();
        search.append(b"module provides");
        search.word(command.as_bytes());
        let search = String::from_utf8_lossy(search.as_bytes());
        text.push_str(&format!("`{search}` lists more.\n"));
    }
    printable(&text).to_string()
}

impl Render for ProvidesReport {
    fn render(&self, page: &mut Page) {
        let names = self
            .modules
            .iter()
            .map(|provider| provider.module.entry.full());
        let width = names.map(|name| name.chars().count()).max().unwrap_or(0);
        for provider in &self.modules {
            let supplies: Vec<String> = provider.supplies.iter().map(describe_supply).collect();
            page.put(
                STRONG,
                &format!("{:width$}  ", provider.module.entry.full()),
            );
            page.put(PLAIN, &supplies.join(", "));
            page.line(FAINT, &route_remark(provider));
        }
    }

    fn render_terse(&self, page: &mut Page) {
        version_lines(
            page,
            self.modules.iter().map(|provider| &provider.module.entry),
        );
    }
}

fn describe_supply(supply: &Supply) -> String {
    match supply {
        Supply::Package(package) => format!("package {package}"),
        Supply::ContainerCommand(command) => format!("container command {command}"),
        Supply::Command(path) => format!("command {path}"),
        Supply::Library(path) => format!("library {path}"),
        Supply::Header(path) => format!("header {path}"),
    }
}

fn route_remark(provider: &Provider) -> String {
    let about = provider.module.about.as_ref();
    match about.and_then(|about| about.routes.first()) {
        Some(route) if !route.is_empty() => format!("  (after {})", route.join(" ")),
        _ => String::new(),
    }
}
