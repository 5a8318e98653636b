//! A listing that is being put together: in columns and colour for a terminal, plain for a pipe.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::printable::{Colour, printable, printable_with_colours};

pub const PLAIN: Style = Style::new();
pub const HEADING: Style = AnsiColor::Blue.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const LOADED: Style = AnsiColor::Green.on_default().bold();
pub const FAINT: Style = Style::new().dimmed();

/// The blanks before each column.
const COLUMN_GAP: usize = 2;
/// Longer lines of running text are hard to read, however wide the terminal is.
const PARAGRAPH_WIDTH: usize = 110;

/// A report that can be laid out as text.
pub trait Render {
    /// The form for people.
    fn render(&self, page: &mut Page);

    /// The form for scripts, with one item a line. By default it is the same.
    fn render_terse(&self, page: &mut Page) {
        self.render(page);
    }
}

/// Plain lines.
impl Render for Vec<String> {
    fn render(&self, page: &mut Page) {
        for line in self {
            page.line(PLAIN, line.trim_end());
        }
    }
}

/// Several reports, one after another, each in its form for people.
impl Render for Vec<Box<dyn Render>> {
    fn render(&self, page: &mut Page) {
        for report in self {
            report.render(page);
        }
    }
}

/// Where a page will be shown.
#[derive(Clone, Copy)]
pub struct Medium {
    /// `None` for a pipe, which gets one item a line and no wrapping.
    pub width: Option<usize>,
    pub colour: Colour,
    /// A person is looking at it, so a long listing may be cut short.
    pub is_screen: bool,
}

/// One item of a listing in columns.
pub struct Cell {
    /// It may hold colour codes.
    text: String,
}

impl Cell {
    /// An item that is shown in this style.
    pub fn new(style: Style, text: impl AsRef<str>) -> Self {
        Cell::painted(paint(style, text.as_ref()))
    }

    /// An item whose text has colour codes in it already.
    pub fn painted(text: String) -> Self {
        Cell { text }
    }

    fn width(&self) -> usize {
        printable_with_colours(&self.text, Colour::Off).width()
    }
}

/// The text, made printable, between the colour codes of a style.
pub fn paint(style: Style, text: &str) -> String {
    let text = printable(text);
    if style == PLAIN {
        return text.into_owned();
    }
    format!("{style}{text}{style:#}")
}

/// The text of a listing so far. Whatever is put on it is made printable first.
pub struct Page {
    text: String,
    medium: Medium,
}

impl Page {
    /// An empty page.
    pub fn new(medium: Medium) -> Self {
        let text = String::new();
        Page { text, medium }
    }

    /// Everything that has been put on the page.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where the page will be shown.
    pub fn medium(&self) -> Medium {
        self.medium
    }

    /// Adds text to the present line.
    pub fn put(&mut self, style: Style, text: &str) {
        let text = printable(text);
        if self.medium.colour == Colour::On && style != PLAIN {
            write!(self.text, "{style}{text}{style:#}").expect("a string takes any text");
        } else {
            self.text.push_str(&text);
        }
    }

    /// Adds text that may hold colour codes. They are dropped where there is no colour.
    pub fn put_painted(&mut self, text: &str) {
        let text = printable_with_colours(text, self.medium.colour);
        self.text.push_str(&text);
    }

    /// Adds text, and ends the line.
    pub fn line(&mut self, style: Style, text: &str) {
        self.put(style, text);
        self.text.push('\n');
    }

    /// Starts a new part of the page with this line. A blank line sets it off from the one above.
    pub fn section(&mut self, style: Style, text: &str) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
        self.line(style, text);
    }

    /// Explains the marks in a listing, where that is laid out for a person.
    pub fn legend(&mut self, text: &str) {
        if self.medium.width.is_some() {
            self.section(FAINT, text);
        }
    }

    /// Adds running text, indented and wrapped between words.
    pub fn paragraph(&mut self, text: &str) {
        let words: Vec<&str> = text.split_whitespace().collect();
        if words.is_empty() {
            return;
        }
        let width = self
            .medium
            .width
            .map_or(usize::MAX, |width| width.min(PARAGRAPH_WIDTH));
        let options = textwrap::Options::new(width)
            .initial_indent("  ")
            .subsequent_indent("  ")
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        self.line(PLAIN, &textwrap::fill(&words.join(" "), options));
    }

    /// Adds items in as many columns as fit, to be read downwards.
    pub fn columns(&mut self, cells: &[Cell]) {
        if cells.is_empty() {
            return;
        }
        let widths: Vec<usize> = cells.iter().map(|cell| cell.width() + COLUMN_GAP).collect();
        let rows = fewest_rows(&widths, self.medium.width.unwrap_or(0));
        let column_widths = column_widths(&widths, rows);
        for row in 0..rows {
            let mut padding = COLUMN_GAP;
            let positions = (row..cells.len()).step_by(rows);
            for (position, column_width) in positions.zip(&column_widths) {
                self.text.extend(std::iter::repeat_n(' ', padding));
                self.put_painted(&cells[position].text);
                padding = column_width - widths[position] + COLUMN_GAP;
            }
            self.text.push('\n');
        }
    }
}

/// The fewest rows in which cells of these widths fit into the room.
fn fewest_rows(widths: &[usize], room: usize) -> usize {
    let narrowest = widths.iter().min().unwrap_or(&1);
    for columns in (2..=room / narrowest).rev() {
        let rows = widths.len().div_ceil(columns);
        if column_widths(widths, rows).iter().sum::<usize>() <= room {
            return rows;
        }
    }
    widths.len()
}

fn column_widths(widths: &[usize], rows: usize) -> Vec<usize> {
    let columns = widths.chunks(rows);
    columns
        .filter_map(|column| column.iter().max().copied())
        .collect()
}
