//! Finds the line of a login file that sets a variable, for an administrator who has to change it.

use std::fs;
use std::path::PathBuf;

use bstr::ByteSlice;

use crate::diagnostic::Place;
use crate::env::Environment;

const SYSTEM_FILES: [&str; 4] = [
    "/etc/environment",
    "/etc/profile",
    "/etc/bashrc",
    "/etc/bash.bashrc",
];
const SYSTEM_DIRECTORY: &str = "/etc/profile.d";
const USER_FILES: [&str; 5] = [".profile", ".bash_profile", ".bashrc", ".zshenv", ".zshrc"];

/// The files that a Bourne shell reads at a login, with their texts, in about the order it does.
pub struct LoginFiles(Vec<(PathBuf, Vec<u8>)>);

impl LoginFiles {
    /// Reads those that exist.
    pub fn read(env: &Environment) -> Self {
        let entries = fs::read_dir(SYSTEM_DIRECTORY).into_iter().flatten();
        let mut in_directory: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        in_directory.retain(|path| path.extension().is_some_and(|ending| ending == "sh"));
        in_directory.sort();

        let mut paths = Vec::from(SYSTEM_FILES.map(PathBuf::from));
        paths.extend(in_directory);
        if let Some(home) = env.path("HOME") {
            paths.extend(USER_FILES.map(|name| home.join(name)));
        }
        let with_text = |path: PathBuf| fs::read(&path).ok().map(|text| (path, text));
        LoginFiles(paths.into_iter().filter_map(with_text).collect())
    }

    /// The last line that assigns a variable. The files are not run, so this is a likely place.
    pub fn place_of(&self, variable: &str) -> Option<Place> {
        let assignment = format!("{variable}=");
        let assigns = |line: &[u8]| {
            let mut code = line
                .fields_with(char::is_whitespace)
                .take_while(|word| !word.starts_with(b"#"));
            code.any(|word| word.starts_with(assignment.as_bytes()))
        };
        self.0.iter().rev().find_map(|(path, text)| {
            let (line, _) = (1..)
                .zip(text.lines())
                .filter(|(_, line)| assigns(line))
                .last()?;
            Some(Place::new(path, line))
        })
    }
}
