//! A number of bytes, which reads as `df -H` would give it.

use std::fmt;

use serde::Serialize;

const UNITS: [(&str, f64); 4] = [("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)];

/// A size in bytes. In JSON it is the plain number.
#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize)]
pub struct Size(pub u64);

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bytes = self.0 as f64;
        let fitting = UNITS.iter().find(|(_, factor)| bytes >= *factor);
        let (unit, factor) = fitting.unwrap_or(&UNITS[UNITS.len() - 1]);
        f.pad(&format!("{:.1} {unit}", bytes / factor))
    }
}
