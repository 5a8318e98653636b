//! An image's own scripts, and the search paths that they set, worked out without running them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::files::Contents;
use crate::container::Metadata;

const SCRIPTS: &str = "/.singularity.d/env";
const LABELS: &str = "/.singularity.d/labels.json";
const RUNSCRIPT: &str = "/.singularity.d/runscript";

/// The runtime writes these into every image. They say nothing about the image's software.
const RUNTIME_SCRIPTS: [&str; 4] = [
    "94-appsbase.sh",
    "95-apps.sh",
    "99-base.sh",
    "99-runtimevars.sh",
];

/// The PATH that the runtimes start from.
const DEFAULT_PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

/// Linux starts no program that has a longer variable.
const VALUE_LIMIT: usize = 128 << 10;
/// How many defaults may stand one inside another.
const DEPTH_LIMIT: usize = 32;

/// Where a container looks for programs and libraries.
pub struct SearchPaths {
    pub programs: Vec<PathBuf>,
    /// The directories of LD_LIBRARY_PATH.
    pub libraries: Vec<PathBuf>,
    /// The scripts do nothing but assign, so there can be no other directories.
    pub is_complete: bool,
}

impl Contents {
    /// The metadata of an image that keeps no copy beside its file system.
    pub fn metadata(&self) -> Metadata {
        let text = |path: &Path| {
            let bytes = self.read(path).unwrap_or_default();
            String::from_utf8_lossy(&bytes).into_owned()
        };
        let scripts = self.list(Path::new(SCRIPTS)).into_iter();
        let scripts = scripts.map(|path| (path.display().to_string(), text(&path)));
        Metadata {
            environment: scripts.collect(),
            labels: serde_json::from_str(&text(Path::new(LABELS))).unwrap_or_default(),
            runscript: text(Path::new(RUNSCRIPT)),
        }
    }

    /// Follows the plain assignments in the scripts that set the container's variables.
    pub fn search_paths(&self) -> SearchPaths {
        let mut variables = Variables::new();
        for script in self.list(Path::new(SCRIPTS)) {
            let is_sourced = script.extension().is_some_and(|ending| ending == "sh");
            if is_sourced && !RUNTIME_SCRIPTS.iter().any(|name| script.ends_with(name)) {
                let text = self.read(&script).unwrap_or_default();
                variables.follow(&String::from_utf8_lossy(&text));
            }
        }
        SearchPaths {
            programs: variables.directories("PATH"),
            libraries: variables.directories("LD_LIBRARY_PATH"),
            is_complete: variables.is_complete,
        }
    }
}

struct Variables {
    values: BTreeMap<String, String>,
    is_complete: bool,
}

impl Variables {
    fn new() -> Self {
        Variables {
            values: BTreeMap::from([("PATH".into(), DEFAULT_PATH.into())]),
            is_complete: true,
        }
    }

    fn follow(&mut self, script: &str) {
        for line in script.lines().map(str::trim) {
            if line.starts_with('#') {
                continue;
            }
            let line = line.replace(['"', '\''], "");
            let mut words = line.split([' ', '\t', ';']);
            if !matches!(words.clone().next(), Some("" | "export")) && !starts_with_name(&line) {
                self.is_complete = false;
            }
            if line.contains("PATH=") && (line.contains("$(") || line.contains('`')) {
                self.is_complete = false;
            }
            while let Some((name, value)) = words.find_map(|word| word.split_once('=')) {
                if let Some(value) = self.expand(value, 0) {
                    self.values.insert(name.to_owned(), value);
                } else {
                    self.is_complete = false;
                }
            }
        }
    }

    /// Expands `$NAME`, `${NAME}`, `${NAME:-default}` and `${NAME:+other}`, unless that goes past a
    /// limit. `depth` is the number of braces around the text.
    fn expand(&self, mut text: &str, depth: usize) -> Option<String> {
        if depth > DEPTH_LIMIT {
            return None;
        }
        let mut expanded = String::new();
        while let Some((before, rest)) = text.split_once('$') {
            let (reference, after) = match rest.strip_prefix('{') {
                Some(inner) => split_at_closing_brace(inner),
                None => rest.split_at(name_length(rest)),
            };
            let (name, operation) = reference.split_at(name_length(reference));
            let value = self.values.get(name).filter(|value| !value.is_empty());
            expanded += before;
            match (operation.trim_start_matches(':').split_at_checked(1), value) {
                (Some(("-", word)), None) | (Some(("+", word)), Some(_)) => {
                    expanded += &self.expand(word, depth + 1)?;
                }
                _ => expanded += value.map_or("", String::as_str),
            }
            if expanded.len() > VALUE_LIMIT {
                return None;
            }
            text = after;
        }
        Some(expanded + text)
    }

    fn directories(&self, name: &str) -> Vec<PathBuf> {
        let list = self.values.get(name).map_or("", String::as_str);
        let absolute = list.split(':').filter(|entry| entry.starts_with('/'));
        absolute.map(PathBuf::from).collect()
    }
}

/// Whether a line starts with `NAME=`.
fn starts_with_name(line: &str) -> bool {
    line[name_length(line)..].starts_with('=')
}

fn name_length(text: &str) -> usize {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    end.unwrap_or(text.len())
}

fn split_at_closing_brace(text: &str) -> (&str, &str) {
    let mut depth = 0;
    for (index, c) in text.char_indices() {
        match c {
            '{' => depth += 1,
            '}' if depth == 0 => return (&text[..index], &text[index + 1..]),
            '}' => depth -= 1,
            _ => {}
        }
    }
    (text, "")
}

#[cfg(test)]
mod tests {
    use super::Variables;

    fn after(script: &str) -> Variables {
        let mut variables = Variables::new();
        variables.follow(script);
        variables
    }

    #[test]
    fn a_value_may_have_any_number_of_references() {
        let variables = after(&format!("A=a\nB={}", "$A${C:-c}".repeat(50_000)));
        assert_eq!(variables.values["B"], "ac".repeat(50_000));
        assert!(variables.is_complete);
    }

    #[test]
    fn a_value_past_a_limit_leaves_the_paths_in_doubt() {
        assert!(!after(&"PATH=$PATH$PATH\n".repeat(100)).is_complete);
        assert!(!after(&format!("A={}", "${B:-".repeat(50_000))).is_complete);
    }
}
