//! admin.list, in which a site gives notice to the users of some modules.
//!
//! An entry is `PATTERN | PATTERN: text`. The text may go on for more lines, up to a blank one.

use std::io::ErrorKind;
use std::path::PathBuf;

use crate::compat::lmod::settings::files;
use crate::config::OlderSettings;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::Languages;
use crate::modulefile::{ModuleFile, read_source};

/// The entries of the file, in its order.
pub struct AdminList {
    pub path: PathBuf,
    pub entries: Vec<Entry>,
    /// The lines that stand outside any entry, and so say nothing.
    pub stray_lines: Vec<u32>,
}

/// One notice, and the modules that it is for.
pub struct Entry {
    pub line: u32,
    /// Lua patterns for full names, or for files if they start with a slash.
    pub patterns: Vec<String>,
    notice: String,
}

impl AdminList {
    /// Reads the site's file, if there is one that this user may read.
    pub fn read(older: &OlderSettings) -> Result<Option<Self>> {
        let Some(path) = files::admin_list(older) else {
            return Ok(None);
        };
        use ErrorKind::{NotADirectory, NotFound, PermissionDenied};
        match read_source(&path) {
            Ok(bytes) => Ok(Some(Self::parse(path, &String::from_utf8_lossy(&bytes)))),
            Err(error) if matches!(error.kind(), NotFound | NotADirectory | PermissionDenied) => {
                Ok(None)
            }
            Err(error) => Err(Diagnostic::io("read", &path, error)),
        }
    }

    fn parse(path: PathBuf, text: &str) -> Self {
        let mut entries: Vec<Entry> = Vec::new();
        let mut stray_lines = Vec::new();
        let mut is_in_entry = false;
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            if line.starts_with('#') {
                continue;
            }
            if line.is_empty() {
                is_in_entry = false;
            } else if let Some(entry) = entries.last_mut().filter(|_| is_in_entry) {
                entry.notice.extend(["\n", line]);
            } else if let Some((patterns, notice)) = line.split_once(':') {
                is_in_entry = true;
                entries.push(Entry {
                    line: number,
                    patterns: patterns.split('|').map(|one| one.trim().into()).collect(),
                    notice: notice.to_owned(),
                });
            } else {
                stray_lines.push(number);
            }
        }
        AdminList {
            path,
            entries,
            stray_lines,
        }
    }

    /// The notice of the first entry that matches a module.
    pub fn notice_for(&self, module: &ModuleFile, languages: &Languages) -> Option<&str> {
        let file = module.path.to_string_lossy();
        let matches = |pattern: &String| {
            let subject = if pattern.starts_with('/') {
                &file
            } else {
                module.id.full()
            };
            subject == pattern || languages.pattern_matches(pattern, subject)
        };
        let mut entries = self.entries.iter();
        let entry = entries.find(|entry| entry.patterns.iter().any(matches))?;
        Some(entry.notice.trim())
    }
}
