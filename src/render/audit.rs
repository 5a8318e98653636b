//! The audit of a site, with what needs attention last.

use super::page::{FAINT, HEADING, PLAIN, Page, Render, STRONG};
use crate::ops::audit::{AuditReport, Item, Kind, Verdict};

const SECTIONS: [(Verdict, &str); 3] = [
    (Verdict::Honoured, "Honoured"),
    (Verdict::Unneeded, "Not needed"),
    (Verdict::NotHonoured, "Not honoured"),
];

/// What stands under an item's name is indented so far.
const INDENT: &str = "           ";

impl Render for AuditReport {
    fn render(&self, page: &mut Page) {
        let mut counts = Vec::new();
        for (verdict, title) in SECTIONS {
            let items = self.items.iter().filter(|item| item.verdict == verdict);
            let items: Vec<&Item> = items.collect();
            counts.push(format!("{title}: {}.", items.len()));
            if !items.is_empty() {
                page.section(HEADING, title);
            }
            for item in items {
                render_item(item, page);
            }
        }
        if !self.not_examined.is_empty() {
            page.section(HEADING, "Not examined");
        }
        for remark in &self.not_examined {
            page.line(PLAIN, &format!("  {remark}"));
        }
        page.section(STRONG, &counts.join(" "));
    }
}

fn render_item(item: &Item, page: &mut Page) {
    page.put(FAINT, &format!("  {:9}", label(item.kind)));
    page.put(STRONG, &item.name);
    if let Some(value) = &item.value {
        page.put(PLAIN, &format!("={value}"));
    }
    let place = match (&item.file, item.line) {
        (Some(file), Some(line)) => format!("  ({file}:{line})"),
        (Some(file), None) => format!("  ({file})"),
        (None, _) if item.kind == Kind::Setting => "  (the environment)".to_owned(),
        (None, _) => String::new(),
    };
    page.line(FAINT, &place);
    for line in item.advice.iter().flat_map(|advice| advice.lines()) {
        page.line(PLAIN, &format!("{INDENT}{line}"));
    }
}

fn label(kind: Kind) -> &'static str {
    match kind {
        Kind::Fault => "fault",
        Kind::File => "file",
        Kind::Setting => "setting",
        Kind::Hook => "hook",
        Kind::Code => "code",
        Kind::Message => "message",
    }
}
