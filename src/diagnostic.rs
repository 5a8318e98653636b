//! Errors and warnings: what failed, where, through which chain, and what to type next.
//!
//! Each part of rmod lists the ways in which it can fail as an enum that implements [`Cause`], in
//! its own `error.rs`. That file is the one place that turns those causes into words. A
//! [`Diagnostic`] carries a cause up to the user, and gathers its place and chain on the way.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The outcome of anything that can fail with a message for the user.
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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: PathBuf,
    pub line: Option<u32>,
}

impl Place {
    /// A place in this file. `line` is a number or `None`.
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

/// What a [`Diagnostic`] says. It can be read, but changed only through the diagnostic's methods.
#[derive(Clone, Debug)]
pub struct Details {
    /// The typed causes, the innermost first.
    causes: Vec<Arc<dyn Cause>>,
    pub category: Category,
    pub message: String,
    pub place: Option<Place>,
    /// The lines under the message, such as the requirements that led to the failure.
    pub chain: Vec<String>,
    pub hint: Option<String>,
}

/// An error or a warning. It is boxed, so that a `Result` on the load path stays small.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

impl<C: Cause> From<C> for Diagnostic {
    fn from(cause: C) -> Self {
        Diagnostic::new(Arc::new(cause))
    }
}

impl Diagnostic {
    fn new(cause: Arc<dyn Cause>) -> Self {
        Diagnostic(Box::new(Details {
            category: cause.category(),
            message: cause.to_string(),
            place: None,
            chain: cause.details(),
            hint: cause.hint(),
            causes: vec![cause],
        }))
    }

    /// The failure of a system call on a file. `verb` is what rmod tried to do, such as `read`.
    pub fn io(verb: &str, path: &Path, error: impl Into<std::io::Error>) -> Self {
        Diagnostic::from(IoFailure {
            verb: verb.to_owned(),
            path: path.to_owned(),
            error: error.into(),
        })
    }

    /// The outermost cause of the given type, if this failure has one.
    pub fn cause<C: Cause>(&self) -> Option<&C> {
        let mut outermost_first = self.0.causes.iter().rev();
        outermost_first.find_map(|cause| (&**cause as &dyn Any).downcast_ref())
    }

    /// Describes the failure by a new cause. The place, the chain and the earlier causes stay.
    pub fn wrap(mut self, cause: impl Cause) -> Self {
        self.0.category = cause.category();
        self.0.message = cause.to_string();
        self.0.hint = None;
        self.also(cause)
    }

    /// Adds a cause, with its details. The message stays, but the cause's hint wins if it has one.
    pub fn also(mut self, cause: impl Cause) -> Self {
        self.0.hint = cause.hint().or(self.0.hint.take());
        self.0.chain.extend(cause.details());
        self.0.causes.push(Arc::new(cause));
        self
    }

    /// Puts a text in place of the message, its place and its chain. The causes and the hint stay.
    pub fn reworded(mut self, text: String) -> Self {
        self.0.message = text;
        self.0.place = None;
        self.0.chain.clear();
        self
    }

    /// Changes the kind of failure. A missing dependency, for one, makes its dependent refused.
    pub fn with_category(mut self, category: Category) -> Self {
        self.0.category = category;
        self
    }

    /// Gives the message a place, unless it has one. The innermost place is the most exact.
    pub fn at(mut self, file: &Path, line: impl Into<Option<u32>>) -> Self {
        self.0.place.get_or_insert_with(|| Place::new(file, line));
        self
    }

    /// The same without its place, for a reader who is told the place otherwise.
    pub fn without_place(&self) -> Self {
        let mut copy = self.clone();
        copy.0.place = None;
        copy
    }

    /// Adds lines at the end of the chain.
    pub fn chain(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.0.chain.extend(lines);
        self
    }

    /// Adds a line at the start of the chain, as the failure passes out of a dependency.
    pub fn reached_through(mut self, line: String) -> Self {
        self.0.chain.insert(0, line);
        self
    }
}

impl Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

/// Two diagnostics are the same if the user could not tell them apart.
impl PartialEq for Diagnostic {
    fn eq(&self, other: &Self) -> bool {
        self.message == other.message
            && self.place == other.place
            && self.chain == other.chain
            && self.hint == other.hint
    }
}

impl Eq for Diagnostic {}

impl Hash for Diagnostic {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.message, &self.place).hash(state);
    }
}

/// Everything but the hint. The middle of a very long chain is left out.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const ENDS_SHOWN: usize = 15;
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)?;
        let left_out = ENDS_SHOWN..self.chain.len().saturating_sub(ENDS_SHOWN);
        for (index, line) in self.chain.iter().enumerate() {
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
    // About one character in three may be wrong, but never all of them.
    let allowed = (word.chars().count() + 1) / 3;
    let mut close = Vec::new();
    for choice in choices {
        if choice.len().abs_diff(word.len()) > allowed {
            continue;
        }
        let distance = strsim::osa_distance(&word, &choice.to_lowercase());
        if distance <= allowed && distance < word.len() {
            close.push((distance, choice));
        }
    }
    let (_, choice) = close.into_iter().min()?;
    Some(choice)
}

/// The most items that [`abridged`] gives in full.
pub const LONGEST_IN_FULL: usize = 8;

/// Items with commas between them. Of a long list there are only the first few, and a count.
pub fn abridged(items: &[String]) -> String {
    const FIRST_FEW: usize = 4;
    if items.len() <= LONGEST_IN_FULL {
        return items.join(", ");
    }
    let others = items.len() - FIRST_FEW;
    format!("{}, and {others} more", items[..FIRST_FEW].join(", "))
}
