//! Lists one directory of a tree, and sorts it into modulefiles, subdirectories and markers.

use std::fs;
use std::io;
use std::path::Path;

use rustix::fs::{FileType, Stat, stat};

use super::extension::{Extension, without_extension};
use super::stray::{has_no_keys, is_stray_yaml};
use crate::config::{Layout, Marker};
use crate::modulefile::read_with;

/// The names of the files that hold a directory's rules.
pub(super) const RULE_FILES: [(&str, Marker); 4] = [
    (".modulerc.yaml", Marker::YamlRules),
    (".modulerc.lua", Marker::LuaRules),
    (".modulerc", Marker::TclRules),
    (".version", Marker::VersionFile),
];

/// What one directory holds. A symbolic link counts as whatever it leads to.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// The files that may be modulefiles, sorted. Of those that share a stem, only the winner.
    pub files: Vec<ListedFile>,
    /// The names of the subdirectories, sorted.
    pub subdirectories: Vec<String>,
    /// The kinds of rule file that are here, and whether there is a `default` link.
    pub markers: Vec<Marker>,
    /// The version to which a `default` link points.
    pub default_link: Option<String>,
    /// The other symbolic links. Their targets can change while the directory does not.
    pub links: Vec<Link>,
}

/// A file in a directory.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ListedFile {
    pub stem: String,
    pub extension: Extension,
}

/// A symbolic link in a directory.
#[derive(Clone, Debug)]
pub struct Link {
    pub name: String,
    /// What it led to when the directory was listed. `None` if it led nowhere.
    pub target: Option<Stat>,
}

impl Listing {
    /// Lists the directory at `path`, which lies `depth` levels under its tree's root.
    pub(super) fn read(path: &Path, depth: usize, layout: &Layout) -> io::Result<Self> {
        let mut listing = Listing::default();
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            let Ok(name) = entry.file_name().into_string() else {
                continue;
            };
            if let Some(marker) = marker_of(&name) {
                listing.markers.push(marker);
                continue;
            }
            if is_ignored(&name) {
                continue;
            }
            match entry.file_type() {
                Ok(kind) if kind.is_symlink() => listing.add_link(name, path, depth, layout),
                Ok(kind) if kind.is_dir() => listing.subdirectories.push(name),
                Ok(kind) if kind.is_file() => listing.add_file(name),
                _ => {}
            }
        }
        if layout.has_stray_yaml {
            listing.drop_stray_yaml(path);
        }
        listing.subdirectories.sort_unstable();
        listing.files.sort_unstable();
        listing.files.dedup_by(|one, other| one.stem == other.stem);
        Ok(listing)
    }

    /// Whether a link here leads nowhere.
    pub fn has_dangling_link(&self) -> bool {
        self.links.iter().any(|link| link.target.is_none())
    }

    /// Files that are all YAML and are all named as versions are not worth reading for this.
    fn drop_stray_yaml(&mut self, directory: &Path) {
        let is_mixed = self.files.iter().any(|file| !file.extension.is_yaml());
        self.files.retain(|file| {
            let is_version = file.stem.starts_with(|first: char| first.is_ascii_digit());
            if !file.extension.is_yaml() || (is_version && !is_mixed) {
                return true;
            }
            let path = directory.join([&file.stem, file.extension.as_str()].concat());
            let is_out_of_place = is_mixed && !is_version;
            let is_stray =
                |text: &[u8]| is_stray_yaml(text) || (is_out_of_place && has_no_keys(text));
            !read_with(&path, is_stray).unwrap_or(false)
        });
    }

    fn add_file(&mut self, mut name: String) {
        let (stem, extension) = Extension::split(&name);
        name.truncate(stem.len());
        self.files.push(ListedFile {
            stem: name,
            extension,
        });
    }

    fn add_link(&mut self, name: String, directory: &Path, depth: usize, layout: &Layout) {
        let path = directory.join(&name);
        let is_module = || layout.default_link_is_module && leads_to_tcl(&path);
        if without_extension(&name) == "default" && !is_module() {
            self.default_link = linked_version(&path);
            self.markers.push(Marker::Link);
            return;
        }
        let target = stat(&path).ok();
        if let Some(target) = &target {
            match FileType::from_raw_mode(target.st_mode) {
                FileType::RegularFile => self.add_file(name.clone()),
                FileType::Directory if !leads_back_up(target, directory, depth) => {
                    self.subdirectories.push(name.clone());
                }
                _ => {}
            }
        }
        self.links.push(Link { name, target });
    }
}

/// The kind of rules that a file of this name holds, if any.
pub(super) fn marker_of(name: &str) -> Option<Marker> {
    let (_, marker) = RULE_FILES.into_iter().find(|(file, _)| *file == name)?;
    Some(marker)
}

/// Whether neither a link nor its target has the ending of another language.
fn leads_to_tcl(link: &Path) -> bool {
    let has_no_ending = |path: &Path| Extension::of(path) == Extension::NONE;
    has_no_ending(link) && fs::read_link(link).is_ok_and(|target| has_no_ending(&target))
}

fn linked_version(link: &Path) -> Option<String> {
    let target = fs::read_link(link).ok()?;
    let name = target.file_name()?.to_string_lossy();
    Some(without_extension(&name).to_owned())
}

/// Whether a link's target is its own directory or one above it in the tree, which makes a loop.
fn leads_back_up(target: &Stat, directory: &Path, depth: usize) -> bool {
    let is_target = |above: Stat| above.st_dev == target.st_dev && above.st_ino == target.st_ino;
    let mut in_tree = directory.ancestors().take(depth + 1);
    in_tree.any(|above| stat(above).is_ok_and(is_target))
}

/// The path under a tree's root of `name` in `directory`. The root itself is the empty path.
pub fn join(directory: &str, name: &str) -> String {
    if directory.is_empty() {
        name.to_owned()
    } else {
        [directory, "/", name].concat()
    }
}

/// Whether a file or directory of this name is never a module. That covers what editors, version
/// control and file managers leave behind, and names that could not be asked for.
pub fn is_ignored(name: &str) -> bool {
    const NAMES: [&str; 8] = [
        ".git",
        ".gitignore",
        ".svn",
        ".hg",
        "CVS",
        "RCS",
        "SCCS",
        ".DS_Store",
    ];
    const PREFIXES: [&str; 7] = ["#", ".#", "._", "__", ".nfs", ".modulerc", ".version"];
    const SUFFIXES: [&str; 4] = ["~", "#", ".swp", ",v"];

    NAMES.contains(&name)
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
        || name.contains(|character: char| character == ':' || character.is_control())
        || name.trim() != name
}
