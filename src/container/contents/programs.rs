//! The commands that an image has, and the help that it gives on them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::files::Contents;

const HELP: &str = "/.singularity.d/runscript.help";

/// The directories in which a Linux distribution keeps its commands.
const SYSTEM_DIRECTORIES: [&str; 4] = ["/bin", "/sbin", "/usr/bin", "/usr/sbin"];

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
