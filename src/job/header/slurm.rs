//! Reads the words of the `#SBATCH` lines as `sbatch` does: as one command line.

use std::collections::HashMap;
use std::iter::Peekable;
use std::slice;

use super::directives::Word;
use super::sbatch::{Takes, long_option, short_option};
use super::{Header, is_more_than_none};
use crate::job::error::BadDirective;

/// The words that part the components of a heterogeneous job.
const SEPARATORS: [&str; 3] = ["hetjob", "packjob", ":"];

/// The options of the Pyxis plugin start so. Many sites have it.
const PYXIS_PREFIXES: [&str; 2] = ["container-", "no-container-"];

/// The value of each option by its long name. An option that is repeated keeps its last value.
type Options<'a> = HashMap<&'a str, &'a str>;

type Words<'a> = Peekable<slice::Iter<'a, &'a Word>>;

/// Adds what the words say to the header.
pub fn read(header: &mut Header, words: &[&Word]) {
    let components = words.split(|word| SEPARATORS.contains(&word.text.to_lowercase().as_str()));
    for (number, component) in components.enumerate() {
        let mut options = Options::new();
        let mut words = component.iter().peekable();
        while let Some(word) = words.next() {
            if let Err(mistake) = read_option(word, &mut words, &mut options) {
                header.mistakes.push((word.line, mistake));
                // What was meant as its value is no second mistake.
                let is_value = |next: &Word| next.line == word.line && !next.text.starts_with('-');
                while words.next_if(|next| is_value(next)).is_some() {}
            }
        }
        header.has_gpu |= options.iter().any(|(name, value)| gives_gpu(name, value));
        // The script itself runs in the first component.
        if number == 0 {
            read_start(header, &options);
        }
    }
}

fn read_option<'a>(
    word: &'a Word,
    rest: &mut Words<'a>,
    options: &mut Options<'a>,
) -> Result<(), BadDirective> {
    let Some(long) = word.text.strip_prefix("--") else {
        return match word.text.strip_prefix('-') {
            Some(letters) if !letters.is_empty() => read_letters(letters, word, rest, options),
            _ => Err(BadDirective::NotAnOption {
                word: word.text.clone(),
            }),
        };
    };
    let (written, attached) = match long.split_once('=') {
        Some((written, value)) => (written, Some(value)),
        None => (long, None),
    };
    let is_of_pyxis = PYXIS_PREFIXES
        .iter()
        .any(|start| written.starts_with(start));
    let (name, takes) = match long_option(written) {
        Err(_) if is_of_pyxis => {
            rest.next_if(|next| !next.text.starts_with('-'));
            (written, Takes::OptionalValue)
        }
        found => found?,
    };
    let value = match (takes, attached) {
        (Takes::Nothing, Some(_)) => {
            return Err(BadDirective::UnwantedValue {
                option: name.into(),
            });
        }
        (Takes::Value, None) => next_value(word, rest)?,
        _ => attached.unwrap_or_default(),
    };
    options.insert(name, value);
    Ok(())
}

/// Reads a word such as `-H`, `-G1` or `-HJ`. Only its last option can have a value.
fn read_letters<'a>(
    letters: &'a str,
    word: &'a Word,
    rest: &mut Words<'a>,
    options: &mut Options<'a>,
) -> Result<(), BadDirective> {
    // `sbatch` would read `-time=5` as `-t ime=5`.
    if let Some((written, _)) = letters.split_once('=')
        && let Ok((meant, _)) = long_option(written)
        && meant == written
    {
        let option = format!("-{written}");
        return Err(BadDirective::Mistyped { option, meant });
    }
    for (position, letter) in letters.char_indices() {
        let takes = short_option(letter).ok_or(BadDirective::UnknownLetter { letter })?;
        if takes == Takes::Value {
            let value = match &letters[position + 1..] {
                "" => next_value(word, rest)?,
                attached => attached,
            };
            match letter {
                'D' => options.insert("chdir", value),
                'G' => options.insert("gpus", value),
                _ => None,
            };
            break;
        }
    }
    Ok(())
}

/// `sbatch` takes the next word, even from the next line. An option there was not meant as a value.
fn next_value<'a>(option: &Word, rest: &mut Words<'a>) -> Result<&'a str, BadDirective> {
    match rest.next_if(|next| next.line == option.line || !next.text.starts_with('-')) {
        Some(value) => Ok(&value.text),
        None => Err(BadDirective::MissingValue {
            option: option.text.clone(),
        }),
    }
}

/// Reads where the script starts, and with which environment.
fn read_start(header: &mut Header, options: &Options) {
    header.directory = options.get("chdir").map(|path| path.to_string());
    header.is_in_container = options.keys().any(|name| name.starts_with("container"));
    header.starts_afresh = options.contains_key("export-file");
    if let Some(list) = options.get("export") {
        let has = |word: &str| list.split(',').any(|item| item.eq_ignore_ascii_case(word));
        header.starts_afresh = !has("ALL");
        header.inherits_nothing = has("NIL");
        header.srun_drops_environment = !has("ALL");
        header.read_variables(list);
    }
}

fn gives_gpu(name: &str, value: &str) -> bool {
    match name {
        "gres" | "tres-per-task" => value.split(',').any(is_gpu),
        // A job that has its nodes to itself is given all their GPUs.
        "exclusive" => !matches!(value, "user" | "mcs"),
        _ => (name == "gpus" || name.starts_with("gpus-per-")) && is_more_than_none(value),
    }
}

/// Reads a generic resource such as `gpu:a100:2` or `gres/gpu=1`. Shards and MPS are parts of a GPU.
fn is_gpu(resource: &str) -> bool {
    let mut fields = resource.split([':', '=', '/']);
    let name = fields.find(|field| *field != "gres");
    matches!(name, Some("gpu" | "shard" | "mps")) && is_more_than_none(resource)
}
