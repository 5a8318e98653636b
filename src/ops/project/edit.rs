//! Changes the list under `depends` in a project file's text, and leaves all else as it was typed.

use std::ops::Range;

use super::error::Error;
use super::file::Project;
use super::wanted::text_of;
use crate::diagnostic::{Diagnostic, Result};

const KEY: &str = "depends";
const USUAL_START: &str = "  - ";

/// What the list is to be.
#[derive(Default)]
pub struct NewList {
    /// For each item that the file has, its new text, or `None` if it is to go.
    pub existing: Vec<Option<String>>,
    pub added: Vec<String>,
}

impl NewList {
    fn items(&self) -> impl Iterator<Item = &String> {
        self.existing.iter().flatten().chain(&self.added)
    }

    fn is_list_of(&self, project: &Project) -> bool {
        self.items()
            .cloned()
            .eq(project.depends.iter().map(text_of))
    }
}

/// The text with the new list. `project` is what the text holds now.
pub fn with_list(text: &str, project: &Project, list: &NewList) -> Result<String> {
    if list.is_list_of(project) {
        return Ok(text.to_owned());
    }
    let body = text.trim_start_matches('\u{feff}');
    let mark = &text[..text.len() - body.len()];
    // To YAML, a CR alone ends a line too.
    let unix_body = body.replace("\r\n", "\n").replace('\r', "\n");
    let mut lines: Vec<String> = unix_body.lines().map(String::from).collect();
    let section = find_section(&lines);
    match &section {
        Some(section) => match item_lines(&lines, section, project) {
            Some(places) => edit_items(&mut lines, &places, project, list),
            None => rewrite_section(&mut lines, section, list),
        },
        None => {
            lines.push(format!("{KEY}:"));
            lines.extend(list.items().map(|item| item_line(USUAL_START, item)));
        }
    }
    let line_end = line_end_of(body);
    let edited = format!("{mark}{}{line_end}", lines.join(line_end));

    // YAML has more layouts than these edits know, so the result is read back.
    match Project::parse(&project.path, &edited) {
        Ok(result) if list.is_list_of(&result) => Ok(edited),
        _ => {
            let line = section.map(|section| section.start as u32 + 1);
            Err(Diagnostic::from(Error::CannotEdit).at(&project.path, line))
        }
    }
}

fn line_end_of(text: &str) -> &'static str {
    let mut ends = ["\r\n", "\n", "\r"].into_iter();
    ends.find(|end| text.contains(end)).unwrap_or("\n")
}

/// The lines from the key to the last one of its value.
fn find_section(lines: &[String]) -> Option<Range<usize>> {
    let is_key = |line: &String| {
        let rest = line.strip_prefix(KEY);
        rest.is_some_and(|rest| rest.trim_start().starts_with(':'))
    };
    let start = lines.iter().position(is_key)?;
    let mut end = start + 1;
    for (index, line) in lines.iter().enumerate().skip(end) {
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            continue;
        }
        if !line.starts_with([' ', ']']) && !line.starts_with("- ") {
            break;
        }
        end = index + 1;
    }
    Some(start..end)
}

/// The index of each item's line, if there are items and each has a line that starts with a dash.
fn item_lines(lines: &[String], section: &Range<usize>, project: &Project) -> Option<Vec<usize>> {
    let mut places = Vec::new();
    for item in &project.depends {
        let index = (item.line? as usize).checked_sub(1)?;
        if !section.contains(&index) || !lines[index].trim_start().starts_with("- ") {
            return None;
        }
        places.push(index);
    }
    (!places.is_empty()).then_some(places)
}

fn edit_items(lines: &mut Vec<String>, places: &[usize], project: &Project, list: &NewList) {
    let last = places[places.len() - 1];
    let indent = lines[last].split('-').next().unwrap_or_default();
    let start = format!("{indent}- ");
    let added = list.added.iter().map(|item| item_line(&start, item));
    lines.splice(last + 1..last + 1, added);

    let items = places.iter().zip(&project.depends).zip(&list.existing);
    for ((&place, old), new) in items.rev() {
        match new {
            Some(new) if *new == text_of(old) => {}
            Some(new) => lines[place] = item_line(&start, new) + comment_of(&lines[place]),
            None => drop(lines.remove(place)),
        }
    }
}

/// Writes the list with one item to a line. Its comments come first.
fn rewrite_section(lines: &mut Vec<String>, section: &Range<usize>, list: &NewList) {
    let mut new = vec![format!("{KEY}:{}", comment_of(&lines[section.start]))];
    for line in &lines[section.start + 1..section.end] {
        let comment = comment_of(line).trim_start();
        if !comment.is_empty() {
            new.push(format!("  {comment}"));
        }
    }
    new.extend(list.items().map(|item| item_line(USUAL_START, item)));
    lines.splice(section.clone(), new);
}

/// The comment at the end of a line, with the spaces before it.
fn comment_of(line: &str) -> &str {
    if line.starts_with('#') {
        return line;
    }
    match line.find(" #").or_else(|| line.find("\t#")) {
        Some(start) => &line[line[..start].trim_end().len()..],
        None => "",
    }
}

fn item_line(start: &str, item: &str) -> String {
    let is_harmless = |c: char| c.is_alphanumeric() || "/._+-=@~ ".contains(c);
    let is_plain = item.starts_with(char::is_alphanumeric) && item.chars().all(is_harmless);
    if is_plain && item != "null" {
        format!("{start}{item}")
    } else {
        format!("{start}'{}'", item.replace('\'', "''"))
    }
}
