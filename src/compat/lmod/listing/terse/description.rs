//! What `module --terse spider NAME/VERSION` prints for a module that has no route.
//!
//! Scripts tell this answer from a list of routes by its line "can be loaded directly".

use super::overview::DEFAULT_WIDTH;
use crate::compat::lmod::listing::look::look;
use crate::diagnostic::Result;
use crate::index::{Details, Entry, Index};
use crate::ops::context::Context;
use crate::render::page::{PLAIN, Page, Render};

/// What stands before each line under a title.
const INDENT: &str = "      ";
/// The columns that Lmod leaves free at the right.
const MARGIN: usize = 4;

/// One module, with what it says of itself.
pub struct Description {
    entry: Entry,
    details: Details,
    /// What its properties mean.
    meanings: Vec<String>,
    /// Tcl's `puts` ends the help with a newline, which Lmod shows as one more line.
    is_tcl: bool,
}

impl Description {
    /// Describes the module as its file is now.
    pub fn of(cx: &Context, index: &mut Index, entry: &Entry) -> Result<Self> {
        index.refresh([entry]);
        let details = index.details(entry);
        let marks = look(cx, [&details.properties].into_iter())?.properties;
        let properties = details.properties.iter();
        let own_marks = properties.filter_map(|(name, value)| marks.get(name)?.get(value));
        Ok(Description {
            entry: entry.clone(),
            meanings: own_marks.map(|mark| mark.meaning.clone()).collect(),
            is_tcl: index.path(entry).extension() != Some("lua".as_ref()),
            details,
        })
    }

    /// Only a `whatis` line with exactly this title counts, and the last one does.
    fn summary(&self) -> Option<&str> {
        let mut lines = self.details.whatis.iter().rev();
        lines.find_map(|line| line.strip_prefix("Description:"))
    }
}

impl Render for Description {
    fn render(&self, page: &mut Page) {
        let width = page.medium().width.unwrap_or(DEFAULT_WIDTH);
        let width = width.saturating_sub(MARGIN);
        let rule = "-".repeat(width);
        let (name, full) = (self.entry.name(), self.entry.full());
        page.line(PLAIN, &format!("\n{rule}\n  {name}: {full}\n{rule}"));
        if let Some(summary) = self.summary() {
            page.line(
                PLAIN,
                &format!("    Description:\n{}\n", filled(summary, width)),
            );
        }
        if !self.meanings.is_empty() {
            page.line(PLAIN, "    Properties:");
            for meaning in &self.meanings {
                page.line(PLAIN, &filled(meaning, width));
            }
        }
        page.put(PLAIN, "\n    This module can be loaded directly: ");
        page.line(PLAIN, &format!("module load {full}"));
        if !self.details.provides.is_empty() {
            let packages = self.details.provides.join(" (E), ");
            page.line(
                PLAIN,
                "\n    This module provides the following extensions:",
            );
            page.line(PLAIN, &format!("\n{INDENT} {packages} (E)"));
        }
        if !self.details.help.is_empty() {
            page.line(PLAIN, "\n    Help:");
            let lines = self.details.help.lines();
            for line in lines.chain(self.is_tcl.then_some("")) {
                page.line(PLAIN, &format!("{INDENT}{line}"));
            }
        }
    }
}

/// The words on indented lines, each of which is shorter than the width.
fn filled(text: &str, width: usize) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let options = textwrap::Options::new(width.saturating_sub(1))
        .initial_indent(INDENT)
        .subsequent_indent(INDENT)
        .break_words(false)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::fill(&words.join(" "), options)
}
