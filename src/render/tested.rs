//! The report of `test`.

use super::page::{HEADING, PLAIN, Page, Render};
use crate::ops::files::TestReport;

impl Render for TestReport {
    fn render(&self, page: &mut Page) {
        for line in self.output.lines() {
            page.line(PLAIN, line);
        }
        let verdict = match self.passed {
            _ if self.failure.is_some() => "failed",
            Some(true) => "passed",
            Some(false) => "failed",
            None => "has no test",
        };
        page.line(HEADING, &format!("{} {verdict}", self.module));
    }
}
