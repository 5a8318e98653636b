//! Matches text against a pattern in which `*` stands for any bytes and `?` for any one byte.

/// Whether the pattern matches the whole text.
///
/// Each run of the pattern between two stars is matched at the first place where it fits, and that
/// choice is never taken back: a later place would only leave less text for the rest. So the work
/// grows with the lengths of the two, and not with the number of stars.
pub fn matches(pattern: &[u8], text: &[u8]) -> bool {
    let mut runs = pattern.split(|byte| *byte == b'*');
    let first = runs.next().unwrap_or_default();
    let Some(last) = runs.next_back() else {
        return fits(first, text);
    };
    if text.len() < first.len() + last.len() {
        return false;
    }
    let (start, rest) = text.split_at(first.len());
    let (mut middle, end) = rest.split_at(rest.len() - last.len());
    if !fits(first, start) || !fits(last, end) {
        return false;
    }
    for run in runs.filter(|run| !run.is_empty()) {
        let Some(position) = middle.windows(run.len()).position(|part| fits(run, part)) else {
            return false;
        };
        middle = &middle[position + run.len()..];
    }
    true
}

/// Whether a run without stars matches the whole text.
fn fits(run: &[u8], text: &[u8]) -> bool {
    let agrees = |(wanted, found): (&u8, &u8)| wanted == found || *wanted == b'?';
    run.len() == text.len() && run.iter().zip(text).all(agrees)
}

#[cfg(test)]
mod tests {
    use super::matches;

    /// The meaning of a pattern, found by trying every way to match it.
    fn matches_somehow(pattern: &[u8], text: &[u8]) -> bool {
        match (pattern, text) {
            ([b'*', rest @ ..], _) => (0..=text.len()).any(|at| matches_somehow(rest, &text[at..])),
            ([wanted, pattern @ ..], [found, text @ ..]) => {
                (wanted == found || *wanted == b'?') && matches_somehow(pattern, text)
            }
            _ => pattern.is_empty() && text.is_empty(),
        }
    }

    #[test]
    fn the_answer_is_that_of_trying_every_way() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = |letters: &[u8]| -> Vec<u8> {
            let length = random.usize(..8);
            let letter = |_| letters[random.usize(..letters.len())];
            (0..length).map(letter).collect()
        };
        for _ in 0..20_000 {
            let pattern = word(b"ab*?");
            let text = word(b"ab");
            let expected = matches_somehow(&pattern, &text);
            assert_eq!(matches(&pattern, &text), expected, "{pattern:?} {text:?}");
        }
    }

    /// Trying every way would take more than 10^100 steps here.
    #[test]
    fn a_pattern_with_many_stars_gets_an_answer() {
        let pattern = format!("{}b*", "*a".repeat(200));
        let text = "a".repeat(400);
        assert!(!matches(pattern.as_bytes(), text.as_bytes()));
        assert!(matches(pattern.as_bytes(), format!("{text}b").as_bytes()));
    }
}
