//! A range of versions, such as the `7.4:7.6` of `cudnn@7.4:7.6`.

use std::cmp::Ordering;

use super::version::{VersionOrder, leads};

/// The versions between two bounds. A bound stands for every version that it is a leading part of,
/// so `:7.6` takes in 7.6.4, and `:<8` leaves out 8.0.
///
/// A bound that starts with `=` or `>` is one version and no more, as in Lmod's `between`. So `:=7.6`
/// leaves out 7.6.4, and `>7.4:` takes in 7.4.1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VersionRange {
    low: Bound,
    high: Bound,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Bound {
    Open,
    Included(String),
    Excluded(String),
    /// As `Included`, but the versions that it leads are not at the bound.
    IncludedAlone(String),
    /// As `Excluded`, but the versions that it leads are not at the bound.
    ExcludedAlone(String),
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
        let is_word = !version.starts_with(|first: char| first.is_ascii_digit())
            && !is_in_some_range(version);
        let is_one_version = self.low == self.high;
        if order == VersionOrder::Dictionary && is_word && !is_one_version {
            return false;
        }
        admits(&self.low, Ordering::Greater, version, order)
            && admits(&self.high, Ordering::Less, version, order)
    }
}

/// Whether Environment Modules lets a version lie in a range: up to its first dot, it must have only
/// hexadecimal digits.
pub fn is_in_some_range(version: &str) -> bool {
    let major = version.split('.').next().unwrap_or_default();
    !major.is_empty() && major.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A `<` beside a bound leaves the bound itself out.
fn parse_bound(text: &str) -> Bound {
    if let Some(version) = text.strip_prefix('=') {
        return Bound::IncludedAlone(version.to_owned());
    }
    if let Some(version) = text.strip_prefix('>') {
        return Bound::ExcludedAlone(version.to_owned());
    }
    let version = text.trim_matches('<');
    if version.is_empty() {
        Bound::Open
    } else if version == text {
        Bound::Included(version.to_owned())
    } else {
        Bound::Excluded(version.to_owned())
    }
}

/// `inside` is how a version inside the range compares with this bound.
fn admits(bound: &Bound, inside: Ordering, version: &str, order: VersionOrder) -> bool {
    let is_inside = |edge| order.compare(version, edge) == inside;
    let is_outside = |edge| order.compare(version, edge) == inside.reverse();
    match bound {
        Bound::Open => true,
        Bound::Included(edge) => leads(edge, version) || !is_outside(edge),
        Bound::Excluded(edge) => !leads(edge, version) && is_inside(edge),
        Bound::IncludedAlone(edge) => !is_outside(edge),
        Bound::ExcludedAlone(edge) => is_inside(edge),
    }
}
