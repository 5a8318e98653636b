//! How people write variants, and how the words of a command are sorted into one text per module.
//!
//! That text, a *spec*, is the module's name and then its variants with spaces between, as in
//! `hdf5/1.14 +mpi ~debug cc=intel`. It parses as a `Request` in any dialect.

use super::variant::{Variant, Variants, split_off};
use super::version::VersionOrder;

/// The ways to write a variant at a site that has them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VariantSyntax {
    /// With `('%', "cc")`, `%intel` is short for `cc=intel`.
    pub shortcuts: Vec<(char, String)>,
}

impl VariantSyntax {
    /// The syntax of a site that has no shortcuts.
    pub const PLAIN: VariantSyntax = VariantSyntax {
        shortcuts: Vec::new(),
    };

    /// Gives one spec for each module that the words name.
    ///
    /// `is_module` is asked about a word such as `gcc/12+cuda`, which stays whole if a module has
    /// that very name. A variant that follows no module is left as it is.
    pub fn specs(&self, words: &[String], mut is_module: impl FnMut(&str) -> bool) -> Vec<String> {
        let mut modules: Vec<(String, Vec<Variant>)> = Vec::new();
        for word in words.iter().filter(|word| !word.is_empty()) {
            for piece in self.pieces(word, &mut is_module) {
                match (modules.last_mut(), self.variant(piece)) {
                    (Some((_, variants)), Some(variant)) => variants.push(variant),
                    (Some((name, _)), None) if piece.starts_with('@') => set_version(name, piece),
                    _ => modules.push((piece.to_owned(), Vec::new())),
                }
            }
        }
        let spec = |(name, variants): (String, Vec<Variant>)| {
            let words = variants.iter().map(Variant::to_string);
            [name]
                .into_iter()
                .chain(words)
                .collect::<Vec<_>>()
                .join(" ")
        };
        modules.into_iter().map(spec).collect()
    }

    /// The specs for a caller that cannot look modules up. `gcc/12+cuda` is then read both ways.
    pub fn every_reading(&self, words: &[String]) -> Vec<String> {
        let mut specs = self.specs(words, |_| false);
        for spec in self.specs(words, |_| true) {
            if !specs.contains(&spec) {
                specs.push(spec);
            }
        }
        specs
    }

    /// Reads one variant: `+NAME`, `~NAME`, `-NAME`, `NAME=VALUE`, or a shortcut and a value.
    pub fn variant(&self, piece: &str) -> Option<Variant> {
        let mut characters = piece.chars();
        let first = characters.next()?;
        let rest = characters.as_str();
        match self.name_for(first) {
            Some(name) => Variant::parse(&format!("{name}={rest}")),
            None if first == '-' => Variant::parse(&format!("~{rest}")),
            None => Variant::parse(piece),
        }
    }

    /// Variants as a listing shows them after a module, such as `{%intel:+debug:-mpi}`.
    pub fn label(&self, variants: &Variants) -> String {
        if variants.is_empty() {
            return String::new();
        }
        let mut sorted: Vec<_> = variants.iter().collect();
        sorted.sort_by(|one, other| VersionOrder::Dictionary.compare(&one.name, &other.name));
        let words: Vec<_> = sorted.into_iter().map(|one| self.word(one)).collect();
        format!("{{{}}}", words.join(":"))
    }

    /// The character that stands for `NAME=`, if the site has one.
    pub fn shortcut_for(&self, name: &str) -> Option<char> {
        let found = self.shortcuts.iter().find(|(_, own)| own == name);
        found.map(|(character, _)| *character)
    }

    fn word(&self, variant: &Variant) -> String {
        match self.shortcut_for(&variant.name) {
            _ if variant.is_on() => format!("+{}", variant.name),
            _ if variant.is_boolean => format!("-{}", variant.name),
            Some(character) => format!("{character}{}", variant.value),
            None => variant.to_string(),
        }
    }

    fn name_for(&self, character: char) -> Option<&str> {
        let found = self.shortcuts.iter().find(|(own, _)| *own == character);
        found.map(|(_, name)| name.as_str())
    }

    /// Cuts a word into a name, versions and variants: `a@1+debug%gcc` has four pieces.
    fn pieces<'w>(&self, word: &'w str, is_module: &mut impl FnMut(&str) -> bool) -> Vec<&'w str> {
        // A spec holds spaces, and so does what `ml` makes of a module to unload.
        let (head, variants) = split_off(word);
        let is_path = head.starts_with('/') || head.starts_with("./");
        let mut pieces = self.cut(head, is_path);
        let has_variant = pieces[1..].iter().any(|piece| !piece.starts_with('@'));
        if self.variant(pieces[0]).is_none() && (!has_variant || is_module(head)) {
            pieces = vec![head];
        }
        pieces.extend(variants);
        pieces
    }

    fn cut<'w>(&self, word: &'w str, is_path: bool) -> Vec<&'w str> {
        let is_sign = |c: char| matches!(c, '+' | '~');
        let is_mark = |c: char| is_sign(c) || (c == '@' && !is_path) || self.name_for(c).is_some();
        let marks = word.match_indices(is_mark).map(|(index, _)| index);
        let marks: Vec<_> = marks.filter(|index| *index > 0).collect();

        let mut pieces = Vec::new();
        let mut start = 0;
        for (position, &mark) in marks.iter().enumerate() {
            let end = marks.get(position + 1).copied().unwrap_or(word.len());
            let piece = &word[mark..end];
            // The signs of `g++` and `1.2+3` belong to the name.
            if piece.starts_with(is_sign) && !Variant::is_name(&piece[1..]) {
                continue;
            }
            pieces.push(&word[start..mark]);
            start = mark;
        }
        pieces.push(&word[start..]);
        pieces
    }
}

/// A later `@VERSION` takes the place of an earlier one.
fn set_version(name: &mut String, version: &str) {
    if let Some(at) = name.find('@').filter(|_| !name.starts_with('/')) {
        name.truncate(at);
    }
    name.push_str(version);
}
