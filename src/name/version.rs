//! The two orders in which versions can stand.

use std::cmp::Ordering;

use super::canonical;

/// An order of versions. The dialect chooses one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VersionOrder {
    /// Words stand below numbers, so 2.0rc1 < 2.0 and 2.4.1-gpu < 2.4.1.
    Lmod,
    /// Tcl's `lsort -dictionary`, which Environment Modules uses.
    Dictionary,
}

impl VersionOrder {
    /// Compares two versions. Two spellings of one version, such as 2.4 and 2.4.0, may be equal.
    pub fn compare(self, a: &str, b: &str) -> Ordering {
        match self {
            VersionOrder::Lmod => canonical(a).cmp(&canonical(b)),
            VersionOrder::Dictionary => dictionary(a, b),
        }
    }

    /// A key that sorts versions from the lowest to the highest.
    pub fn key(self, version: &str) -> VersionKey {
        let canonical = match self {
            VersionOrder::Lmod => canonical(version),
            VersionOrder::Dictionary => String::new(),
        };
        VersionKey {
            canonical,
            version: version.to_owned(),
        }
    }
}

/// A version, prepared for sorting. The dictionary order decides between equal canonical forms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VersionKey {
    canonical: String,
    version: String,
}

impl Ord for VersionKey {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_canonical_form = self.canonical.cmp(&other.canonical);
        by_canonical_form.then_with(|| dictionary(&self.version, &other.version))
    }
}

impl PartialOrd for VersionKey {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Whether `part` is a leading part of `version`: 3.1 leads 3.1.4 and 3.1-gpu, but not 3.10.
pub fn leads(part: &str, version: &str) -> bool {
    match version.strip_prefix(part) {
        Some(rest) => rest.is_empty() || rest.starts_with(['.', '-', '_', '+', '=', '/']),
        None => false,
    }
}

/// Compares runs of digits as numbers, and all else by letter. Case and leading zeros only break
/// ties.
fn dictionary(a: &str, b: &str) -> Ordering {
    let mut a = a.as_bytes();
    let mut b = b.as_bytes();
    let mut tie_break = Ordering::Equal;
    while let (Some(next_a), Some(next_b)) = (a.first(), b.first()) {
        let order;
        if next_a.is_ascii_digit() && next_b.is_ascii_digit() {
            let number_a = Number::take_from(&mut a);
            let number_b = Number::take_from(&mut b);
            order = number_a.compare_value(&number_b);
            tie_break = tie_break.then(number_a.leading_zeros.cmp(&number_b.leading_zeros));
        } else {
            order = next_a
                .to_ascii_lowercase()
                .cmp(&next_b.to_ascii_lowercase());
            tie_break = tie_break.then(next_a.cmp(next_b));
            a = &a[1..];
            b = &b[1..];
        }
        if order.is_ne() {
            return order;
        }
    }
    a.len().cmp(&b.len()).then(tie_break)
}

/// A run of digits, which may be too long for any integer type.
struct Number<'a> {
    leading_zeros: usize,
    digits: &'a [u8],
}

impl<'a> Number<'a> {
    /// Removes the digits from the front of the text.
    fn take_from(text: &mut &'a [u8]) -> Self {
        let length = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (run, rest) = text.split_at(length);
        *text = rest;
        let leading_zeros = run.iter().take_while(|&&byte| byte == b'0').count();
        Number {
            leading_zeros,
            digits: &run[leading_zeros..],
        }
    }

    fn compare_value(&self, other: &Number) -> Ordering {
        let by_length = self.digits.len().cmp(&other.digits.len());
        by_length.then_with(|| self.digits.cmp(other.digits))
    }
}
