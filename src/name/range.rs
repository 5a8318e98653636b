//! A range of versions, such as the `7.4:7.6` of `cudnn@7.4:7.6`.

use std::cmp::Ordering;
use std::ops::Bound;

use super::version::{VersionOrder, leads};

/// The versions between two bounds. A bound stands for every version that it is a leading part of,
/// so `:7.6` takes in 7.6.4, and `:<8` leaves out 8.0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VersionRange {
    low: Bound<String>,
    high: Bound<String>,
}

impl VersionRange {
    /// Reads `LOW:HIGH`, `LOW:`, `:HIGH`, or one version that is both bounds.
    pub fn parse(text: &str) -> Option<Self> {
        let (low, high) = text.split_once(':').unwrap_or((text, text));
        if high.contains(':') || (low.is_empty() && high.is_empty()) {
            return None;
        }
        Some(VersionRange {
            low: parse_bound(low),
            high: parse_bound(high),
        })
    }

    /// Whether the version lies in the range.
    pub fn contains(&self, version: &str, order: VersionOrder) -> bool {
        admits(&self.low, Ordering::Greater, version, order)
            && admits(&self.high, Ordering::Less, version, order)
    }
}

/// A `<` beside a bound leaves the bound itself out, as in Lmod's `between`.
fn parse_bound(text: &str) -> Bound<String> {
    let version = text.trim_matches('<');
    if version.is_empty() {
        Bound::Unbounded
    } else if version == text {
        Bound::Included(version.to_owned())
    } else {
        Bound::Excluded(version.to_owned())
    }
}

/// `inside` is how a version inside the range compares with this bound.
fn admits(bound: &Bound<String>, inside: Ordering, version: &str, order: VersionOrder) -> bool {
    match bound {
        Bound::Unbounded => true,
        Bound::Included(edge) => {
            leads(edge, version) || order.compare(version, edge) != inside.reverse()
        }
        Bound::Excluded(edge) => !leads(edge, version) && order.compare(version, edge) == inside,
    }
}
