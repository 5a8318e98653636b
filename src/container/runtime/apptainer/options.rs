//! Reads what the user has told the runtime directly, by its options and by its variables.

use std::ffi::OsString;

use super::mounts;
use super::variables::{self, BIND_SETTINGS};
use crate::container::runtime::Preferences;
use crate::container::{Bind, Runtime};
use crate::env::{Environment, Key};
use crate::machine::Gpu;

/// The one-letter forms of the switches that rmod looks for.
const SHORT_SWITCHES: [(&str, char); 4] = [
    ("contain", 'c'),
    ("containall", 'C'),
    ("update", 'u'),
    ("writable", 'w'),
];

/// The one-letter options that take a value. In `-Bwork`, all that follows the `B` is its value.
const SHORT_OPTIONS: [(&str, char); 5] = [
    ("bind", 'B'),
    ("home", 'H'),
    ("overlay", 'o'),
    ("scratch", 'S'),
    ("workdir", 'W'),
];

/// These ask for less of the host, or for an image that can get no new mount points.
const CONTAINING_SWITCHES: [&str; 4] = ["contain", "containall", "compat", "writable"];

/// The words that the user passes to the runtime, and the environment in which it reads them.
#[derive(Clone, Copy)]
pub struct UserOptions<'a> {
    env: &'a Environment,
    words: &'a [OsString],
}

impl<'a> UserOptions<'a> {
    pub fn new(runtime: &'a Runtime, words: &'a [OsString]) -> Self {
        let env = &runtime.env;
        UserOptions { env, words }
    }

    /// The part of the options that a launch plan must respect.
    pub fn preferences(self) -> Preferences {
        let mut declined_gpus = vec![Gpu::Nvidia, Gpu::Amd];
        declined_gpus.retain(|&gpu| self.declines(gpu));
        Preferences {
            is_contained: CONTAINING_SWITCHES.iter().any(|name| self.is_on(name)),
            declines_working_directory: self.declines_working_directory(),
            names_start_directory: self.names_start_directory(),
            declined_gpus,
            library_path: variables::get_inside(self.env, &Key::own("LD_LIBRARY_PATH")).cloned(),
            binds: self.binds(),
        }
    }

    /// Whether a switch is on. Its option, long or short, wins over its variable.
    pub fn is_on(self, name: &str) -> bool {
        let by_option = self.switch_option(name);
        by_option.or_else(|| self.switch_variable(name)) == Some(true)
    }

    /// What the last option for a switch sets it to, if there is one.
    pub fn switch_option(self, name: &str) -> Option<bool> {
        let mut last_first = self.words().rev();
        last_first.find_map(|word| switch_set_by(word, name))
    }

