//! Reads a page of Markdown: its code blocks, its links and its headings.

use std::fs;

use regex_lite::Regex;

use crate::support::checkout;

/// The README, or a page of the manual.
pub struct Page {
    /// Its path in the repository.
    pub name: String,
    /// Everything but the code blocks.
    pub prose: String,
    pub blocks: Vec<Block>,
}

/// A fenced code block.
pub struct Block {
    pub language: String,
    /// The file that the reader is told to save it as. It is written as `file=PATH` after the
    /// language, where a reader does not see it.
    pub file: Option<String>,
    pub text: String,
}

impl Page {
    /// The README and every page under `docs`.
    pub fn all() -> Vec<Page> {
        let mut pages = vec![Page::read("README.md")];
        let mut directories = vec!["docs".to_owned()];
        while let Some(directory) = directories.pop() {
            for entry in fs::read_dir(checkout(&directory)).unwrap() {
                let name = format!("{directory}/{}", entry.unwrap().file_name().display());
                if checkout(&name).is_dir() {
                    directories.push(name);
                } else if name.ends_with(".md") {
                    pages.push(Page::read(&name));
                }
            }
        }
        pages
    }

    /// Reads the page at a path in the repository.
    pub fn read(name: &str) -> Page {
        let text = fs::read_to_string(checkout(name)).unwrap();
        let mut prose = String::new();
        let mut blocks = Vec::new();
        let mut lines = text.split_inclusive('\n');
        while let Some(line) = lines.next() {
            let Some(label) = line.trim_end().strip_prefix("```") else {
                prose += line;
                continue;
            };
            let (language, file) = match label.split_once(" file=") {
                Some((language, file)) => (language, Some(file.to_owned())),
                None => (label, None),
            };
            let body = lines.by_ref().take_while(|line| line.trim_end() != "```");
            blocks.push(Block {
                language: language.to_owned(),
                file,
                text: body.collect(),
            });
        }
        Page {
            name: name.to_owned(),
            prose,
            blocks,
        }
    }

    /// The target of each link, as it is written.
    pub fn links(&self) -> Vec<String> {
        let link = Regex::new(r"\]\(([^)]+)\)").unwrap();
        let links = link.captures_iter(&self.prose);
        links.map(|link| link[1].to_owned()).collect()
    }

    /// The anchor of each heading.
    pub fn anchors(&self) -> Vec<String> {
        let headings = self.prose.lines().filter(|line| line.starts_with('#'));
        headings.map(anchor).collect()
    }
}

/// As on GitHub, an anchor is in lower case, with hyphens for spaces and no other punctuation.
fn anchor(heading: &str) -> String {
    let title = heading.trim_start_matches('#').trim();
    let mut anchor = title.to_lowercase().replace(' ', "-");
    anchor.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
    anchor
}
