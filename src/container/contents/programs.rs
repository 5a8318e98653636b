//! The commands that an image has, and the help that it gives on them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::files::Contents;

const HELP: &str = "/.singularity.d/runscript.help";

/// The directories in which a Linux distribution keeps its commands.
const SYSTEM_DIRECTORIES: [&str; 4] = ["/bin", "/sbin", "/usr/bin", "/usr/sbin"];

/// How deep a search of the whole image goes. It reaches `/opt/conda/envs/NAME/bin`.
const DEEPEST_SEARCH: usize = 6;

impl Contents {
    /// The programs on the container's PATH, by name.
    pub fn commands(&self) -> BTreeMap<String, PathBuf> {
        let mut commands = BTreeMap::new();
        for directory in self.search_paths().programs {
            for path in self.list(&directory) {
                if let Some(name) = path.file_name().and_then(|name| name.to_str())
                    && !commands.contains_key(name)
                    && self.is_program(&path)
                {
                    commands.insert(name.to_owned(), path);
                }
            }
        }
        commands
    }

    /// Whether there is a program of this name anywhere, on PATH or not.
    pub fn has_program(&self, name: &str) -> bool {
        let mut level = vec![PathBuf::from("/")];
        for _ in 0..=DEEPEST_SEARCH {
            if level.iter().any(|path| self.is_program(&path.join(name))) {
                return true;
            }
            level = level.iter().flat_map(|path| self.list(path)).collect();
            // A link would only lead to what is searched in any case.
            level.retain(|path| self.resolve(path).as_ref() == Some(path));
        }
        false
    }

    /// The commands that the image was probably made for, which a module could offer.
    ///
    /// They are those outside the distribution's directories, if there are any. BusyBox is left
    /// out, and so is whatever would hide one of this node's own commands.
    pub fn proposed_commands(&self) -> Vec<String> {
        let system = SYSTEM_DIRECTORIES.map(Path::new);
        let mut commands = self.commands();
        commands.retain(|name, path| {
            let is_busybox = self
                .resolve(path)
                .is_some_and(|real| real.ends_with("busybox"));
            let is_on_node = system.iter().any(|directory| directory.join(name).exists());
            !is_busybox && !is_on_node && name.starts_with(char::is_alphanumeric)
        });
        let is_added = |path: &PathBuf| !system.iter().any(|known| path.starts_with(known));
        if commands.values().any(is_added) {
            commands.retain(|_, path| is_added(path));
        }
        commands.into_keys().collect()
    }

    /// The text of the definition file's `%help` section.
    pub fn help(&self) -> Option<String> {
        let bytes = self.read(Path::new(HELP))?;
        let text = textwrap::dedent(&String::from_utf8_lossy(&bytes));
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }
}
