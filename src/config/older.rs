//! The settings of an older tool, under that tool's own names, from wherever a site has made them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;

/// The words that mean no. To Lmod, every other word means yes.
const WORDS_FOR_NO: [&str; 4] = ["", "0", "no", "off"];

/// The value of one setting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OlderValue {
    Text(OsString),
    /// Only the site's code can give a list. A variable holds one as text.
    List(Vec<String>),
    /// The site's code has taken the value away.
    Unset,
}

/// What a setting is when nobody has made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fallback {
    Yes,
    No,
    Number(i64),
    Text(&'static str),
    Unset,
}

/// Where a setting was made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It was fixed when the tool was built, and this file records that.
    Build(PathBuf),
    /// It is the environment variable of the same name.
    Variable,
    /// An option has made it for one command.
    CommandLine,
    /// The site's code has assigned it.
    Code { file: PathBuf, line: Option<u32> },
}

/// One setting that a site or a user has made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OlderSetting {
    pub value: OlderValue,
    pub origin: Origin,
}

/// The settings that have been made. One that is left at the tool's default is not here.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OlderSettings(BTreeMap<String, OlderSetting>);

impl OlderSettings {
    /// Makes a setting, in place of any earlier one of that name.
    pub fn set(&mut self, name: &str, value: OlderValue, origin: Origin) {
        let setting = OlderSetting { value, origin };
        self.0.insert(name.to_owned(), setting);
    }

    /// Takes a setting back, so that the tool's default holds.
    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// Lays other settings over these.
    pub fn extend(&mut self, stronger: &OlderSettings) {
        self.0.extend(stronger.0.clone());
    }

    /// The settings that neither a variable nor the tool's build has made.
    pub fn overrides(&self) -> OlderSettings {
        let mut overrides = self.clone();
        let is_read_anyway =
            |origin: &Origin| matches!(origin, Origin::Build(_) | Origin::Variable);
        overrides.0.retain(|_, made| !is_read_anyway(&made.origin));
        overrides
    }

    /// Whether no setting is made.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A setting and its origin.
    pub fn get(&self, name: &str) -> Option<&OlderSetting> {
        self.0.get(name)
    }

    /// The name that counts, of several for one setting. It is the first that is made, but what was
    /// fixed when the tool was built gives way under any name.
    pub fn strongest<'a>(&self, names: &[&'a str]) -> Option<&'a str> {
        let made = names
            .iter()
            .filter_map(|&name| Some((name, self.get(name)?)));
        let (name, _) = made.min_by_key(|(_, made)| matches!(made.origin, Origin::Build(_)))?;
        Some(name)
    }

    /// Puts a fault in a setting down to the file that made the setting, if a file did.
    pub fn blame(&self, name: &str, fault: Diagnostic) -> Diagnostic {
        match self.get(name).map(|made| &made.origin) {
            Some(Origin::Code { file, line }) => fault.at(file, *line),
            Some(Origin::Build(file)) => fault.at(file, None),
            _ => fault,
        }
    }

    /// All the settings, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &OlderSetting)> {
        self.0.iter().map(|(name, made)| (name.as_str(), made))
    }

    /// A setting as text, if it is UTF-8 and not empty.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.path(name)?.to_str()
    }

    /// A setting as a path, if it is not empty.
    pub fn path(&self, name: &str) -> Option<&Path> {
        match &self.get(name)?.value {
            OlderValue::Text(text) if !text.is_empty() => Some(Path::new(text)),
            _ => None,
        }
    }

    /// The entries of a colon-separated setting that are not empty, or `None` if it is not made.
    pub fn paths(&self, name: &str) -> Option<Vec<PathBuf>> {
        let OlderValue::Text(text) = &self.get(name)?.value else {
            return None;
        };
        let paths = std::env::split_paths(text);
        Some(paths.filter(|path| !path.as_os_str().is_empty()).collect())
    }

    /// A setting that the site's code has given as a list.
    pub fn list(&self, name: &str) -> Option<&[String]> {
        match &self.get(name)?.value {
            OlderValue::List(items) => Some(items),
            _ => None,
        }
    }

    /// A setting that means yes or no, or `None` if it is not made.
    pub fn switch(&self, name: &str) -> Option<bool> {
        Some(self.get(name)?.value.means_yes())
    }

    /// Whether a setting is made, and means yes.
    pub fn is_on(&self, name: &str) -> bool {
        self.switch(name) == Some(true)
    }

    /// Whether a setting is made, and means no.
    pub fn is_off(&self, name: &str) -> bool {
        self.switch(name) == Some(false)
    }
}

impl OlderValue {
    /// The value as the answer to a question.
    pub fn means_yes(&self) -> bool {
        match self {
            OlderValue::Text(text) => {
                let is_spelt = |word: &&str| text.as_bytes().eq_ignore_ascii_case(word.as_bytes());
                !WORDS_FOR_NO.iter().any(is_spelt)
            }
            OlderValue::List(_) => true,
            OlderValue::Unset => false,
        }
    }
}

impl Fallback {
    /// The same as a value that someone could have given.
    pub fn value(self) -> OlderValue {
        match self {
            Fallback::Yes => OlderValue::Text("yes".into()),
            Fallback::No => OlderValue::Text("no".into()),
            Fallback::Number(number) => OlderValue::Text(number.to_string().into()),
            Fallback::Text(text) => OlderValue::Text(text.into()),
            Fallback::Unset => OlderValue::Unset,
        }
    }

    /// Whether a value asks for nothing else than this.
    pub fn equals(self, value: &OlderValue) -> bool {
        match self {
            Fallback::Yes => value.means_yes(),
            Fallback::No => !value.means_yes(),
            _ => self.value().to_string() == value.to_string(),
        }
    }
}

impl fmt::Display for OlderValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            OlderValue::Text(text) => text.display().fmt(f),
            OlderValue::List(items) => write!(f, "{{{}}}", items.join(", ")),
            OlderValue::Unset => Ok(()),
        }
    }
}

impl Origin {
    /// The variable or the file that made the setting called `name`.
    pub fn describe(&self, name: &str) -> String {
        match self {
            Origin::Variable => name.to_owned(),
            Origin::CommandLine => "the command line".to_owned(),
            Origin::Build(file) | Origin::Code { file, line: None } => file.display().to_string(),
            Origin::Code {
                file,
                line: Some(line),
            } => format!("{}:{line}", file.display()),
        }
    }
}
