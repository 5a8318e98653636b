//! The patterns of a `modulespath` file, which are those of Tcl's `glob`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::compat::lmod::home::expand_pattern;

/// The directories that a pattern matches. A leading `~/` stands for `home`.
pub(super) fn directories(pattern: &[u8], home: Option<&Path>) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for plain in spell_out(pattern) {
        let path = Path::new(OsStr::from_bytes(&plain));
        paths.extend(match (path.strip_prefix("~"), home) {
            (Ok(below), Some(home)) => expand_pattern(&home.join(below)),
            _ => expand_pattern(path),
        });
    }
    paths.retain(|path| path.is_dir());
    paths
}

/// One pattern for each choice that `{a,b}` and `[a-c]` offer.
fn spell_out(pattern: &[u8]) -> Vec<Vec<u8>> {
    let (before, choices, after) = if let Some([before, list, after]) = group(pattern, "{", "}") {
        let words = list.split_str(",").map(<[u8]>::to_vec);
        (before, words.collect(), after)
    } else if let Some([before, set, after]) = group(pattern, "[", "]") {
        (before, characters(set), after)
    } else {
        return vec![pattern.to_vec()];
    };
    let with_choice = |choice: &Vec<u8>| spell_out(&[before, choice, after].concat());
    choices.iter().flat_map(with_choice).collect()
}

/// The text before, in and after the first group that closes.
fn group<'a>(pattern: &'a [u8], opening: &str, closing: &str) -> Option<[&'a [u8]; 3]> {
    let (start, after) = pattern.split_once_str(closing)?;
    let (before, inside) = start.rsplit_once_str(opening)?;
    Some([before, inside, after])
}

/// Each character of a set such as `a-cx`.
fn characters(set: &[u8]) -> Vec<Vec<u8>> {
    match set {
        [first, b'-', last, rest @ ..] => {
            let range = (*first..=*last).map(|byte| vec![byte]);
            range.chain(characters(rest)).collect()
        }
        [first, rest @ ..] => [vec![vec![*first]], characters(rest)].concat(),
        [] => Vec::new(),
    }
}
