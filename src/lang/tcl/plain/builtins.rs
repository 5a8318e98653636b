//! The commands and operators of Tcl's that a plain file may use for their values.
//!
//! Each is worked out here only for everyday values. For any other, such as a path with `~` or a
//! number with a sign, it gives `None`, and `tclsh` is asked for that one value.

use std::fs::Metadata;

use bstr::{BString, ByteSlice};

use super::term::{Arguments, Term};
use crate::name::VersionOrder;

/// A command whose value depends on nothing that the file has defined.
pub(super) struct Builtin {
    pub name: &'static str,
    pub subcommand: Option<&'static str>,
    /// How many further arguments it takes, if that is fixed.
    count: Option<usize>,
    pub value: Value,
    /// Its argument is a path, at which it looks.
    pub tests_a_file: bool,
}

type Value = fn(&[BString]) -> Option<BString>;

const fn command(name: &'static str, count: Option<usize>, value: Value) -> Builtin {
    Builtin {
        name,
        subcommand: None,
        count,
        value,
        tests_a_file: false,
    }
}

impl Builtin {
    const fn with(mut self, subcommand: &'static str) -> Self {
        self.subcommand = Some(subcommand);
        self
    }

    /// The term for a use of the command, which is its value if that is known already.
    pub fn applied_to<'a>(&'static self, arguments: Arguments<'a>) -> Option<Term<'a>> {
        let given = arguments.words.len();
        if self.count.is_some_and(|count| count != given) {
            return None;
        }
        let words = arguments.words.iter();
        let constants: Option<Vec<BString>> =
            words.map(|word| Some(word.constant()?.into())).collect();
        let known = constants.filter(|_| !self.tests_a_file);
        Some(match known.and_then(|words| (self.value)(&words)) {
            Some(value) => Term::Text(Vec::from(value).into()),
            None => Term::Builtin(self, arguments),
        })
    }
}

const fn file_test(subcommand: &'static str, value: Value) -> Builtin {
    let mut builtin = command("file", Some(1), value).with(subcommand);
    builtin.tests_a_file = true;
    builtin
}

#[rustfmt::skip]
static COMMANDS: [Builtin; 12] = [
    file_test("exists", |words| is_there(&words[0], |_| true)),
    file_test("isdirectory", |words| is_there(&words[0], Metadata::is_dir)),
    file_test("isfile", |words| is_there(&words[0], Metadata::is_file)),
    command("file", None, join_path).with("join"),
    command("file", Some(1), |words| Some(split_path(&words[0])?.0.into())).with("dirname"),
    command("file", Some(1), |words| Some(split_path(&words[0])?.1.into())).with("tail"),
    command("string", Some(2), |words| truth(words[0] == words[1])).with("equal"),
    command("concat", None, concat),
    command("list", None, list),
    command("llength", Some(1), |words| Some(simple_list(&words[0])?.len().to_string().into())),
    command("lindex", Some(2), item),
    command("lsort", Some(1), sort_versions).with("-dictionary"),
];

/// What `if`, `&&` and `||` make of a value.
pub(super) static TRUTH: Builtin = command("tcl::mathfunc::bool", Some(1), |words| {
    truth(integer(&words[0])? != 0)
});
pub(super) static NOT: Builtin = command("tcl::mathop::!", Some(1), |words| {
    truth(integer(&words[0])? == 0)
});
#[rustfmt::skip]
pub(super) static COMPARISONS: [(&str, Builtin); 4] = [
    ("==", command("tcl::mathop::==", Some(2), |words| truth(are_equal(words)?))),
    ("!=", command("tcl::mathop::!=", Some(2), |words| truth(!are_equal(words)?))),
    ("eq ", command("tcl::mathop::eq", Some(2), |words| truth(words[0] == words[1]))),
    ("ne ", command("tcl::mathop::ne", Some(2), |words| truth(words[0] != words[1]))),
];

/// The commands with this name, which differ in their subcommands.
pub(super) fn named(name: &str) -> impl Iterator<Item = &'static Builtin> {
    COMMANDS.iter().filter(move |builtin| builtin.name == name)
}

