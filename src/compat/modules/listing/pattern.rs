//! What a user asks a listing for: a name with wildcards, and perhaps versions and variants.

use std::borrow::Cow;

use super::error::Error;
use super::phrase::phrases;
use super::specifier::Specifier;
use crate::catalog::Catalog;
use crate::config::Settings;
use crate::glob;
use crate::modulefile::Hiding;
use crate::name::{Variant, VersionOrder, VersionRange};

/// How much of a name a pattern has to match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Start,
    Anywhere,
    /// The whole name, or a directory above it.
    Whole,
}

impl Extent {
    /// What the settings say for `avail`, `spider` and `list`.
    pub fn of_search(settings: &Settings) -> Self {
        match settings.older.text("MODULES_SEARCH_MATCH") {
            Some("contains") => Extent::Anywhere,
            _ => Extent::Start,
        }
    }
}

/// One pattern.
pub struct Pattern {
    /// The name and the versions, as they were typed.
    pub text: String,
    pub variants: Vec<Variant>,
    pub specifiers: Vec<Specifier>,
    /// A name matches if it fits one of these.
    choices: Vec<Choice>,
    extent: Extent,
    ignores_case: bool,
    order: VersionOrder,
}

/// A name with wildcards, and the range in which the version below that name must lie.
struct Choice {
    name: String,
    range: Option<VersionRange>,
}

/// Reads the patterns. With no word, there is one that matches everything.
pub fn parse(words: &[String], extent: Extent, catalog: &Catalog) -> Result<Vec<Pattern>, Error> {
    let dialect = &catalog.settings().dialect;
    let syntax = dialect.variants.as_ref();
    let mut patterns = Vec::new();
    for phrase in phrases(words, syntax)? {
        let mut pattern = Pattern {
            text: phrase.text,
            variants: phrase.variants,
            specifiers: phrase.specifiers,
            choices: Vec::new(),
            extent,
            ignores_case: catalog.ignores_case(),
            order: dialect.order,
        };
        let text = pattern.fold(&pattern.text).into_owned();
        pattern.choices = match text.split_once('@').filter(|_| syntax.is_some()) {
            Some((name, versions)) => choices(name, versions)?,
            None => vec![Choice::named(text)],
        };
        patterns.push(pattern);
    }
    Ok(patterns)
}

fn choices(name: &str, versions: &str) -> Result<Vec<Choice>, Error> {
    let name = name.trim_end_matches('/');
    let choice = |version: &str| {
        if !version.is_empty() && !version.contains(':') {
            return Some(Choice::named(format!("{name}/{version}")));
        }
        Some(Choice {
            name: name.to_owned(),
            range: Some(VersionRange::parse(version)?),
        })
    };
    // Of several lists, the last counts.
    let last = versions.rsplit('@').next().unwrap_or(versions);
    let choices: Option<_> = last.split(',').map(choice).collect();
    choices.ok_or_else(|| Error::BadVersions(versions.to_owned()))
}

impl Choice {
    fn named(name: String) -> Self {
        Choice { name, range: None }
    }
}

impl Pattern {
    /// The number of slashes in the names that the pattern spells out.
    pub fn depth(&self) -> usize {
        let first = &self.choices[0];
        first.name.matches('/').count() + usize::from(first.range.is_some())
    }

    /// Whether only a modulefile's content can tell if it matches.
    pub fn looks_inside(&self) -> bool {
        !self.variants.is_empty() || !self.specifiers.is_empty()
    }

    /// Whether a full name matches. A wildcard does not reach below the pattern's depth.
    pub fn matches(&self, name: &str) -> bool {
        let slash = name.match_indices('/').nth(self.depth());
        match slash.filter(|_| self.extent == Extent::Start) {
            Some((end, _)) => self.matches_all_of(&name[..end]),
            None => self.matches_all_of(name),
        }
    }

    /// Whether a full name matches, however deep it is.
    pub fn matches_all_of(&self, name: &str) -> bool {
        if self.text == "*" {
            return true;
        }
        let name = self.fold(name);
        self.choices.iter().any(|choice| match &choice.range {
            None => self.fits(&choice.name, &name),
            Some(range) => name.match_indices('/').any(|(slash, _)| {
                let start = if self.extent == Extent::Anywhere {
                    "*"
                } else {
                    ""
                };
                is_like(&format!("{start}{}", choice.name), &name[..slash])
                    && range.contains(&name[slash + 1..], self.order)
            }),
        })
    }

    /// Whether the pattern is this very name.
    pub fn spells(&self, name: &str) -> bool {
        let name = self.fold(name);
        let is_it = |choice: &Choice| choice.range.is_none() && choice.name == name;
        self.choices.iter().any(is_it)
    }

    /// Whether the pattern gives enough of a hidden module's name for it to be listed.
    pub fn reveals(&self, name: &str, hiding: Hiding) -> bool {
        let name = self.fold(name);
        let given = self.choices[0].name.split('/');
        let is_same = |(own, given): &(&str, &str)| own == given;
        let common = name.split('/').zip(given).take_while(is_same).count();
        let is_dotted = |part: &str| part.starts_with('.');
        match hiding {
            Hiding::Soft => common > 0,
            Hiding::Plain if self.spells(&name) => true,
            Hiding::Plain => {
                let are_dots_given = !name.split('/').skip(common).any(is_dotted);
                name.split('/').any(is_dotted) && are_dots_given
            }
            Hiding::Hard => false,
        }
    }

    fn fits(&self, typed: &str, name: &str) -> bool {
        let has_wildcard = typed.contains(['*', '?']);
        match self.extent {
            Extent::Start if !has_wildcard => name.starts_with(typed),
            Extent::Start => is_like(&format!("{typed}*"), name),
            Extent::Anywhere if !has_wildcard => name.contains(typed),
            Extent::Anywhere => is_like(&format!("*{typed}*"), name),
            Extent::Whole => {
                let typed = typed.trim_end_matches('/');
                // A version also stands for those that go on after a dot or a dash.
                let endings = if typed.contains('/') { 4 } else { 2 };
                let mut endings = ["", "/*", ".*", "-*"].into_iter().take(endings);
                endings.any(|ending| is_like(&format!("{typed}{ending}"), name))
            }
        }
    }

    fn fold<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.ignores_case && text.chars().any(char::is_uppercase) {
            return Cow::Owned(text.to_lowercase());
        }
        Cow::Borrowed(text)
    }
}

fn is_like(pattern: &str, text: &str) -> bool {
    glob::matches(pattern.as_bytes(), text.as_bytes())
}
