//! Rewrites a script's common idioms that YAML has a way to say, or that say nothing.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::author::draft::IF_FOLDER;
use crate::lang::purity::pattern;

/// `if FOLDER exists then add FOLDER`, as plain steps whose values bear a mark.
pub fn mark_folder_tests(text: &str, is_lua: bool) -> String {
    /// A test, with its folder and its body; and a line of such a body, with its step and its value.
    static IN_LUA: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"\bif\s*\(?\s*isDir\((.+?)\)\s*\)?\s*then\b((?s:.)*?)\bend\b",
            r#"^((?:prepend_path|append_path|setenv)\(\s*["']\w+["']\s*,)\s*(.+?)\s*\)$"#,
        ]
        .map(pattern)
    });
    static IN_TCL: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"(?m)^[ \t]*if\s*\{\s*\[\s*file\s+isdirectory\s+([^\s\]]+)\s*\]\s*\}\s*(?:then\s*)?\{((?:[^{}]|\{\w+\})*)\}[ \t]*\r?$",
            r"^((?:prepend-path|append-path|setenv)\s+\w+)\s+([^\s{]\S*)$",
        ]
        .map(pattern)
    });
    let [test, step] = if is_lua { &*IN_LUA } else { &*IN_TCL };
    let rewrite = |found: &Captures| {
        let marked = |line: &str| match step
            .captures(line)
            .filter(|step| step[2] == *found[1].trim())?
        {
            step if is_lua => Some(format!("{} \"{IF_FOLDER}\" .. {})\n", &step[1], &step[2])),
            step => Some(format!(
                "{} \"{IF_FOLDER}{}\"\n",
                &step[1],
                step[2].trim_matches('"')
            )),
        };
        let lines = found[2]
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty());
        lines
            .map(marked)
            .collect::<Option<String>>()
            .unwrap_or_else(|| found[0].to_owned())
    };
    test.replace_all(text, rewrite).into_owned()
}

/// Sites put `package require` at the top of every file, whether or not it uses the package.
pub fn without_packages(text: &str) -> String {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?m)^[ \t]*(?:package[ \t]+require|lappend[ \t]+auto_path)[ \t]+[\w./: \t-]+\r?$")
    });
    LINE.replace_all(text, "").into_owned()
}
