//! What a user or a modulefile asks for: `cuda`, `cuda/10.0`, `cudnn@7.4:7.6`, or a file's path.
//! Variants may follow after a space, as in `hdf5 +mpi cc=intel`.

use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

use super::error::{Error, Reason};
use super::id::FirstPartHash;
use super::range::VersionRange;
use super::variant::{Variant, Variants, split_off};
use super::{ModuleId, VersionOrder, below, leads};

/// A request for a module, which any number of modules may answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Request {
    first_part: FirstPartHash,
    text: Rc<str>,
    path: Rc<str>,
    /// If there are any, the version must lie in one of them.
    ranges: Vec<VersionRange>,
    variants: Variants,
    /// The text and then the variants, if there are any.
    spec: Option<Rc<str>>,
}

/// How well a module answers a request, judged from the two names alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// The module does not answer the request.
    No,
    /// The request names a directory above the module's name, such as `compilers`.
    Category,
    /// The request gives a leading part of the version. That counts unless the very version exists.
    Leading,
    /// The module answers the request, whatever other modules there are.
    Sure,
}

impl Request {
    /// Asks for one module by its full name.
    pub fn exactly(id: &ModuleId) -> Self {
        Request {
            first_part: id.first_part,
            text: id.full.clone(),
            path: id.full.clone(),
            ranges: Vec::new(),
            variants: Variants::default(),
            spec: None,
        }
    }

    /// The same request with these variants in place of its own.
    pub fn with_variants(mut self, variants: &Variants) -> Self {
        self.spec = (!variants.is_empty()).then(|| format!("{} {variants}", self.text).into());
        self.variants = variants.clone();
        self
    }

    /// The variants that the module must have. [`Self::fit`] takes no account of them.
    pub fn variants(&self) -> &Variants {
        &self.variants
    }

    /// The whole request with its variants, in the form in which it is stored and shown.
    pub fn spec(&self) -> &str {
        self.spec.as_ref().unwrap_or(&self.text)
    }

    /// The request as it was written, without its variants or any slash at its end.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where to look under a MODULEPATH entry: `cuda/10.0` for `cuda@10.0`, and `cudnn` for
    /// `cudnn@7.4:7.6`. If [`Self::is_path`], this is the absolute path of the file.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether the request names a modulefile by its absolute path, and so needs no MODULEPATH.
    pub fn is_path(&self) -> bool {
        self.path.starts_with('/')
    }

    /// Whether the request gives a range or a list of versions.
    pub fn has_range(&self) -> bool {
        !self.ranges.is_empty()
    }

    /// What indexes file the modules that may fit the request under.
    pub fn first_part(&self) -> FirstPartHash {
        self.first_part
    }

    /// Whether the module's name may start as this request does. If not, it cannot fit.
    #[inline]
    pub fn is_related_to(&self, id: &ModuleId) -> bool {
        self.first_part == id.first_part
    }

    /// Says how well the module answers this request.
    #[inline]
    pub fn fit(&self, id: &ModuleId, order: VersionOrder) -> Fit {
        if self.is_related_to(id) {
            self.fit_related(id, order)
        } else {
            Fit::No
        }
    }

    fn fit_related(&self, id: &ModuleId, order: VersionOrder) -> Fit {
        // The text counts as well as the path, because a file may have `@` in its name.
        if id.full() == self.text() {
            return Fit::Sure;
        }
        if !id.full().starts_with(self.path()) {
            return Fit::No;
        }
        let rest = below(id.full(), self.path());
        if self.has_range() {
            return match rest {
                Some(version) if self.allows(version, order) => Fit::Sure,
                _ => Fit::No,
            };
        }
        let gives_version = self.path.len() > id.name().len();
        match rest {
            Some(_) if self.path.len() < id.name().len() => Fit::Category,
            Some(_) => Fit::Sure,
            None if id.full() == self.path() => Fit::Sure,
            None if gives_version && leads(self.path(), id.full()) => Fit::Leading,
            None => Fit::No,
        }
    }

