//! One folder of a module tree, sorted into modulefiles, subfolders and files of rules.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::config::Marker;
use crate::lang::EXTENSIONS;

pub const RULE_FILES: [(&str, Marker); 4] = [
    (".modulerc.yaml", Marker::YamlRules),
    (".modulerc.lua", Marker::LuaRules),
    (".modulerc", Marker::TclRules),
    (".version", Marker::VersionFile),
];

#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// Each stem once, with the index of its winning extension. Sorted.
    pub files: Vec<(String, usize)>,
    pub folders: Vec<String>,
    pub markers: Vec<Marker>,
    /// The version to which a `default` link points.
    pub default_link: Option<String>,
    /// A link here leads nowhere, for now.
    pub has_dangling_link: bool,
}

impl Contents {
    /// `depth` is the number of folders above this one that belong to the tree.
    pub fn read(path: &Path, depth: usize) -> io::Result<Self> {
        let mut contents = Contents::default();
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            let (Ok(name), Ok(mut kind)) = (entry.file_name().into_string(), entry.file_type())
            else {
                continue;
            };
            if let Some((_, marker)) = RULE_FILES.iter().find(|(file, _)| *file == name) {
                contents.markers.push(*marker);
                continue;
            }
            if is_ignored(&name) {
                continue;
            }
            if kind.is_symlink() {
                if without_extension(&name) == "default" {
                    let target = fs::read_link(entry.path()).unwrap_or_default();
                    contents.default_link = target
                        .file_name()
                        .map(|to| without_extension(&to.to_string_lossy()).into());
                    contents.markers.push(Marker::Link);
                    continue;
                }
                let Ok(target) = entry.path().metadata() else {
                    contents.has_dangling_link = true;
                    continue;
                };
                let is_target = |above: fs::Metadata| {
                    (above.dev(), above.ino()) == (target.dev(), target.ino())
                };
                if target.is_dir()
                    && path
                        .ancestors()
                        .take(depth + 1)
                        .any(|above| above.metadata().is_ok_and(is_target))
                {
                    continue;
                }
                kind = target.file_type();
            }
            if kind.is_dir() {
                contents.folders.push(name);
            } else if let Some((stem, extension)) =
                split_extension(&name).filter(|_| kind.is_file())
            {
                contents.files.push((stem.to_owned(), extension));
            }
        }
        contents.folders.sort_unstable();
        contents.files.sort_unstable();
        contents
            .files
            .dedup_by(|later, earlier| later.0 == earlier.0);
        Ok(contents)
    }
}

fn split_extension(name: &str) -> Option<(&str, usize)> {
    let stem = |(index, extension)| {
        Some((
            name.strip_suffix(extension)
                .filter(|stem| !stem.is_empty())?,
            index,
        ))
    };
    EXTENSIONS.into_iter().enumerate().find_map(stem)
}

pub fn without_extension(name: &str) -> &str {
    split_extension(name).map_or(name, |(stem, _)| stem)
}

/// What editors, version control and file managers leave behind, and names that could not be asked for.
pub fn is_ignored(name: &str) -> bool {
    const WHOLE: [&str; 8] = [
        ".git",
        ".gitignore",
        ".svn",
        ".hg",
        "CVS",
        "RCS",
        "SCCS",
        ".DS_Store",
    ];
    WHOLE.contains(&name)
        || ["#", ".#", "._", "__", ".nfs", ".modulerc", ".version"]
            .iter()
            .any(|start| name.starts_with(start))
        || ["~", "#", ".swp", ",v"]
            .iter()
            .any(|end| name.ends_with(end))
        || name.contains(|c: char| c == ':' || c.is_control())
        || name.trim() != name
}
