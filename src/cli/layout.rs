//! A listing being put together: in columns and colour for a terminal, and plain for a pipe.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::console::printable;

pub const PLAIN: Style = Style::new();
pub const HEADING: Style = AnsiColor::Blue.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const LOADED: Style = AnsiColor::Green.on_default().bold();
pub const FAINT: Style = Style::new().dimmed();

pub struct Page {
    text: String,
    /// `None` for a pipe, which gets one item a line and no wrapping.
    width: Option<usize>,
    colour: bool,
}

impl Page {
    pub fn new(width: Option<usize>, colour: bool) -> Self {
        Page {
            text: String::new(),
            width,
            colour,
        }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn has_width(&self) -> bool {
        self.width.is_some()
    }

    pub fn put(&mut self, style: Style, text: &str) -> &mut Self {
        if self.colour && style != PLAIN {
            let _ = write!(self.text, "{style}{}{style:#}", printable(text));
        } else {
            self.text.push_str(&printable(text));
        }
        self
    }

    pub fn line(&mut self, style: Style, text: &str) -> &mut Self {
        self.put(style, text).text.push('\n');
        self
    }

    pub fn surround(&mut self, before: &str, after: &str) {
        let line = |text: &str| {
            if text.trim().is_empty() {
                String::new()
            } else {
                format!("{}\n", printable(text.trim_end()))
            }
        };
        self.text = [&*line(before), &self.text, &line(after)].concat();
    }

    /// A blank line, unless at the top.
    pub fn gap(&mut self) -> &mut Self {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
        self
    }

    /// Running text, indented and wrapped between words.
    pub fn paragraph(&mut self, indent: usize, text: &str) -> &mut Self {
        let margin = " ".repeat(indent);
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let options = textwrap::Options::new(self.width.map_or(usize::MAX, |width| width.min(110)));
        let options = options
            .initial_indent(&margin)
            .subsequent_indent(&margin)
            .break_words(false);
        if !words.is_empty() {
            self.line(
                PLAIN,
                &textwrap::fill(
                    &words,
                    options.word_splitter(textwrap::WordSplitter::NoHyphenation),
                ),
            );
        }
        self
    }

    /// As many columns as fit, read downwards.
    pub fn columns(&mut self, cells: &[(Style, String)]) -> &mut Self {
        const GAP: usize = 2;
        let widths: Vec<_> = cells.iter().map(|(_, text)| text.width() + GAP).collect();
        let column_widths = |rows: usize| {
            widths
                .chunks(rows)
                .map(|column| column.iter().max().copied().unwrap_or(0))
        };
        let room = self.width.unwrap_or(0);
        let most = (room / widths.iter().min().unwrap_or(&1)).max(1);
        let mut heights = (2..=most)
            .rev()
            .map(|columns| cells.len().div_ceil(columns).max(1));
        let rows = heights
            .find(|&rows| column_widths(rows).sum::<usize>() <= room)
            .unwrap_or(cells.len().max(1));
        let column_widths: Vec<_> = column_widths(rows).collect();
        for row in 0..rows.min(cells.len()) {
            let mut padding = GAP;
            for (index, width) in (row..cells.len()).step_by(rows).zip(&column_widths) {
                self.text.extend(std::iter::repeat_n(' ', padding));
                self.put(cells[index].0, &cells[index].1);
                padding = width + GAP - widths[index];
            }
            self.text.push('\n');
        }
        self
    }
}
