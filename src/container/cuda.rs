//! Which NVIDIA driver an image's CUDA needs.

use super::Metadata;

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
