//! Paths as Lmod tidies them. It does so to whole variables; rmod only to what a module adds.

use bstr::ByteSlice;

use crate::env::{Value, split};

/// An empty entry in one of these would mean the working directory.
const NEVER_EMPTY: [&str; 4] = ["PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "MODULEPATH"];

/// Takes out `.` parts and extra slashes, and expands a leading `~`. A `//` at the end stays, for TeX.
pub fn tidy(path: &[u8], home: Option<&Value>) -> Vec<u8> {
    let path = path.trim_ascii();
    if is_tidy(path) || path.contains_str("://") {
        return path.to_vec();
    }
    let parts = path.split_str("/");
    let mut parts: Vec<&[u8]> = parts.filter(|part| !matches!(*part, b"" | b".")).collect();
    match (path.first(), home) {
        (Some(b'/'), _) if parts.is_empty() => return b"/".to_vec(),
        (Some(b'/'), _) => parts.insert(0, b""),
        (Some(b'~'), Some(home)) if parts[0] == b"~" => parts[0] = home,
        (Some(b'.'), _) if parts.is_empty() => parts.push(b"."),
        _ => {}
    }
    if path.ends_with(b"//") && !path.ends_with(b"///") {
        parts.push(b"/");
    }
    parts.join(&b'/')
}

/// The first half of `pathJoin`: the parts that are not blank, with slashes between them.
pub fn joined<'a>(parts: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    let parts = parts.map(<[u8]>::trim_ascii);
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    parts.join(&b'/')
}

/// The second half of `pathJoin`. Unlike [`tidy`], it leaves no `//` at the end.
pub fn tidy_joined(joined: &[u8], home: Option<&Value>) -> Vec<u8> {
    let mut path = tidy(joined, home);
    if path.ends_with(b"//") {
        path.truncate(path.len() - 2);
    }
    path
}

/// A quick test that nearly every path passes.
fn is_tidy(path: &[u8]) -> bool {
    let has_odd_end = matches!(path, [b'~' | b'.', ..] | [.., b'/']);
    // This has no branch and no early exit, so the compiler checks many bytes at once.
    let pairs = path.iter().zip(path.iter().skip(1));
    let has_odd_part = pairs.fold(false, |so_far, (&one, &next)| {
        so_far | ((one == b'/') & ((next == b'/') | (next == b'.')))
    });
    !has_odd_end && !has_odd_part
}

/// Tidies each entry of a list, and gives `None` if none is left. An empty entry stays, unless
/// it would mean the working directory.
pub fn tidy_list(
    variable: &str,
    value: &[u8],
    separator: &[u8],
    home: Option<&Value>,
) -> Option<Value> {
    if !value.is_empty() && !value.contains_str(separator) {
        let entry = tidy(value, home);
        return (!entry.is_empty()).then(|| entry.into());
    }
    let mut entries: Vec<_> = split(value, separator)
        .map(|entry| tidy(entry, home))
        .collect();
    if NEVER_EMPTY.contains(&variable) {
        entries.retain(|entry| !entry.is_empty());
    }
    if entries.iter().any(|entry| !entry.is_empty()) {
        entries.dedup_by(|one, other| one.is_empty() && other.is_empty());
    }
    (!entries.is_empty()).then(|| entries.join(separator).into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn paths_are_tidied() {
        let cases = [
            ("/a//b/./c/", "/a/b/c"),
            ("./a", "a"),
            (".", "."),
            ("/", "/"),
            ("~/x", "/home/x"),
            ("/tex//", "/tex//"),
            (" /a/../b ", "/a/../b"),
            ("", ""),
        ];
        for (path, expected) in cases {
            assert_eq!(
                super::tidy(path.as_bytes(), Some(&"/home".into())),
                expected.as_bytes(),
                "{path}"
            );
        }
    }
}
