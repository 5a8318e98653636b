//! Reads the mounts that a user asks of the runtime in other words than those of `--bind`.

use std::path::{Path, PathBuf};

use crate::container::Bind;

/// Reads a value of `--mount`, which has a line of CSV for each mount.
pub fn of_mount_option(text: &str) -> Vec<Bind> {
    let lines = split_outside_quotes(text, '\n');
    lines.filter_map(mount_in_line).collect()
}

/// A mount that shows no directory of the host, such as the runtime's own scratch space.
pub fn without_source(destination: &str) -> Option<Bind> {
    Path::new(destination).is_absolute().then(|| Bind {
        source: PathBuf::new(),
        destination: destination.into(),
        options: None,
    })
}

fn mount_in_line(line: &str) -> Option<Bind> {
    let mut source = None;
    let mut destination = None;
    for field in split_outside_quotes(line.trim_end_matches('\r'), ',') {
        match unquoted(field).split_once('=') {
            Some(("source" | "src", path)) => source = std::path::absolute(path).ok(),
            Some(("destination" | "dst" | "target", path)) => destination = without_source(path),
            _ => {}
        }
    }
    Some(Bind {
        source: source?,
        ..destination?
    })
}

fn split_outside_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    text.split(move |character| {
        is_quoted ^= character == '"';
        character == separator && !is_quoted
    })
}

fn unquoted(field: &str) -> String {
    let inside = field
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    inside.unwrap_or(field).replace("\"\"", "\"")
}
