//! The answer of `provides`.

use crate::ops::search::provides::{Provider, ProvidesReport, Supply};
use crate::render::avail::version_lines;
use crate::render::page::{FAINT, PLAIN, Page, Render, STRONG};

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
    }
}

fn route_remark(provider: &Provider) -> String {
    let about = provider.module.about.as_ref();
    match about.and_then(|about| about.routes.first()) {
        Some(route) if !route.is_empty() => format!("  (after {})", route.join(" ")),
        _ => String::new(),
    }
}
