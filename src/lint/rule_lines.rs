//! Finds the line on which a file of rules names a module.

use std::path::Path;

use bstr::ByteSlice;
use serde::Deserialize;
use serde_saphyr::Spanned;

use crate::modulefile::read_source;
use crate::syntax::{self, Language};

/// The line of the first rule in `file` that names the module, in full or by its last parts.
/// `None` if the file works the name out as it runs.
pub fn line_naming(file: &Path, module: &str) -> Option<u32> {
    let source = read_source(file).ok()?;
    let line = match Language::of(file) {
        Some(language) => line_in_script(language, &source, module)?,
        None => line_in_yaml(&source, module)?,
    };
    u32::try_from(line).ok()
}

/// The first line, other than a comment, that has the module as a whole word.
pub fn line_with_word(file: &Path, module: &str) -> Option<u32> {
    let source = read_source(file).ok()?;
    let is_gap = |c: char| c.is_whitespace() || "\"'(){}[],:=".contains(c);
    let index = source.to_str_lossy().lines().position(|line| {
        let is_comment = ["#", "--"]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark));
        !is_comment && line.split(is_gap).any(|word| names(word, module))
    })?;
    u32::try_from(index + 1).ok()
}

fn line_in_script(language: Language, source: &[u8], module: &str) -> Option<u64> {
    let mut arguments = syntax::analyse(language, source).mentions.rule_arguments;
    arguments.retain(|argument| names(&argument.text.to_str_lossy(), module));
    let offset = arguments.first()?.offset?;
    Some(source[..offset].find_iter("\n").count() as u64 + 1)
}

/// The one key of `.modulerc.yaml` that matters here.
#[derive(Deserialize)]
struct YamlRules<T> {
    default: T,
}

fn line_in_yaml(source: &[u8], module: &str) -> Option<u64> {
    if let Ok(one) = serde_saphyr::from_slice::<YamlRules<Spanned<String>>>(source) {
        return Some(one.default.referenced.line());
    }
    let several: YamlRules<Vec<Spanned<String>>> = serde_saphyr::from_slice(source).ok()?;
    let mut defaults = several.default.into_iter();
    let found = defaults.find(|default| names(&default.value, module))?;
    Some(found.referenced.line())
}

/// In a name's own directory, `gcc/12` may be written `12`, `/12` or `./12`.
fn names(text: &str, module: &str) -> bool {
    let last_parts = text.trim_start_matches("./").trim_start_matches('/');
    module == last_parts || module.ends_with(&format!("/{last_parts}"))
}
