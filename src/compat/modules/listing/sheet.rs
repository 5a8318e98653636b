//! Lays the sections of a listing out in columns, a line each, in the long form or as JSON.

use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::elements::Elements;
use super::item::{Item, Kind};
use super::key::{Marks, quoted_name};
use super::request::{Form, ListingRequest};
use super::{grid, json};
use crate::config::Settings;

/// In the long form, the symbolic versions start in this column, and the time in the next.
const SYMBOLS_COLUMN: usize = 40;
const TIME_COLUMN: usize = 60;
const TIME_WIDTH: usize = 19;

/// A listing that is being written.
pub struct Sheet<'a> {
    form: Form,
    width: usize,
    elements: &'a Elements,
    marks: Marks<'a>,
    /// The title of the long form's first column.
    title: &'static str,
    sections: Vec<String>,
}

impl<'a> Sheet<'a> {
    /// An empty sheet. `title` is for the first column of the long form.
    pub fn new(
        request: &ListingRequest,
        elements: &'a Elements,
        settings: &'a Settings,
        title: &'static str,
    ) -> Self {
        Sheet {
            form: request.form,
            width: request.width,
            elements,
            marks: Marks::new(elements, settings),
            title,
            sections: Vec::new(),
        }
    }

    /// Adds the entries of a tree, which the modules of `via` open.
    pub fn tree(&mut self, heading: &str, via: &[String], items: &[Item]) {
        if items.is_empty() {
            return;
        }
        let body = self.body(items, via);
        let heading = match self.form {
            Form::Json => return self.sections.push(json_section(heading, &body)),
            Form::Terse | Form::Long => format!("{heading}:\n"),
            Form::Columns if via.is_empty() || !self.elements.has("via") => {
                grid::titled_rule(heading, self.width)
            }
            Form::Columns => {
                grid::titled_rule(&format!("{heading} (via {})", via.join(" > ")), self.width)
            }
        };
        self.sections.push(heading + &body);
    }

    /// Adds entries that belong to no one tree.
    pub fn list(&mut self, heading: Option<&str>, items: &[Item]) {
        if !items.is_empty() {
            let heading = heading.map(|text| format!("{text}:\n"));
            let body = self.body(items, &[]);
            self.sections.push(heading.unwrap_or_default() + &body);
        }
    }

    /// The whole listing.
    pub fn finish(mut self) -> String {
        let key = self.marks.key();
        if self.elements.has("key") && !key.is_empty() {
            let key = grid::columns(&key, self.width);
            self.sections.push(format!("Key:\n{key}"));
        }
        match self.form {
            Form::Json => json_document(&self.sections),
            Form::Long if !self.sections.is_empty() => {
                long_heading(self.title) + &self.sections.join("\n")
            }
            _ => self.sections.join("\n"),
        }
    }

    fn body(&mut self, items: &[Item], via: &[String]) -> String {
        match self.form {
            Form::Json => {
                let members: Vec<_> = items.iter().map(|it| json::of_item(it, via)).collect();
                members.join(",\n")
            }
            Form::Long => {
                let zone = TimeZone::system();
                items.iter().map(|item| long_line(item, &zone)).collect()
            }
            Form::Columns => grid::columns(&self.cells(items), self.width),
            Form::Terse if self.elements.has("idx") => self.cells(items).join(" \n") + " \n",
            Form::Terse => self.cells(items).join("\n") + "\n",
        }
    }

    fn cells(&mut self, items: &[Item]) -> Vec<String> {
        let mut cells: Vec<String> = items.iter().map(|item| self.marks.cell(item)).collect();
        if self.elements.has("idx") {
            let digits = if cells.len() > 99 { 3 } else { 2 };
            for (number, cell) in (1..).zip(&mut cells) {
                *cell = format!("{number:digits$}) {cell}");
            }
        }
        cells
    }
}

/// The members for one tree, as a member of the whole document.
pub fn json_section(heading: &str, members: &str) -> String {
    format!("{}: {{\n{members}\n}}", json::string(heading))
}

/// The whole document.
pub fn json_document(sections: &[String]) -> String {
    format!("{{{}}}\n", sections.join(",\n"))
}

fn long_heading(title: &str) -> String {
    let columns = [
        (title, SYMBOLS_COLUMN - 1),
        ("Versions", TIME_COLUMN - SYMBOLS_COLUMN - 1),
        ("Last mod.", TIME_WIDTH),
    ];
    let parts = columns.map(|(title, width)| format!("{:-<width$}", format!("- {title} ")));
    parts.join(".") + "\n"
}

fn long_line(item: &Item, zone: &TimeZone) -> String {
    let (suffix, time) = match &item.kind {
        Kind::File(path) => (String::new(), time_of_change(path, zone)),
        Kind::Alias(target) => (format!(" -> {target}"), None),
        Kind::Directory => ("/".into(), None),
        Kind::Symbol => (String::new(), None),
    };
    let name = quoted_name(item) + &suffix;
    let start = format!("{name:SYMBOLS_COLUMN$}{}", item.symbols.join(":"));
    format!("{start:TIME_COLUMN$}{}\n", time.unwrap_or_default())
}

fn time_of_change(path: &Path, zone: &TimeZone) -> Option<String> {
    let time = Timestamp::try_from(path.metadata().ok()?.modified().ok()?).ok()?;
    let local = zone.to_datetime(time);
    Some(local.strftime("%Y/%m/%d %H:%M:%S").to_string())
}
