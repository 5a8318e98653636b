//! Errors and warnings: what failed, where, through which chain, and what to type next.
//!
//! Each part of rmod lists the ways in which it can fail as an enum that implements [`Cause`], in
//! its own `error.rs`. That file is the one place that turns those causes into words. A
//! [`Diagnostic`] carries a cause up to the user, and gathers its place and chain on the way.

use std::any::Any;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// A typed reason for a failure. Its `Display` is the first line of the message.
pub trait Cause: fmt::Display + fmt::Debug + Any + Send + Sync {
    /// The kind of failure that this is.
    fn category(&self) -> Category {
        Category::Fault
    }

    /// Lines of evidence, which are printed under the first line.
    fn details(&self) -> Vec<String> {
        Vec::new()
    }

    /// What the user can type or do next.
    fn hint(&self) -> Option<String> {
        None
    }
}

/// A system call on a file failed.
#[derive(Debug, thiserror::Error)]
#[error("cannot {verb} {}: {error}", path.display())]
pub struct IoFailure {
    /// What rmod tried to do, such as `read`.
    pub verb: String,
    pub path: PathBuf,
    pub error: std::io::Error,
}

impl Cause for IoFailure {}

/// The kind of a failure, which decides whether `try-load` and an any-of go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// No module has the name.
    Missing,
    /// The module is not for this user or this machine.
    Declined,
    /// The module does not fit beside the others.
    Refused,
    /// A file, a setting or the state is wrong. Nothing goes on after this.
    Fault,
}

/// A file, and the line in it where that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: PathBuf,
    pub line: Option<u32>,
}

impl Place {
    pub fn new(file: &Path, line: impl Into<Option<u32>>) -> Self {
        Place {
            file: file.to_owned(),
            line: line.into(),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

#[derive(Clone, Debug)]
pub struct Details {
    /// The typed causes, from the innermost to the one that the message describes.
    causes: Vec<Arc<dyn Cause>>,
    pub category: Category,
    pub message: String,
    pub place: Option<Place>,
    pub chain: Vec<String>,
    pub hint: Option<String>,
    /// The request that nothing answered.
    pub missing: Option<String>,
    /// Loading another module first would help.
    pub wants_another: bool,
    /// A variable that the failing module read, and that is not set.
    pub unset_variable: Option<String>,
    /// The process's exit status.
    pub status: u8,
}

/// Boxed, so that a `Result` on the load path stays small.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

impl<C: Cause> From<C> for Diagnostic {
    fn from(cause: C) -> Self {
        let mut diagnostic = Diagnostic::new(cause.category(), cause.to_string());
        diagnostic.0.chain = cause.details();
        diagnostic.0.hint = cause.hint();
        diagnostic.0.causes.push(Arc::new(cause));
        diagnostic
    }
}

/// Two diagnostics are the same if the user could not tell them apart.
impl PartialEq for Diagnostic {
    fn eq(&self, other: &Self) -> bool {
        let (one, other) = (&self.0, &other.0);
        one.message == other.message
            && one.place == other.place
            && one.chain == other.chain
            && one.hint == other.hint
    }
}

impl Eq for Diagnostic {}

impl Diagnostic {
    /// The cause of the given type, if this failure has one or wraps one.
    pub fn cause<C: Cause>(&self) -> Option<&C> {
        let mut outermost_first = self.0.causes.iter().rev();
        outermost_first.find_map(|cause| (&**cause as &dyn Any).downcast_ref())
    }

    /// Describes the failure by a new cause. The place, the chain and the earlier causes stay.
    pub fn wrap(mut self, cause: impl Cause) -> Self {
        self.0.category = cause.category();
        self.0.message = cause.to_string();
        self.0.hint = cause.hint();
        self.0.chain.extend(cause.details());
        self.0.causes.push(Arc::new(cause));
        self
    }

    /// Adds a cause that callers can match on. The words stay, but its hint wins if it has one.
    pub fn also(mut self, cause: impl Cause) -> Self {
        self.0.hint = cause.hint().or(self.0.hint.take());
        self.0.chain.extend(cause.details());
        self.0.causes.push(Arc::new(cause));
        self
    }

    /// Changes the kind of failure. A missing dependency, for one, makes its dependent refused.
    pub fn with_category(mut self, category: Category) -> Self {
        self.0.category = category;
        self
    }

    pub fn new(category: Category, message: impl Into<String>) -> Self {
        Diagnostic(Box::new(Details {
            causes: Vec::new(),
            category,
            message: message.into(),
            place: None,
            chain: Vec::new(),
            hint: None,
            missing: None,
            unset_variable: None,
            wants_another: false,
            status: 1,
        }))
    }

    pub fn fault(message: impl Into<String>) -> Self {
        Self::new(Category::Fault, message)
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(Category::Refused, message)
    }

    pub fn io(verb: &str, path: &Path, error: impl Into<std::io::Error>) -> Self {
        let failure = IoFailure {
            verb: verb.to_owned(),
            path: path.to_owned(),
            error: error.into(),
        };
        failure.into()
    }

    /// The same without its place, for a reader who is told the place otherwise.
    pub fn without_place(&self) -> Self {
        let mut copy = self.clone();
        copy.0.place = None;
        copy
    }

    /// Gives the message a place, unless it has one: the innermost is the most exact.
    pub fn at(mut self, file: &Path, line: impl Into<Option<u32>>) -> Self {
        self.place.get_or_insert_with(|| Place::new(file, line));
        self
    }

    pub fn chain(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.0.chain.extend(lines);
        self
    }

    pub fn hint(mut self, hint: impl Into<Option<String>>) -> Self {
        self.0.hint = hint.into().or(self.0.hint.take());
        self
    }

    /// A hint that loads other modules first.
    pub fn load_first(mut self, modules: &str) -> Self {
        self.wants_another = true;
        self.hint(format!("module load {modules}"))
    }

    /// Suggests the nearest of `choices` to a mistyped `word`, or else lists them all.
    pub fn expected(self, word: &str, choices: &[&str]) -> Self {
        self.hint(match nearest(word, choices.iter().copied()) {
            Some(choice) => format!("did you mean `{choice}`?"),
            None => format!("expected one of: {}", choices.join(", ")),
        })
    }
}

impl Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

/// Everything but the hint.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const ENDS_SHOWN: usize = 15;
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)?;
        let left_out = ENDS_SHOWN..self.0.chain.len().saturating_sub(ENDS_SHOWN);
        for (index, line) in self.0.chain.iter().enumerate() {
            if !left_out.contains(&index) {
                write!(f, "\n  {line}")?;
            } else if index == left_out.start {
                write!(f, "\n  … {} more", left_out.len())?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}

/// The choice that `word` is most likely a slip for, if any is close.
pub fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let allowed = (word.chars().count() + 1) / 3;
    let close = choices
        .into_iter()
        .filter(|choice| choice.len().abs_diff(word.len()) <= allowed);
    let ranked = close.map(|choice| (strsim::osa_distance(&word, &choice.to_lowercase()), choice));
    ranked
        .filter(|&(distance, _)| distance <= allowed && distance < word.len())
        .min()
        .map(|(_, choice)| choice)
}
