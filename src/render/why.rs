//! The answers of `why`.

use super::page::{PLAIN, Page, Render, STRONG};
use crate::ops::why::WhyReport;

impl Render for WhyReport {
    fn render(&self, page: &mut Page) {
        for answers in self.answers.chunk_by(|one, next| one.kind == next.kind) {
            page.section(STRONG, &format!("The {} {}:", answers[0].kind, self.name));
            for answer in answers {
                page.line(PLAIN, &format!("  {}", answer.text));
            }
        }
    }

    fn render_terse(&self, page: &mut Page) {
        let mut modules: Vec<&String> = self
            .answers
            .iter()
            .flat_map(|answer| &answer.module)
            .collect();
        modules.dedup();
        for module in modules {
            page.line(PLAIN, module);
        }
    }
}