    /// Whether this is the module's full name without some of the version's dotted parts.
    pub fn shortens(&self, id: &ModuleId) -> bool {
        let rest = id.full().strip_prefix(self.text());
        self.text.len() > id.name().len() && rest.is_some_and(|rest| rest.starts_with('.'))
    }

    /// Whether this is the full name of a hidden module, without the dots that hide it.
    pub fn undots(&self, id: &ModuleId) -> bool {
        let is_shorter = self.path.len() < id.full().len();
        is_shorter && id.full().contains("/.") && id.full().replace("/.", "/") == *self.path
    }

    fn allows(&self, version: &str, order: VersionOrder) -> bool {
        let mut ranges = self.ranges.iter();
        ranges.any(|range| range.contains(version, order))
    }

    /// A request whose text is the place to look.
    fn literal(text: &str) -> Self {
        let text = Rc::<str>::from(text);
        Request {
            first_part: FirstPartHash::of(&text),
            path: text.clone(),
            text,
            ranges: Vec::new(),
            variants: Variants::default(),
            spec: None,
        }
    }
}

impl FromStr for Request {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let (text, variants) = split_off(typed.trim());
        let text = text.trim_end_matches(|c: char| c == '/' || c.is_whitespace());
        let parsed = if text.starts_with('/') {
            parse_path(text)
        } else {
            parse_name(text)
        };
        let parsed = parsed.and_then(|request| add_variants(request, &variants));
        parsed.map_err(|reason| Error {
            typed: typed.to_owned(),
            reason,
        })
    }
}

impl TryFrom<String> for Request {
    type Error = Error;

    fn try_from(typed: String) -> Result<Self, Error> {
        typed.parse()
    }
}

fn add_variants(request: Request, words: &[&str]) -> Result<Request, Reason> {
    if words.is_empty() {
        return Ok(request);
    }
    let variants: Variants = words.iter().copied().filter_map(Variant::parse).collect();
    for variant in variants.iter() {
        if variant.value.contains(char::is_control) {
            return Err(Reason::ControlCharacter);
        }
        if variant.value.contains(['=', ',', ':']) {
            return Err(Reason::BadVariant);
        }
    }
    Ok(request.with_variants(&variants))
}

/// In an absolute path `@` is an ordinary character, as in the home `/home/ada@example.org`.
fn parse_path(text: &str) -> Result<Request, Reason> {
    if text.contains(char::is_control) {
        return Err(Reason::ControlCharacter);
    }
    if text.contains(':') {
        return Err(Reason::ColonInPath);
    }
    if text.split('/').skip(1).any(is_bad_part) {
        return Err(Reason::BadPart);
    }
    Ok(Request::literal(text))
}

/// Reads `NAME`, `NAME/VERSION`, `NAME@VERSION` or `NAME@RANGE,RANGE…`.
fn parse_name(text: &str) -> Result<Request, Reason> {
    let (name, versions) = text.split_once('@').unwrap_or((text, ""));
    if name.is_empty() {
        return Err(Reason::Empty);
    }
    if text.contains(char::is_control) {
        return Err(Reason::ControlCharacter);
    }
    if name.contains(':') {
        return Err(Reason::ColonInName);
    }
    if text.split(['/', '@']).any(is_bad_part) {
        return Err(Reason::BadPart);
    }

    let mut request = Request::literal(text);
    if versions.contains([':', ',']) {
        let ranges: Option<_> = versions.split(',').map(VersionRange::parse).collect();
        request.ranges = ranges.ok_or(Reason::BadRange)?;
        request.path = name.into();
    } else if !versions.is_empty() {
        request.path = format!("{name}/{versions}").into();
    }
    Ok(request)
}

/// Such a part could lead out of a MODULEPATH entry, or give one module two names.
fn is_bad_part(part: &str) -> bool {
    matches!(part, "" | "." | "..")
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.spec())
    }
}
