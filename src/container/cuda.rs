//! Which NVIDIA driver an image's CUDA needs.

use std::path::{Path, PathBuf};

use super::Metadata;
use super::contents::Contents;

/// Each CUDA version with the oldest Linux driver that runs it, the newest first. From CUDA 11 on,
/// one driver runs every minor version.
const LEAST_DRIVERS: [(&str, &str); 10] = [
    ("13", "580"),
    ("12", "525"),
    ("11", "450.80.02"),
    ("10.2", "440.33"),
    ("10.1", "418.39"),
    ("10", "410.48"),
    ("9.2", "396.26"),
    ("9.1", "390.46"),
    ("9", "384.81"),
    ("8", "367.48"),
];

/// The same with CUDA's forward-compatibility libraries, which serve only data-centre GPUs.
const LEAST_DRIVERS_WITH_COMPATIBILITY: [(&str, &str); 5] = [
    ("13", "535"),
    ("12.3", "470"),
    ("12", "450"),
    ("11", "418"),
    ("10", "384"),
];

/// Where NVIDIA's images keep those libraries.
const COMPATIBILITY_DIRECTORIES: [&str; 3] = [
    "/usr/local/cuda/compat",
    "/usr/local/cuda/compat/lib",
    "/usr/local/cuda/compat/lib.real",
];

/// What an image's forward-compatibility libraries do for a driver that is too old.
pub enum Compatibility {
    /// The image has none, or the driver is too old even for them.
    Unavailable,
    /// They are on the container's library path.
    InUse,
    /// They are in this directory, which is not on that path.
    Unused(PathBuf),
}

impl Compatibility {
    /// `library_path` is the container's LD_LIBRARY_PATH.
    pub fn of(image: &Contents, library_path: &[PathBuf], cuda: &str, driver: &str) -> Self {
        let mut rows = LEAST_DRIVERS_WITH_COMPATIBILITY.into_iter();
        let row = rows.find(|(since, _)| !is_older(cuda, since));
        if row.is_none_or(|(_, least)| is_older(driver, least)) {
            return Compatibility::Unavailable;
        }
        // The toolkit's `stubs` directory has a library of this name too, which can run nothing.
        let has_driver = |directory: &Path| {
            let library = directory.join("libcuda.so.1");
            !directory.ends_with("stubs") && image.resolve(&library).is_some()
        };
        if library_path.iter().any(|directory| has_driver(directory)) {
            return Compatibility::InUse;
        }
        let mut usual = COMPATIBILITY_DIRECTORIES.map(PathBuf::from).into_iter();
        let found = usual.find(|directory| has_driver(directory));
        found.map_or(Compatibility::Unavailable, Compatibility::Unused)
    }
}

/// The image's CUDA version, from the last line that sets `CUDA_VERSION`.
///
/// The labels and `NVIDIA_REQUIRE_CUDA` are not used: they are often those of an older base image.
pub fn version(image: &Metadata) -> Option<&str> {
    let lines = image.environment.values().flat_map(|script| script.lines());
    lines.rev().find_map(version_set_by)
}

/// Reads a line such as `export CUDA_VERSION="${CUDA_VERSION:-"12.1"}"`.
fn version_set_by(line: &str) -> Option<&str> {
    let line = line.trim();
    let assignment = match line.split_once(char::is_whitespace) {
        Some(("export", rest)) => rest.trim_start(),
        _ => line,
    };
    let value = assignment.strip_prefix("CUDA_VERSION=")?;
    let mut words = value.split(|c: char| !c.is_ascii_digit() && c != '.');
    words.find(|word| !numbers(word).is_empty())
}

/// The oldest driver that runs this version of CUDA.
pub fn least_driver(cuda: &str) -> Option<&'static str> {
    let mut rows = LEAST_DRIVERS.into_iter();
    let (_, driver) = rows.find(|(since, _)| !is_older(cuda, since))?;
    Some(driver)
}

/// The newest CUDA that this driver runs.
pub fn newest_for(driver: &str) -> Option<&'static str> {
    let mut rows = LEAST_DRIVERS.into_iter();
    let (cuda, _) = rows.find(|(_, least)| !is_older(driver, least))?;
    Some(cuda)
}

/// Compares two versions that are numbers joined by dots.
pub(super) fn is_older(version: &str, than: &str) -> bool {
    numbers(version) < numbers(than)
}

fn numbers(version: &str) -> Vec<u32> {
    let parts = version.split('.');
    parts.map_while(|part| part.parse().ok()).collect()
}
