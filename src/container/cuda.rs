//! Which NVIDIA driver an image's CUDA needs.

use super::Metadata;

/// The least Linux driver for each CUDA, the newest first. From 11 on, it holds for all minor versions.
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

fn numbers(version: &str) -> Vec<u32> {
    version
        .split('.')
        .map_while(|part| part.parse().ok())
        .collect()
}

/// From the variable CUDA_VERSION: an image's labels and NVIDIA_REQUIRE_CUDA are often those of an older base.
pub fn version(image: &Metadata) -> Option<&str> {
    image
        .environment
        .values()
        .flat_map(|script| script.lines())
        .rev()
        .find_map(|line| {
            let value = line
                .trim()
                .trim_start_matches("export")
                .trim_start()
                .strip_prefix("CUDA_VERSION=")?;
            value
                .split(|c: char| !c.is_ascii_digit() && c != '.')
                .find(|word| !numbers(word).is_empty())
        })
}

pub fn least_driver(cuda: &str) -> Option<&'static str> {
    LEAST_DRIVERS
        .iter()
        .find(|(since, _)| numbers(cuda) >= numbers(since))
        .map(|(_, driver)| *driver)
}

/// The newest CUDA that a driver runs.
pub fn newest_for(driver: &str) -> Option<&'static str> {
    LEAST_DRIVERS
        .iter()
        .find(|(_, least)| !is_older(driver, least))
        .map(|(cuda, _)| *cuda)
}

pub fn is_older(driver: &str, than: &str) -> bool {
    numbers(driver) < numbers(than)
}
