//! The format of a transcript file.
//!
//! A file opens with a sentence or two on what it shows. Sections follow, each under a heading.
//!
//! - `=== bash` holds a session. A line that starts with `$ ` runs in a real bash, lines that start
//!   with `> ` continue it, and the other lines are what it must print. The site's directory is
//!   written as `~`. Each session gets a fresh copy of the files, the functions of
//!   `tests/support/prelude.bash`, and the repository's path in `$CHECKOUT`.
//! - `=== DIRECTORY/NAME` holds a file. `tree` is on MODULEPATH, and `home` is both the home
//!   directory and the working directory. Blank lines at the end are dropped.
//! - `=== bytes DIRECTORY/NAME` holds a file exactly. Its lines are joined with nothing between
//!   them, and `\n`, `\r`, `\t`, `\\` and `\xFF` stand for bytes.
//! - `=== prelude` holds bash that runs before each session, and prints nothing.
//! - `=== include FILE` stands for the sections of another file, which is named from this file's
//!   directory. Such files end in `.fixture`.
//! - `=== needs PROGRAM…` skips the test if a program is missing. A name with a slash is a path
//!   from the top of the repository. `=== needs-root` skips the test for any other user.
//! - `=== link PROGRAM` needs a program, and puts a link to it first on PATH.
//! - `=== peer lmod` or `=== peer modules` needs that older tool, and names its program in `$PEER`.
//! - `=== node ACCOUNT SERVICE…` runs the sessions under `tests/rigs/node`, as `root` or `user`,
//!   beside the other rigs that it names. A later such heading replaces an earlier one.
//! - `=== for NAME in VALUE…` makes one test, a variant, for each value. `$NAME` is that value in
//!   headings and in bash. Several such headings give every combination.
//! - `=== [VALUE] HEADING` keeps a section to the variants that have that value.

use std::fmt;
use std::path::Path;

use libtest_mimic::Failed;

/// The sections of a transcript file, with those of the files that it includes.
pub struct Transcript {
    sections: Vec<Section>,
}

/// A heading, without its `=== `, and the text under it.
pub struct Section {
    pub heading: String,
    pub body: String,
}

/// One choice of a value for each `for` heading.
#[derive(Clone, Default)]
pub struct Variant {
    pub choices: Vec<Choice>,
}

/// The value that the variable of a `for` heading has in one variant.
#[derive(Clone)]
pub struct Choice {
    pub name: String,
    pub value: String,
}

impl Transcript {
    /// Reads a file and those that it includes.
    pub fn read(file: &Path) -> Result<Self, Failed> {
        let text = std::fs::read_to_string(file)
            .map_err(|error| format!("cannot read {}: {error}", file.display()))?;
        let mut sections = Vec::new();
        for section in text.split("\n=== ").skip(1).map(Section::parse) {
            match section.heading.strip_prefix("include ") {
                Some(name) => sections.extend(Self::read(&file.with_file_name(name))?.sections),
                None => sections.push(section),
            }
        }
        Ok(Transcript { sections })
    }

    /// Every combination of the `for` headings' values. With no such heading there is one.
    pub fn variants(&self) -> Vec<Variant> {
        let mut variants = vec![Variant::default()];
        for section in &self.sections {
            let ["for", name, "in", ref values @ ..] = section.words()[..] else {
                continue;
            };
            let mut combined = Vec::new();
            for variant in &variants {
                combined.extend(values.iter().map(|value| variant.with(name, value)));
            }
            variants = combined;
        }
        variants
    }

    /// The sections that apply in a variant, with its values written into their headings.
    pub fn sections_in(&self, variant: &Variant) -> Result<Vec<Section>, Failed> {
        let mut sections = Vec::new();
        for section in &self.sections {
            let mut heading = section.heading.as_str();
            if let Some((value, rest)) = section.condition() {
                if !self.variants().iter().any(|other| other.has(value)) {
                    return Err(format!("no `for` heading has the value `{value}`").into());
                }
                if !variant.has(value) {
                    continue;
                }
                heading = rest;
            }
            sections.push(Section {
                heading: variant.substitute(heading),
                body: section.body.clone(),
            });
        }
        Ok(sections)
    }
}

impl Section {
    fn parse(text: &str) -> Self {
        let (heading, body) = text.split_once('\n').unwrap_or((text, ""));
        let mut body = body.trim_end_matches('\n').to_owned();
        if !body.is_empty() {
            body.push('\n');
        }
        Section {
            heading: heading.to_owned(),
            body,
        }
    }

    /// The words of the heading.
    pub fn words(&self) -> Vec<&str> {
        self.heading.split(' ').collect()
    }

    /// The two parts of a heading of the form `[VALUE] HEADING`.
    fn condition(&self) -> Option<(&str, &str)> {
        self.heading.strip_prefix('[')?.split_once("] ")
    }
}

impl Variant {
    fn with(&self, name: &str, value: &str) -> Self {
        let mut variant = self.clone();
        variant.choices.push(Choice {
            name: name.to_owned(),
            value: value.to_owned(),
        });
        variant
    }

    fn has(&self, value: &str) -> bool {
        self.choices.iter().any(|choice| choice.value == value)
    }

    fn substitute(&self, heading: &str) -> String {
        let mut heading = heading.to_owned();
        for Choice { name, value } in &self.choices {
            heading = heading.replace(&format!("${name}"), value);
        }
        heading
    }
}

/// What follows the file's name in the name of a test, such as `:apptainer:root`.
impl fmt::Display for Variant {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for choice in &self.choices {
            write!(formatter, ":{}", choice.value)?;
        }
        Ok(())
    }
}
