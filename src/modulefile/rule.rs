//! What a `.modulerc` file says about names, in any language.

use std::path::PathBuf;

use jiff::civil::DateTime;

use crate::diagnostic::Cause;
use crate::name::Request;

/// One statement in a file of rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The version that a name loads when none is given.
    Default {
        /// The name's directory, as a path under a MODULEPATH entry.
        directory: String,
        /// The full name of the version, or a leading part of it.
        target: String,
    },
    /// Another name for a request.
    Alias {
        name: String,
        target: Request,
        kind: AliasKind,
        line: Option<u32>,
    },
    /// A module whose file lies outside the tree.
    Virtual { name: String, file: PathBuf },
    /// Some modules are hidden, forbidden, deprecated or tagged.
    Judge {
        subject: Subject,
        verdict: Verdict,
        audience: Box<Audience>,
    },
}

impl Rule {
    /// A verdict on some modules that holds for all users at all times.
    pub fn for_everyone(modules: Request, verdict: Verdict) -> Self {
        Rule::Judge {
            subject: Subject::Modules(modules),
            verdict,
            audience: Box::default(),
        }
    }
}

/// How an alias was defined. Both kinds load alike, but Lmod lists them in different places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AliasKind {
    /// It is any other name for a module, from `module_alias`.
    Name,
    /// It is another word for a version, from `module_version`.
    Version,
}

/// The modules that a verdict is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// Those that answer a request.
    Modules(Request),
    /// The one that has this file.
    File(PathBuf),
    /// Those in whose name, full name or path this Lua pattern is found.
    Pattern(String),
}

/// What a rule says about its modules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// They are left out of listings.
    Hide(Hiding),
    /// They are left out of the list of loaded modules.
    HideLoaded,
    /// They cannot be loaded, for this reason. The reason may be empty.
    Forbid(String),
    /// They load, with a warning that they are deprecated for this reason.
    Deprecate(String),
    /// They load, with this warning.
    Warn(String),
    /// They have this tag, such as `sticky`.
    Tag(String),
}

/// How well a module is hidden, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hiding {
    /// It is not listed, but it can be a name's default.
    Soft,
    /// It loads only by its full name.
    Plain,
    /// It is treated as if it did not exist.
    Hard,
}

/// For whom a verdict holds, and when. The default is for everyone, always.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Audience {
    pub users: Vec<String>,
    pub groups: Vec<String>,
    pub not_users: Vec<String>,
    pub not_groups: Vec<String>,
    /// The verdict holds until this local time.
    pub before: Option<DateTime>,
    /// The verdict holds from this local time on.
    pub after: Option<DateTime>,
    /// What users are told in the last days before that time.
    pub notice: Option<String>,
}

/// The date in a rule cannot be used.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidDate {
    #[error("`{0}` is not a date: write YYYY-MM-DD or YYYY-MM-DDTHH:MM")]
    Malformed(String),
    #[error("`{0}` is not a date: there is no such day or time")]
    Impossible(String),
}

impl Cause for InvalidDate {}

impl Audience {
    /// Reads `YYYY-MM-DD`, which means the start of that day, or `YYYY-MM-DDTHH:MM`.
    /// `T24:00` is the end of the day.
    pub fn parse_date(text: &str) -> Result<DateTime, InvalidDate> {
        // jiff reads more forms than the older tools do, such as a time zone that it then ignores.
        let shape = text.replace(|character: char| character.is_ascii_digit(), "0");
        if shape != "0000-00-00" && shape != "0000-00-00T00:00" {
            return Err(InvalidDate::Malformed(text.to_owned()));
        }
        let moment = match text.strip_suffix("T24:00") {
            Some(day) => day.parse().map(|start: DateTime| start.end_of_day()),
            None => text.parse(),
        };
        moment.map_err(|_| InvalidDate::Impossible(text.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_dates_that_exist_are_accepted() {
        for text in ["2028-02-29", "0000-01-01T00:00", "9999-12-31T24:00"] {
            assert!(Audience::parse_date(text).is_ok(), "{text}");
        }
        for text in [
            "2026-31-01",
            "2027-02-29",
            "2026-04-00",
            "2026-04-31T24:00",
            "2026-04-01T24:01",
            "2026-04-01T09:60",
        ] {
            let impossible = InvalidDate::Impossible(text.to_owned());
            assert_eq!(Audience::parse_date(text), Err(impossible));
        }
        for text in ["", "20260401", "2026-4-1", "2026-04-01T09:00Z"] {
            let malformed = InvalidDate::Malformed(text.to_owned());
            assert_eq!(Audience::parse_date(text), Err(malformed));
        }
    }
}
