//! The differences that `compare` has found between rmod and another tool.

use std::collections::BTreeMap;

use super::page::{PLAIN, Page, Render, STRONG};
use crate::ops::compare::difference::Difference;
use crate::ops::compare::{CompareReport, ComparedModule};

impl Render for CompareReport {
    fn render(&self, page: &mut Page) {
        let tool = self
            .program
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        for module in &self.modules {
            unexpected_differences(page, module, &tool);
        }
        intended_differences(page, &self.modules);
        if !self.fail_under_both.is_empty() {
            page.section(STRONG, "Loaded by neither:");
            for case in &self.fail_under_both {
                page.line(PLAIN, &format!("  {case}"));
            }
        }
        let summary = format!(
            "Agree: {}. Differ: {}. Loaded by neither: {}.",
            self.agree,
            self.differ,
            self.fail_under_both.len()
        );
        page.section(PLAIN, &summary);
    }
}

fn unexpected_differences(page: &mut Page, module: &ComparedModule, tool: &str) {
    let unexpected: Vec<&Difference> = module
        .differences
        .iter()
        .filter(|one| !one.on_purpose)
        .collect();
    if unexpected.is_empty() {
        return;
    }
    page.section(STRONG, &module.load);
    for difference in unexpected {
        let theirs = difference.theirs.as_deref().unwrap_or("(unset)");
        let ours = difference.rmod.as_deref().unwrap_or("(unset)");
        page.line(
            PLAIN,
            &format!("  after {}, {}:", difference.after, difference.name),
        );
        page.line(PLAIN, &format!("    {tool}: {theirs}"));
        page.line(PLAIN, &format!("    rmod: {ours}"));
    }
}

/// These are the same for hundreds of modules, so they are only counted.
fn intended_differences(page: &mut Page, modules: &[ComparedModule]) {
    let mut counts: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    for difference in modules.iter().flat_map(|module| &module.differences) {
        if difference.on_purpose {
            *counts
                .entry((difference.after, &difference.name))
                .or_default() += 1;
        }
    }
    if counts.is_empty() {
        return;
    }
    page.section(STRONG, "Different on purpose (--json has each):");
    for ((after, name), count) in counts {
        page.line(PLAIN, &format!("  after {after}, {name}: modules: {count}"));
    }
}
