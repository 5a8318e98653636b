//! What a `.modulerc` file says about names, in any language.

use std::path::PathBuf;

use crate::name::Request;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    Default {
        folder: String,
        target: String,
    },
    Alias {
        name: String,
        target: Request,
        line: Option<u32>,
    },
    /// A module whose file lies elsewhere.
    Virtual {
        name: String,
        file: PathBuf,
    },
    Judge {
        subject: Subject,
        verdict: Verdict,
        audience: Box<Audience>,
    },
}

impl Rule {
    pub fn for_everyone(modules: Request, verdict: Verdict) -> Self {
        Rule::Judge {
            subject: Subject::Modules(modules),
            verdict,
            audience: Box::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Modules(Request),
    File(PathBuf),
    /// A Lua pattern, looked for in the full name.
    Pattern(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Hide(Hiding),
    Forbid(String),
    Deprecate(String),
    Warn(String),
    Tag(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hiding {
    /// Not listed, but it can be a name's default.
    Soft,
    /// It loads by its full name only.
    Plain,
    /// As if it did not exist.
    Hard,
}

/// For whom a rule holds, and when. Dates are `YYYY-MM-DD`, perhaps with `THH:MM`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Audience {
    pub users: Vec<String>,
    pub groups: Vec<String>,
    pub not_users: Vec<String>,
    pub not_groups: Vec<String>,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Audience {
    pub fn date(text: &str) -> Result<String, String> {
        let shape: String = text
            .chars()
            .map(|c| if c.is_ascii_digit() { '0' } else { c })
            .collect();
        match ["0000-00-00", "0000-00-00T00:00"].contains(&shape.as_str()) {
            true => Ok(text.to_owned()),
            false => Err(format!(
                "`{text}` is not a date: write YYYY-MM-DD or YYYY-MM-DDTHH:MM"
            )),
        }
    }
}
