//! Finds the line on which a file of rules names a module.

use std::cell::OnceCell;
use std::path::Path;

use bstr::ByteSlice;
use foldhash::HashMap;
use serde::Deserialize;
use serde_saphyr::Spanned;

use crate::modulefile::read_source;
use crate::syntax::{self, Language};

/// One file of rules. It is gone through once, when the first line is asked for.
pub struct RuleLines<'a> {
    file: &'a Path,
    arguments: OnceCell<FirstLines>,
    words: OnceCell<FirstLines>,
}

impl<'a> RuleLines<'a> {
    /// Reads nothing yet.
    pub fn new(file: &'a Path) -> Self {
        RuleLines {
            file,
            arguments: OnceCell::new(),
            words: OnceCell::new(),
        }
    }

    /// The line of the first rule that names the module, in full or by its last parts. `None` if
    /// the file works the name out as it runs.
    pub fn naming(&self, module: &str) -> Option<u32> {
        let arguments = self.arguments.get_or_init(|| {
            let source = read_source(self.file).unwrap_or_default();
            match Language::of(self.file) {
                Some(language) => arguments_in_script(language, &source),
                None => defaults_in_yaml(&source),
            }
        });
        arguments.of(module)
    }

    /// The first line, other than a comment, that has the module as a whole word.
    pub fn with_word(&self, module: &str) -> Option<u32> {
        let read = || words_in(&read_source(self.file).unwrap_or_default());
        self.words.get_or_init(read).of(module)
    }
}

/// The first line on which each of some texts stands.
#[derive(Default)]
struct FirstLines {
    by_text: HashMap<String, u64>,
    /// The line for any module, in a file that has only one place for it.
    only: Option<u64>,
}

impl FirstLines {
    /// In a name's own directory, `gcc/12` may be written `12`, `/12` or `./12`.
    fn add(&mut self, text: &str, line: u64) {
        let last_parts = text.trim_start_matches("./").trim_start_matches('/');
        self.by_text.entry(last_parts.to_owned()).or_insert(line);
    }

    fn of(&self, module: &str) -> Option<u32> {
        let slashes = module.match_indices('/');
        let spellings = slashes
            .map(|(slash, _)| &module[slash + 1..])
            .chain([module]);
        let first = spellings.filter_map(|text| self.by_text.get(text)).min();
        u32::try_from(self.only.or(first.copied())?).ok()
    }
}

fn words_in(source: &[u8]) -> FirstLines {
    let is_gap = |c: char| c.is_whitespace() || "\"'(){}[],:=".contains(c);
    let mut words = FirstLines::default();
    for (line, number) in source.to_str_lossy().lines().zip(1..) {
        let line = line.trim_start();
        if !line.starts_with('#') && !line.starts_with("--") {
            for word in line.split(is_gap) {
                words.add(word, number);
            }
        }
    }
    words
}

fn arguments_in_script(language: Language, source: &[u8]) -> FirstLines {
    let line_ends: Vec<usize> = source.find_iter("\n").collect();
    let mut arguments = FirstLines::default();
    for argument in syntax::analyse(language, source).mentions.rule_arguments {
        if let Some(offset) = argument.offset {
            let line = line_ends.partition_point(|end| *end < offset) + 1;
            arguments.add(&argument.text.to_str_lossy(), line as u64);
        }
    }
    arguments
}

/// The one key of `.modulerc.yaml` that matters here.
#[derive(Deserialize)]
struct YamlRules<T> {
    default: T,
}

fn defaults_in_yaml(source: &[u8]) -> FirstLines {
    let mut defaults = FirstLines::default();
    if let Ok(one) = serde_saphyr::from_slice::<YamlRules<Spanned<String>>>(source) {
        defaults.only = Some(one.default.referenced.line());
    } else if let Ok(several) = serde_saphyr::from_slice::<YamlRules<Vec<Spanned<String>>>>(source)
    {
        for default in several.default {
            defaults.add(&default.value, default.referenced.line());
        }
    }
    defaults
}