    /// The values that an option is given, as `--name=VALUE`, `--name VALUE` or by its letter.
    pub fn values(self, name: &str) -> Vec<&'a str> {
        let mut values = Vec::new();
        let mut words = self.words();
        while let Some(word) = words.next() {
            match long_option(word).or_else(|| short_option(word)) {
                Some((given, Some(value))) if given == name => values.push(value),
                Some((given, None)) if given == name => values.extend(words.next()),
                _ => {}
            }
        }
        values
    }

    fn words(self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.words.iter().filter_map(|word| word.to_str())
    }

    /// Whether an option is given at all, whatever its value.
    pub fn has(self, name: &str) -> bool {
        let mut options = self.words().filter_map(long_option);
        options.any(|(given, _)| given == name)
    }

    fn switch_variable(self, name: &str) -> Option<bool> {
        let setting = name.replace('-', "_").to_ascii_uppercase();
        variables::get(self.env, &setting).map(is_true)
    }

    fn declines(self, gpu: Gpu) -> bool {
        let name = gpu_switch(gpu);
        self.switch_variable(name) == Some(false)
            || self.switch_variable(&format!("{name}-off")) == Some(true)
            || self.is_on(&format!("no-{name}"))
            // In a writable image the driver's files would have nowhere to be bound.
            || self.is_on("writable")
    }

    fn declines_working_directory(self) -> bool {
        let mut lists = self.values("no-mount");
        lists.extend(variables::get(self.env, "NO_MOUNT"));
        let mut mounts = lists.iter().flat_map(|list| list.split(','));
        mounts.any(|mount| mount == "cwd")
    }

    fn names_start_directory(self) -> bool {
        let mut settings = ["PWD", "CWD", "TARGET_PWD"].iter();
        self.has("pwd")
            || self.has("cwd")
            || settings.any(|setting| variables::get(self.env, setting).is_some())
    }

    /// Everything that the user has the runtime mount. What is faulty is passed over here, and
    /// reported by the runtime.
    fn binds(self) -> Vec<Bind> {
        let mut lists = self.values_anywhere("bind", &BIND_SETTINGS);
        lists.extend(self.values_anywhere("home", &["HOME"]));

        let mut binds = Vec::new();
        for list in lists {
            binds.extend(Bind::parse_list(list.as_ref()).unwrap_or_default());
        }
        for text in self.values_anywhere("mount", &["MOUNT"]) {
            binds.extend(mounts::of_mount_option(text));
        }
        for list in self.values_anywhere("scratch", &["SCRATCH", "SCRATCHDIR"]) {
            binds.extend(list.split(',').filter_map(mounts::without_source));
        }
        // The last word of such a value is the mount point.
        for command in self.values_anywhere("fusemount", &["FUSESPEC"]) {
            binds.extend(command.rsplit(' ').next().and_then(mounts::without_source));
        }
        binds
    }

    /// The values of an option, and of the runtime's variables for it.
    fn values_anywhere(self, name: &str, settings: &[&str]) -> Vec<&'a str> {
        let mut values = Vec::new();
        for setting in settings {
            values.extend(variables::get(self.env, setting));
        }
        values.extend(self.values(name));
        values
    }
}

/// The name of the switch that binds a vendor's driver.
pub fn gpu_switch(gpu: Gpu) -> &'static str {
    match gpu {
        Gpu::Nvidia => "nv",
        Gpu::Amd => "rocm",
    }
}

/// Splits `--name` or `--name=VALUE` into the name and the value.
fn long_option(word: &str) -> Option<(&str, Option<&str>)> {
    let option = word.strip_prefix("--")?;
    match option.split_once('=') {
        Some((name, value)) => Some((name, Some(value))),
        None => Some((option, None)),
    }
}

/// Reads `-B`, `-BVALUE`, `-B=VALUE` or `-eB` as the option's long name and its value.
fn short_option(word: &str) -> Option<(&str, Option<&str>)> {
    let letters = word.strip_prefix('-')?;
    let mut options = letters
        .char_indices()
        .take_while(|(_, c)| c.is_ascii_alphabetic());
    let (index, name) = options.find_map(|(index, c)| Some((index, option_with_letter(c)?)))?;
    let rest = &letters[index + 1..];
    let value = rest.strip_prefix('=').unwrap_or(rest);
    Some((name, Some(value).filter(|value| !value.is_empty())))
}

fn option_with_letter(letter: char) -> Option<&'static str> {
    let (name, _) = SHORT_OPTIONS.into_iter().find(|(_, c)| *c == letter)?;
    Some(name)
}

/// What one word sets a switch to, if it sets it.
fn switch_set_by(word: &str, name: &str) -> Option<bool> {
    if let Some((given, value)) = long_option(word) {
        return (given == name).then(|| value.is_none_or(is_true));
    }
    let (_, letter) = SHORT_SWITCHES.into_iter().find(|(long, _)| *long == name)?;
    let (before, after) = word.strip_prefix('-')?.split_once(letter)?;
    let is_switch = |c: char| c.is_alphabetic() && option_with_letter(c).is_none();
    if !before.chars().all(is_switch) {
        return None;
    }
    Some(after.strip_prefix('=').is_none_or(is_true))
}

fn is_true(value: &str) -> bool {
    !matches!(value.to_ascii_lowercase().as_str(), "0" | "f" | "false")
}
