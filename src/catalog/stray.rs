//! Tells a YAML modulefile from a YAML file of some other program, such as a conda environment.
//!
//! Only the keys at the top are looked at, and without a parser, because a modulefile with a
//! fault in it must still get its error.

use bstr::ByteSlice;

use crate::lang::yaml_keys;

/// Words that are no keys of a modulefile, but that only the author of one would write.
#[rustfmt::skip]
const MODULE_WORDS: [&str; 16] = [
    "set", "unset", "prepend", "append", "setenv", "unsetenv", "prepend-path", "prepend_path",
    "append-path", "append_path", "whatis", "prereq", "depends_on", "depends-on", "load", "conflict",
];

/// Whether the keys that mean nothing in a modulefile are over twice as many as those that do.
pub(super) fn is_stray_yaml(text: &[u8]) -> bool {
    let keys = top_keys(text);
    let ours = keys.iter().filter(|key| is_meant_for_a_module(key)).count();
    keys.len() - ours > 2 * ours
}

/// Whether there is no key at the top, as in a file that is empty or has only comments.
pub(super) fn has_no_keys(text: &[u8]) -> bool {
    top_keys(text).is_empty()
}

fn is_meant_for_a_module(key: &str) -> bool {
    let is_slip_for = |known: &str| {
        let distance = strsim::osa_distance(known, &key.to_ascii_lowercase());
        distance <= known.len() / 7 + 1
    };
    yaml_keys().chain(MODULE_WORDS).any(|known| known == key) || yaml_keys().any(is_slip_for)
}

/// The keys that are indented no further than the first. A list at the top counts as the key `-`.
fn top_keys(text: &[u8]) -> Vec<&str> {
    let is_content = |line: &&str| {
        let start = line.trim_start();
        !start.is_empty() && !start.starts_with(['#', '%']) && !start.starts_with("---")
    };
    let lines = text.lines().filter_map(|line| line.to_str().ok());
    let mut lines = lines.filter(is_content).peekable();
    let Some(first) = lines.peek().copied() else {
        return Vec::new();
    };
    let is_item = |line: &str| line.trim_start().starts_with("- ");
    if is_item(first) {
        return vec!["-"];
    }
    let indent = |line: &str| line.len() - line.trim_start().len();
    let top = lines.filter(|line| indent(line) <= indent(first) && !is_item(line));
    let keys = top.filter_map(|line| Some(line.split_once(':')?.0));
    keys.map(|key| key.trim_matches([' ', '\t', '"', '\'', '{']))
        .collect()
}