fn truth(answer: bool) -> Option<BString> {
    Some(if answer { "1" } else { "0" }.into())
}

/// A number that is written in its usual way. To Tcl 8 a leading zero means octal.
pub(super) fn integer(word: &[u8]) -> Option<u32> {
    match word {
        [b'0'] => Some(0),
        [b'1'] => Some(1),
        [b'1'..=b'9', ..] => word.to_str().ok()?.parse().ok(),
        _ => None,
    }
}

/// `==` compares two numbers by their values, and all else as text.
fn are_equal(words: &[BString]) -> Option<bool> {
    let is_text = words.iter().any(|word| is_no_number(word));
    let are_usual = words.iter().all(|word| integer(word).is_some());
    (is_text || are_usual).then(|| words[0] == words[1])
}

fn is_no_number(word: &[u8]) -> bool {
    let Some(first) = word.first() else {
        return true;
    };
    let start = word[..word.len().min(3)].to_ascii_lowercase();
    let is_name = first.is_ascii_alphabetic() && start != b"inf" && start != b"nan";
    is_name || *first == b'/' || word.find_iter(".").count() > 1
}

/// Whether a word stands for itself in a list.
fn is_simple_item(word: &[u8]) -> bool {
    let is_simple = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.+-/:,=@".contains(byte);
    !word.is_empty() && word.iter().all(is_simple)
}

/// The items of a list that has no quoting in it.
pub(super) fn simple_list(text: &[u8]) -> Option<Vec<&[u8]>> {
    let items = text.split(|byte| b" \t\n".contains(byte));
    let items = items.filter(|item| !item.is_empty());
    items
        .map(|item| is_simple_item(item).then_some(item))
        .collect()
}

fn list(words: &[BString]) -> Option<BString> {
    let are_simple = words.iter().all(|word| is_simple_item(word));
    are_simple.then(|| bstr::join(" ", words).into())
}

fn concat(words: &[BString]) -> Option<BString> {
    match words {
        [word] if word.is_empty() => Some(word.clone()),
        _ => list(words),
    }
}

fn item(words: &[BString]) -> Option<BString> {
    let items = simple_list(&words[0])?;
    let found = items.get(integer(&words[1])? as usize);
    Some(found.copied().unwrap_or_default().into())
}

/// EasyBuild compares the tool's version with another by sorting the two.
fn sort_versions(words: &[BString]) -> Option<BString> {
    let mut versions = Vec::new();
    for item in simple_list(&words[0])? {
        let is_version = item.split_str(".").all(|part| integer(part).is_some());
        versions.push(item.to_str().ok().filter(|_| is_version)?);
    }
    versions.sort_by(|one, other| VersionOrder::Dictionary.compare(one, other));
    Some(versions.join(" ").into())
}

/// Whether Tcl leaves a path as it is. It tidies some, and gives `~` a meaning.
fn is_tidy(path: &[u8]) -> bool {
    let is_usual = |part: &[u8]| !matches!(part, b"" | b"." | b".." | [b'~', ..]);
    let mut parts = path.strip_prefix(b"/").unwrap_or(path).split_str("/");
    !path.contains(&0) && parts.all(is_usual)
}

fn is_there(path: &[u8], is_wanted: fn(&Metadata) -> bool) -> Option<BString> {
    if !is_tidy(path) || !path.starts_with(b"/") {
        return None;
    }
    let found = path.to_path().ok()?.metadata();
    truth(found.is_ok_and(|found| is_wanted(&found)))
}

fn join_path(parts: &[BString]) -> Option<BString> {
    if parts.is_empty() || !parts.iter().all(|part| is_tidy(part)) {
        return None;
    }
    let start = parts.iter().rposition(|part| part.starts_with(b"/"));
    Some(bstr::join("/", &parts[start.unwrap_or(0)..]).into())
}

/// The directory and the last part of a path.
fn split_path(path: &[u8]) -> Option<(&[u8], &[u8])> {
    is_tidy(path).then(|| match path.rsplit_once_str("/") {
        Some((b"", tail)) => (&b"/"[..], tail),
        Some(parts) => parts,
        None => (&b"."[..], path),
    })
}
