//! A message for a person: what failed, where, through which chain, and what to type next.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// Why something failed, which decides whether `try-load` and an any-of go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub cause: Cause,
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

impl Diagnostic {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Diagnostic(Box::new(Details {
            cause,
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
        Self::new(Cause::Fault, message)
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(Cause::Refused, message)
    }

    pub fn io(verb: &str, path: &Path, error: impl Into<std::io::Error>) -> Self {
        Self::fault(format!(
            "cannot {verb} {}: {}",
            path.display(),
            error.into()
        ))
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
