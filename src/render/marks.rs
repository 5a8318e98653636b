//! The letters in brackets after a module's name, and the legend that explains them.

use std::collections::{BTreeMap, HashMap};

use anstyle::{AnsiColor, Style};

use super::page::{Cell, FAINT, LOADED, Page, paint};
use crate::modulefile::{Ban, Hiding, Properties, Standing};
use crate::ops::search::order::NameOrder;

/// A legend that is longer than this gets one line for each mark.
const LEGEND_WIDTH: usize = 72;

/// Every user knows these, so a listing in a pipe needs no legend for them alone.
const FAMILIAR_MEANINGS: [&str; 4] = ["loaded", "default", "hidden", STICKY_MEANING];

/// What the mark of a sticky module means.
pub const STICKY_MEANING: &str = "sticky, so only --force unloads it";

/// The name and the value of the property that a site can set to choose its own mark for `L`.
const LOADED_PROPERTY: (&str, &str) = ("status", "active");

/// Some letters after a module's name.
#[derive(Clone)]
pub struct Mark {
    pub letters: String,
    pub meaning: String,
    pub style: Style,
    /// The module's name takes the style too.
    pub styles_name: bool,
}

impl Mark {
    /// A mark that leaves the name as it is.
    pub fn new(letters: &str, meaning: &str, style: Style) -> Self {
        Mark {
            letters: letters.to_owned(),
            meaning: meaning.to_owned(),
            style,
            styles_name: false,
        }
    }

    fn with_name(mut self) -> Self {
        self.styles_name = true;
        self
    }
}

/// The marks of properties, by the property's name and then by its values, joined with colons.
pub type PropertyMarks = BTreeMap<String, BTreeMap<String, Mark>>;

/// How a site wants its modules shown.
pub struct Look {
    pub properties: PropertyMarks,
    /// The style of a hidden module.
    pub hidden: Style,
    /// `None` keeps the report's own order.
    pub order: Option<NameOrder>,
    /// What to show in place of some full names. It may hold colour codes.
    pub names: HashMap<String, String>,
    /// What to put in brackets after some full names.
    pub remarks: HashMap<String, String>,
}

/// A report, and how to show its modules.
pub struct Marked<R> {
    pub report: R,
    pub look: Look,
}

impl Look {
    /// The marks of a module that is hidden or forbidden.
    pub fn standing_marks(&self, standing: Standing) -> Vec<Mark> {
        let mut marks = Vec::new();
        marks.extend(standing.hiding.map(|hiding| match hiding {
            Hiding::Soft => Mark::new("s", "hidden, but it can be a default", self.hidden),
            Hiding::Plain | Hiding::Hard => Mark::new("H", "hidden", self.hidden),
        }));
        if standing.is_hidden_when_loaded {
            marks.push(Mark::new("HL", "hidden from `list` too", self.hidden));
        }
        marks.extend(standing.ban.map(|ban| match ban {
            Ban::Coming => Mark::new("NF", "soon to be forbidden", AnsiColor::Yellow.on_default()),
            Ban::InForce => Mark::new("F", "forbidden", AnsiColor::Red.on_default()),
        }));
        marks.into_iter().map(Mark::with_name).collect()
    }

    /// The marks of a module's properties. Values that have no mark together each get their own.
    pub fn property_marks(&self, properties: &Properties) -> Vec<Mark> {
        let pairs: Vec<(&str, &str)> = properties.iter().collect();
        let mut marks = Vec::new();
        for property in pairs.chunk_by(|one, next| one.0 == next.0) {
            let name = property[0].0;
            let values: Vec<&str> = property.iter().map(|(_, value)| *value).collect();
            match self.property_mark(name, &values.join(":")) {
                Some(mark) => marks.push(mark),
                None => {
                    let own_marks = values.iter().map(|value| self.property_mark(name, value));
                    marks.extend(own_marks.flatten());
                }
            }
        }
        marks
    }

    /// The mark of a loaded module.
    pub fn loaded_mark(&self) -> Mark {
        let (name, value) = LOADED_PROPERTY;
        let sites_own = self.property_mark(name, value);
        sites_own.unwrap_or_else(|| Mark::new("L", "loaded", LOADED).with_name())
    }

    fn property_mark(&self, name: &str, values: &str) -> Option<Mark> {
        self.properties.get(name)?.get(values).cloned()
    }

    /// A module's name with its marks, in colour codes. `style` holds unless a mark has another.
    pub fn painted(&self, full_name: &str, style: Style, marks: &[Mark]) -> String {
        let styling = marks.iter().rev().find(|mark| mark.styles_name);
        let mut text = match self.names.get(full_name) {
            Some(sites_own) => sites_own.clone(),
            None => paint(styling.map_or(style, |mark| mark.style), full_name),
        };
        let shown = marks.iter().filter(|mark| !mark.letters.is_empty());
        let letters: Vec<String> = shown.map(|mark| paint(mark.style, &mark.letters)).collect();
        if !letters.is_empty() {
            text.push_str(&format!(" ({})", letters.join(",")));
        }
        if let Some(remark) = self.remarks.get(full_name) {
            text.push_str(&format!(" ({remark})"));
        }
        text
    }

    /// A module as one item of a listing. Its marks are noted in the legend.
    pub fn cell(&self, full_name: &str, style: Style, marks: &[Mark], legend: &mut Legend) -> Cell {
        legend.add(marks);
        Cell::painted(self.painted(full_name, style, marks))
    }
}

/// The marks that a listing has used, in the order in which it first did.
#[derive(Default)]
pub struct Legend(Vec<Mark>);

impl Legend {
    /// Notes some marks as used.
    pub fn add(&mut self, marks: &[Mark]) {
        for mark in marks {
            let is_same =
                |known: &Mark| known.letters == mark.letters && known.meaning == mark.meaning;
            if !mark.letters.is_empty() && !self.0.iter().any(is_same) {
                self.0.push(mark.clone());
            }
        }
    }

    /// Explains the marks, at the end of the page.
    pub fn render(mut self, page: &mut Page) {
        let familiar_place = |mark: &Mark| {
            FAMILIAR_MEANINGS
                .iter()
                .position(|known| *known == mark.meaning)
        };
        let is_all_familiar = self.0.iter().all(|mark| familiar_place(mark).is_some());
        if self.0.is_empty() || (is_all_familiar && page.medium().width.is_none()) {
            return;
        }
        self.0
            .sort_by_key(|mark| familiar_place(mark).unwrap_or(usize::MAX));
        let entries: Vec<String> = self
            .0
            .iter()
            .map(|mark| format!("{}: {}", mark.letters, mark.meaning))
            .collect();
        let one_line = entries.join("   ");
        if one_line.len() <= LEGEND_WIDTH {
            page.section(FAINT, &one_line);
        } else {
            page.section(FAINT, &entries.join("\n"));
        }
    }
}

/// A look with no marks for properties.
impl Default for Look {
    fn default() -> Self {
        Look {
            properties: PropertyMarks::new(),
            hidden: FAINT,
            order: None,
            names: HashMap::new(),
            remarks: HashMap::new(),
        }
    }
}
