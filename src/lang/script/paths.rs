//! Paths as Lmod tidies them. It does so to whole variables; rmod only to what a module adds.

use bstr::ByteSlice;

use crate::env::{Value, split};

/// An empty entry in one of these would mean the working directory.
const NEVER_EMPTY: [&str; 4] = ["PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "MODULEPATH"];

/// Takes out `.` parts and extra slashes, and expands a leading `~`. A `//` at the end stays, for TeX.
pub fn tidy(path: &[u8], home: Option<&Value>) -> Vec<u8> {
    let path = path.trim_ascii();
    let is_plain =
        !path.windows(2).any(|pair| matches!(pair, b"//" | b"/.")) && !path.ends_with(b"/");
    if is_plain && !path.starts_with(b"~") && !path.starts_with(b".") || path.contains_str("://") {
        return path.to_vec();
    }
    let mut parts: Vec<&[u8]> = path
        .split_str("/")
        .filter(|part| !matches!(*part, b"" | b"."))
        .collect();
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

/// `None` if no entry is left.
pub fn tidy_list(
    variable: &str,
    value: &[u8],
    separator: &[u8],
    home: Option<&Value>,
) -> Option<Value> {
    if !value.is_empty() && !value.contains_str(separator) {
        return Some(tidy(value, home))
            .filter(|entry| !entry.is_empty())
            .map(Value::from);
    }
    let mut entries: Vec<_> = split(value, separator)
        .map(|entry| tidy(entry, home))
        .collect();
    let (count, mut index) = (entries.len(), 0);
    entries.retain(|entry| {
        index += 1;
        !entry.is_empty() || (index == 1 || index == count) && !NEVER_EMPTY.contains(&variable)
    });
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
