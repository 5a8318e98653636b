//! The files of the runtime, and which of them supplies each name.
//!
//! A part lists what it supplies in its opening comment, in lines that start with `-- Globals:`,
//! `-- Site globals:` or `-- Packages:`. It is run when one of those names is first used.
//! A modulefile does not see the site's globals, and so may use their names for its own ends.

macro_rules! parts {
    ($($name:literal),* $(,)?) => {
        &[$(Part {
            name: $name,
            source: include_str!(concat!($name, ".lua")),
            compiled: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".lua")),
        }),*]
    };
}

/// One file of the runtime.
pub struct Part {
    name: &'static str,
    pub source: &'static str,
    /// What `build.rs` has made of the source.
    pub compiled: &'static [u8],
}

static PARTS: &[Part] = parts![
    "lmod",
    "hooks",
    "frames",
    "cosmic",
    "strings",
    "streams",
    "programs",
    "modulefile",
    "paths",
    "helpers",
    "options",
    "posix",
    "lfs",
    "module_table",
    "control",
    "terminal",
    "pkg",
    "serialize",
    "messages",
    "lacking",
    // These are asked for by name.
    "prelude",
    "patterns",
    "observed",
    "private",
    "partial",
    "gaps",
    "posix_files",
    "posix_system",
    "posix_users",
];

/// The part of this name.
pub fn named(name: &str) -> &'static Part {
    let found = PARTS.iter().find(|part| part.name == name);
    found.expect("the runtime asks only for its own parts")
}

/// The names that some code lists under a heading, such as `Globals`.
pub fn names<'a>(source: &'a str, heading: &str) -> impl Iterator<Item = &'a str> {
    let comment = source.lines().map_while(|line| line.strip_prefix("-- "));
    let lists = comment.filter_map(move |line| line.strip_prefix(heading)?.strip_prefix(':'));
    lists.flat_map(str::split_ascii_whitespace)
}

/// The part that lists a name under a heading.
pub fn part_with(heading: &str, name: &str) -> Option<&'static str> {
    let lists_it = |source| names(source, heading).any(|listed| listed == name);
    Some(PARTS.iter().find(|part| lists_it(part.source))?.name)
}
