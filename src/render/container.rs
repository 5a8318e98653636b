//! The reports of `rmod container`.

use super::json::plain_text;
use super::page::{FAINT, HEADING, PLAIN, Page, Render, STRONG};
use crate::ops::container::doctor::{DoctorReport, Status};
use crate::ops::container::inspect::ImageReport;
use crate::ops::container::size::Size;
use crate::ops::container::store::{ImageList, Pruning};

impl Render for ImageList {
    fn render(&self, page: &mut Page) {
        if self.images.is_empty() {
            page.line(PLAIN, &format!("No images in {}", self.store.display()));
        }
        let width = self
            .images
            .iter()
            .map(|image| image.uri.len())
            .max()
            .unwrap_or(0);
        for image in &self.images {
            // The day of the pull, and the first twelve digits of the digest.
            let facts = format!(
                "  {:>8}  {:.10}  {:.19}",
                image.size, image.pulled, image.digest
            );
            page.put(STRONG, &format!("{:width$}", image.uri));
            page.put(PLAIN, &facts);
            page.put(
                PLAIN,
                &processor_note(image.processor.as_deref(), image.is_foreign),
            );
            page.line(FAINT, if image.shared { "  (the site's)" } else { "" });
        }
    }

    fn render_terse(&self, page: &mut Page) {
        for image in &self.images {
            page.line(PLAIN, &image.uri);
        }
    }
}

impl Render for Pruning {
    fn render(&self, page: &mut Page) {
        if self.is_empty() {
            page.line(PLAIN, "Nothing to remove");
            return;
        }
        if !self.images.is_empty() || !self.leftovers.is_empty() {
            page.line(STRONG, &format!("To remove from {}:", self.store.display()));
        }
        for image in &self.images {
            let size = Size(image.record.size);
            let note = processor_note(image.processor.as_deref(), image.is_foreign);
            page.line(PLAIN, &format!("  {}  {size}{note}", image.record.uri));
        }
        for name in self.leftovers.iter().filter_map(|path| path.file_name()) {
            page.line(
                PLAIN,
                &format!("  {}  (an unfinished pull)", name.display()),
            );
        }
        if let Some(parent) = self.commands.first().and_then(|first| first.path.parent()) {
            page.line(STRONG, &format!("To remove from {}:", parent.display()));
        }
        for commands in &self.commands {
            let name = commands.path.file_name().unwrap_or_default().display();
            page.line(
                PLAIN,
                &format!("  {name}  (unused for {} days)", commands.days),
            );
        }
    }
}

/// An image's processor is shown only if it is not this node's.
fn processor_note(processor: Option<&str>, is_foreign: bool) -> String {
    match processor {
        Some(processor) if is_foreign => format!("  (for {processor})"),
        _ => String::new(),
    }
}

impl Render for ImageReport {
    fn render(&self, page: &mut Page) {
        let mpi = self.mpi.as_ref();
        let mpi = mpi.map(|mpi| format!("{} ({})", mpi.family, mpi.library));
        let rows = [
            ("path", Some(self.path.clone())),
            ("format", Some(self.format.to_owned())),
            ("size", self.size.map(|size| size.to_string())),
            ("uri", self.uri.clone()),
            ("digest", self.digest.clone()),
            ("processor", self.processor.clone()),
            ("glibc", self.glibc.clone()),
            ("mpi", mpi),
            ("cuda", self.cuda.clone()),
            ("least_driver", self.least_driver.clone()),
            (
                "commands",
                self.commands.as_ref().map(|commands| commands.join(" ")),
            ),
        ];
        for (key, value) in rows {
            if let Some(value) = value {
                page.put(STRONG, &format!("{key:14}"));
                page.line(PLAIN, &value);
            }
        }
        if !self.labels.is_empty() {
            page.section(HEADING, "Labels:");
        }
        for (key, value) in &self.labels {
            page.line(PLAIN, &format!("  {key}: {}", plain_text(value)));
        }
        if let Some(help) = &self.help {
            page.section(HEADING, "Help:");
            for line in help.lines() {
                page.line(PLAIN, format!("  {line}").trim_end());
            }
        }
    }
}

impl Render for DoctorReport {
    fn render(&self, page: &mut Page) {
        for finding in &self.checks {
            let (style, status) = match finding.status {
                Status::Ok => (PLAIN, "ok"),
                Status::Warning => (STRONG, "warning"),
                Status::Fault => (STRONG, "fault"),
            };
            page.put(style, &format!("{status:8}{:17}", finding.check));
            page.line(PLAIN, &finding.found);
            if let Some(fix) = &finding.fix {
                page.line(PLAIN, &format!("{:25}fix: {fix}", ""));
            }
        }
    }
}
