//! The ways in which finding a module can fail, and their words.

use std::fmt;
use std::io;
use std::path::PathBuf;

use jiff::civil::Date;

use crate::diagnostic::{Category, Cause};

/// A failure or a warning that comes from the rules or the trees.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("aliases form a cycle: {}", names.join(" -> "))]
    AliasCycle { names: Vec<String> },

    #[error("the default, {target}, does not exist")]
    MissingDefault { target: String },

    #[error("the file is passed over, because it does not start with `#%Module`")]
    RulesLackMagicLine,

    #[error("{module} is forbidden{}", after_colon(reason))]
    Forbidden { module: String, reason: String },

    #[error("{module} will be forbidden {}{}", from_day(*day), after_colon(notice))]
    NearlyForbidden {
        module: String,
        day: Option<Date>,
        notice: String,
    },

    #[error("{module} is deprecated{}", after_colon(reason))]
    Deprecated { module: String, reason: String },

    #[error("{module}: {text}")]
    SiteWarning { module: String, text: String },

    #[error("cannot write the example site: {0}")]
    ExampleSite(io::Error),
}

impl Cause for Error {
    fn category(&self) -> Category {
        match self {
            Error::Forbidden { .. } => Category::Declined,
            Error::NearlyForbidden { .. }
            | Error::Deprecated { .. }
            | Error::SiteWarning { .. } => Category::Refused,
            _ => Category::Fault,
        }
    }

    fn hint(&self) -> Option<String> {
        match self {
            Error::ExampleSite(_) => Some("set MODULEPATH".to_owned()),
            _ => None,
        }
    }
}

fn from_day(day: Option<Date>) -> String {
    day.map_or("soon".to_owned(), |day| format!("from {day}"))
}

fn after_colon(reason: &str) -> String {
    if reason.is_empty() {
        String::new()
    } else {
        format!(": {}", reason.trim())
    }
}

/// No module on MODULEPATH answers a request.
#[derive(Debug)]
pub struct NotFound {
    /// The request, as it was typed.
    pub request: String,
    /// What the request stands for, if it is an alias.
    pub alias_of: Option<String>,
    /// What the user may have meant, or can do next.
    pub advice: Advice,
}

impl NotFound {
    /// The module or the name that the request was probably a slip for.
    pub fn nearest(&self) -> Option<&str> {
        match &self.advice {
            Advice::DidYouMean { module } => Some(module),
            Advice::DidYouMeanOneOf { others, .. } => others.first().map(String::as_str),
            _ => None,
        }
    }
}

impl fmt::Display for NotFound {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let request = &self.request;
        match &self.alias_of {
            None => write!(f, "no module {request} on MODULEPATH"),
            Some(target) => write!(
                f,
                "{request} is an alias of {target}, which is not on MODULEPATH"
            ),
        }
    }
}

impl Cause for NotFound {
    fn category(&self) -> Category {
        Category::Missing
    }

    fn hint(&self) -> Option<String> {
        Some(self.advice.to_string())
    }
}

/// The hint that goes with a [`NotFound`].
#[derive(Debug, thiserror::Error)]
pub enum Advice {
    #[error("check the path; the file must be a modulefile that you can read")]
    CheckThePath,

    #[error("MODULEPATH is empty: add a tree with `module use DIRECTORY`")]
    EmptyModulepath,

    #[error(
        "{} is no modulefile: one in Tcl starts with `#%Module`, \
         and other names end in .yaml or .lua",
        file.display()
    )]
    NoModulefile { file: PathBuf },

    #[error("its default, {target}, does not exist; `module avail {name}` lists the versions")]
    StaleDefault { name: String, target: String },

    #[error("no version is marked as the default; `module avail {name}` lists the versions")]
    NoDefault { name: String },

    #[error("no version of {name} is loaded")]
    NoLoadedVersion { name: String },

    #[error("for the file, write ./{file}")]
    RelativeFile { file: String },

    #[error("it is in a tree that is not in use: module use ~/modulefiles")]
    UnusedPersonalTree,

    #[error("write NAME/{version}, as one word")]
    VersionAlone { version: String },

    #[error("did you mean {module}?")]
    DidYouMean { module: String },

    #[error("did you mean {} or {last}?", others.join(", "))]
    DidYouMeanOneOf { others: Vec<String>, last: String },

    #[error("there is {}", versions.join(", "))]
    AllVersions { versions: Vec<String> },

    #[error("there is {}, and more in `module avail {name}`", closest.join(", "))]
    SomeVersions { closest: Vec<String>, name: String },

    #[error("`module spider {name}` also looks behind other modules")]
    TrySpider { name: String },
}
