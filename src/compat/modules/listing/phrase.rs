//! Sorts the words of a search into phrases, each about one name.

use super::error::Error;
use super::specifier::Specifier;
use crate::name::{Variant, VariantSyntax};

/// A name, and all that the words after it ask of the module.
#[derive(Default)]
pub struct Phrase {
    /// The name and the versions, as they were typed.
    pub text: String,
    pub variants: Vec<Variant>,
    pub specifiers: Vec<Specifier>,
}

impl Phrase {
    fn about(text: &str) -> Self {
        Phrase {
            text: text.to_owned(),
            ..Phrase::default()
        }
    }
}

/// Gives at least one phrase. Where no name is given, it is `*`. At a site with no `syntax` for
/// variants, every word is a name.
pub fn phrases(words: &[String], syntax: Option<&VariantSyntax>) -> Result<Vec<Phrase>, Error> {
    if words.is_empty() {
        return Ok(vec![Phrase::about("*")]);
    }
    let Some(syntax) = syntax else {
        return Ok(words.iter().map(|word| Phrase::about(word)).collect());
    };
    let mut phrases = Vec::new();
    for piece in words.iter().flat_map(|word| pieces(word, syntax)) {
        let variant = syntax.variant(&piece);
        let specifier = Specifier::parse(&piece).filter(|_| variant.is_none());
        let is_versions = piece.starts_with('@');
        if variant.is_none() && specifier.is_none() && !is_versions {
            phrases.push(Phrase::about(&piece));
            continue;
        }
        let mut phrase = phrases.pop().unwrap_or_else(|| Phrase::about("*"));
        phrase.variants.extend(variant);
        phrase.specifiers.extend(specifier.transpose()?);
        if is_versions {
            phrase.text.push_str(&piece);
        }
        phrases.push(phrase);
    }
    Ok(phrases)
}

/// Cuts the variants off a word such as `hdf5+mpi`.
fn pieces(word: &str, syntax: &VariantSyntax) -> Vec<String> {
    if word.is_empty() || Specifier::parse(word).is_some() {
        return vec![word.to_owned()];
    }
    let spec = syntax.specs(&[word.to_owned()], |_| false).join(" ");
    let mut rest = spec.as_str();
    let mut pieces = Vec::new();
    while let Some((head, last)) = rest.rsplit_once(' ')
        && syntax.variant(last).is_some()
    {
        pieces.insert(0, last.to_owned());
        rest = head;
    }
    pieces.insert(0, rest.to_owned());
    pieces
}
