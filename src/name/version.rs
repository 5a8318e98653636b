//! The two orders in which versions can stand.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VersionOrder {
    /// 2.0rc1 < 2.0 and 2.4.1-gpu < 2.4.1; words stand below numbers.
    Lmod,
    /// Tcl's `lsort -dictionary`.
    Dictionary,
}

impl VersionOrder {
    /// `Equal` for two spellings of one version, such as 2.4 and 2.4.0.
    pub fn compare(self, a: &str, b: &str) -> Ordering {
        match self {
            VersionOrder::Lmod => canonical(a).cmp(&canonical(b)),
            VersionOrder::Dictionary => dictionary(a.as_bytes(), b.as_bytes()),
        }
    }

    /// For sorting, from the lowest version to the highest.
    pub fn key(self, version: &str) -> VersionKey {
        let canonical = if self == VersionOrder::Lmod {
            canonical(version)
        } else {
            String::new()
        };
        VersionKey {
            canonical,
            version: version.to_owned(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VersionKey {
    canonical: String,
    version: String,
}

impl Ord for VersionKey {
    fn cmp(&self, other: &Self) -> Ordering {
        self.canonical
            .cmp(&other.canonical)
            .then_with(|| dictionary(self.version.as_bytes(), other.version.as_bytes()))
    }
}

impl PartialOrd for VersionKey {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Whether `part` is a leading part of `version`: 3.1 leads 3.1.4 and 3.1-gpu, but not 3.10.
pub fn leads(part: &str, version: &str) -> bool {
    version
        .strip_prefix(part)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-', '_', '+', '=', '/']))
}

/// A string that sorts as Lmod sorts the version; modulefiles see it through `convertToCanonical`.
pub fn canonical(version: &str) -> String {
    const ZERO: &str = "000000000.";
    const PATCH: &str = "*zfinal-.";
    fn drop_trailing(key: &mut String, part: &str) {
        while key
            .strip_suffix(part)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        {
            key.truncate(key.len() - part.len());
        }
    }

    let version = version.to_ascii_lowercase();
    let mut key = String::from(if version.starts_with('.') { ZERO } else { "" });
    let mut rest = version.as_str();
    while let Some(first) = rest.chars().next() {
        let run = |same: fn(&char) -> bool| rest.find(|c| !same(&c)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(match first {
            '0'..='9' => run(char::is_ascii_digit),
            'a'..='z' => run(char::is_ascii_lowercase),
            '-' if rest.starts_with("-p") => 2,
            _ => first.len_utf8(),
        });
        rest = after;
        match first {
            '.' => continue,
            '/' => key.push('/'),
            '0'..='9' => key.extend([&ZERO[..9usize.saturating_sub(token.len())], token]),
            _ => {
                drop_trailing(&mut key, PATCH);
                drop_trailing(&mut key, ZERO);
                let word = match token {
                    "pre" | "preview" | "rc" => "c",
                    "-" | "-p" | "p" => "zfinal-",
                    "dev" => "@",
                    other => other,
                };
                key.extend(["*", word]);
            }
        }
        key.push('.');
    }
    drop_trailing(&mut key, ZERO);
    drop_trailing(&mut key, PATCH);
    key.push_str("*zfinal");
    if key.contains('/') {
        key.replace("./.", "/")
    } else {
        key
    }
}

fn dictionary(mut a: &[u8], mut b: &[u8]) -> Ordering {
    /// A run of digits: its leading zeros, its other digits, and what follows.
    fn number(text: &[u8]) -> (usize, &[u8], &[u8]) {
        let end = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let zeros = text[..end].iter().take_while(|&&byte| byte == b'0').count();
        (zeros, &text[zeros..end], &text[end..])
    }

    // Case and leading zeros only break ties.
    let mut tie = Ordering::Equal;
    while let (Some(x), Some(y)) = (a.first(), b.first()) {
        let order;
        if x.is_ascii_digit() && y.is_ascii_digit() {
            let ((zeros_a, digits_a, rest_a), (zeros_b, digits_b, rest_b)) = (number(a), number(b));
            order = (digits_a.len(), digits_a).cmp(&(digits_b.len(), digits_b));
            (tie, a, b) = (tie.then(zeros_a.cmp(&zeros_b)), rest_a, rest_b);
        } else {
            order = x.to_ascii_lowercase().cmp(&y.to_ascii_lowercase());
            (tie, a, b) = (tie.then(x.cmp(y)), &a[1..], &b[1..]);
        }
        if order.is_ne() {
            return order;
        }
    }
    a.len().cmp(&b.len()).then(tie)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_ascending(order: VersionOrder, versions: &str) {
        let expected: Vec<_> = versions.split(' ').collect();
        let mut sorted: Vec<_> = expected.iter().rev().copied().collect();
        sorted.sort_by_key(|version| order.key(version));
        assert_eq!(sorted, expected);
    }

    #[test]
    fn lmod_puts_words_and_suffixes_below_releases() {
        assert_ascending(
            VersionOrder::Lmod,
            "live test 1.9 1.10 2.0dev1 2.0a1 2.0rc1 2.0 2.0-1 2.4.1-gpu 2.4.1 2020b",
        );
        assert_eq!(VersionOrder::Lmod.compare("2.4", "2.4.0"), Ordering::Equal);
    }

    #[test]
    fn the_dictionary_puts_them_above() {
        assert_ascending(
            VersionOrder::Dictionary,
            "1.9 1.09 1.10 2.0 2.0rc1 2.4.1 2.4.1-gpu Live live test",
        );
    }

    #[test]
    fn a_leading_part_ends_at_a_separator() {
        assert!(leads("3.1", "3.1.4") && leads("3.1", "3.1-gpu") && leads("3.1", "3.1"));
        assert!(!leads("3.1", "3.10") && !leads("3.1", "3.1a"));
    }
}
