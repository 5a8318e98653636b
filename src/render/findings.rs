//! What `check`, `lint` and `convert` have found, as `FILE:LINE: …` for an editor to follow.

use serde::Serialize;

use super::page::{PLAIN, Page, Render, STRONG};
use crate::diagnostic::LONGEST_IN_FULL;
use crate::lint::{Check, Level};
use crate::ops::check::CheckReport;
use crate::ops::check::findings::{Finding, Severity};
use crate::ops::convert::ConvertReport;
use crate::ops::lint::{self, LintReport};

/// A report of which only the faults are shown as text, for a user who has asked for quiet.
#[derive(Serialize)]
pub struct FaultsOnly<'a, R>(pub &'a R);

/// How much of each finding is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Length {
    Whole,
    FirstLine,
}

impl Render for CheckReport {
    fn render(&self, page: &mut Page) {
        script_findings(page, self.findings.iter(), Length::Whole);
        let count = |severity| {
            self.findings
                .iter()
                .filter(|one| one.severity == severity)
                .count()
        };
        let summary = format!(
            "Faults: {}. Advice: {}. Not judged: {}.",
            count(Severity::Fault),
            count(Severity::Advice),
            count(Severity::Unjudged)
        );
        page.section(PLAIN, &summary);
    }

    fn render_terse(&self, page: &mut Page) {
        script_findings(page, self.findings.iter(), Length::FirstLine);
    }
}

impl Render for FaultsOnly<'_, CheckReport> {
    fn render(&self, page: &mut Page) {
        script_findings(page, script_faults(self.0), Length::Whole);
    }

    fn render_terse(&self, page: &mut Page) {
        script_findings(page, script_faults(self.0), Length::FirstLine);
    }
}

fn script_faults(report: &CheckReport) -> impl Iterator<Item = &Finding> {
    report
        .findings
        .iter()
        .filter(|finding| finding.severity == Severity::Fault)
}

fn script_findings<'a>(
    page: &mut Page,
    findings: impl Iterator<Item = &'a Finding>,
    length: Length,
) {
    for finding in findings {
        let line = finding
            .line
            .map(|line| format!(":{line}"))
            .unwrap_or_default();
        let label = match finding.severity {
            Severity::Fault => "error",
            Severity::Advice => "advice",
            Severity::Unjudged => "not judged",
        };
        page.put(STRONG, &format!("{}{line}: {label}: ", finding.file));
        body(page, &finding.message, &[], finding.fix.as_deref(), length);
    }
}

impl Render for LintReport {
    fn render(&self, page: &mut Page) {
        tree_findings(page, self.findings.iter(), Length::Whole);
        lint_summary(page, self);
    }

    fn render_terse(&self, page: &mut Page) {
        tree_findings(page, self.findings.iter(), Length::FirstLine);
    }
}

impl Render for FaultsOnly<'_, LintReport> {
    fn render(&self, page: &mut Page) {
        tree_findings(page, tree_errors(self.0), Length::Whole);
        lint_summary(page, self.0);
    }

    fn render_terse(&self, page: &mut Page) {
        tree_findings(page, tree_errors(self.0), Length::FirstLine);
    }
}

fn tree_errors(report: &LintReport) -> impl Iterator<Item = &lint::Finding> {
    report
        .findings
        .iter()
        .filter(|finding| finding.level == Level::Error)
}

fn tree_findings<'a>(
    page: &mut Page,
    findings: impl Iterator<Item = &'a lint::Finding>,
    length: Length,
) {
    for finding in findings {
        let place = match &finding.file {
            Some(file) => format!("{file}:{}: ", finding.line.unwrap_or(1)),
            None => String::new(),
        };
        page.put(STRONG, &format!("{place}{}: ", finding.level));
        body(
            page,
            &finding.message,
            &shown_details(finding),
            finding.fix.as_deref(),
            length,
        );
    }
}

/// One missing library can stop hundreds of programs. Only the JSON names them all.
fn shown_details(finding: &lint::Finding) -> Vec<String> {
    let mut details = finding.details.clone();
    if finding.check == Check::Software && details.len() > LONGEST_IN_FULL {
        let others = details.split_off(LONGEST_IN_FULL - 1);
        details.push(format!("and by {} more", others.len()));
    }
    details
}

fn lint_summary(page: &mut Page, report: &LintReport) {
    let errors = tree_errors(report).count();
    let warnings = report.findings.len() - errors;
    let mut summary = format!(
        "Modules: {}. Errors: {errors}. Warnings: {warnings}.",
        report.modules
    );
    if let Some(known) = report.known {
        summary += &format!(" In the baseline: {known}.");
    }
    page.section(PLAIN, &summary);
}

fn body(page: &mut Page, message: &str, details: &[String], fix: Option<&str>, length: Length) {
    if length == Length::FirstLine {
        page.line(PLAIN, message.lines().next().unwrap_or_default());
        return;
    }
    page.line(PLAIN, message.trim_end_matches('\n'));
    for detail in details {
        page.line(PLAIN, &format!("  {detail}"));
    }
    if let Some(fix) = fix {
        page.line(PLAIN, &format!("  fix: {fix}"));
    }
}

impl Render for ConvertReport {
    fn render(&self, page: &mut Page) {
        for copied in &self.copied {
            page.line(
                PLAIN,
                &format!("{}: copied as it is: {}", copied.file, copied.reason),
            );
        }
        let copied = self.copied.len();
        let total = self.converted + copied;
        let summary = format!(
            "Converted: {} of {total} modulefiles. Copied as they are: {copied}.",
            self.converted
        );
        page.section(PLAIN, &summary);
    }
}
