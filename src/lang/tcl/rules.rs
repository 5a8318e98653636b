//! The commands of `.modulerc` and `.version`.

use bstr::{BString, ByteSlice};

use super::options::Words;
use super::{Answer, Call, commands};
use crate::diagnostic::Result;
use crate::lang::script::Script;
use crate::lang::script::rules::RuleBook;
use crate::modulefile::{Audience, Hiding, Verdict};

const RULES: [&str; 9] = [
    "module-version",
    "module-alias",
    "module-virtual",
    "module-hide",
    "module-forbid",
    "module-tag",
    "module-warn",
    "hide-version",
    "hide-modulefile",
];

pub(super) fn call(book: &mut RuleBook, script: &mut Script, call: &Call) -> Answer {
    let words = || Words::leading(call, "");
    match call.name {
        "set" => book.default_version(&words()?.text(1)?),
        "module-version" => book.version(&words()?.text(0)?, &words()?.modules()[1..], call.line)?,
        "module-alias" => book.alias(&words()?.text(0)?, &words()?.text(1)?, call.line)?,
        "module-virtual" => book.virtual_module(&words()?.text(0)?, &words()?.text(1)?, script.file.folder()),
        name if RULES.contains(&name) => judge(book, call)?,
        // Rules are still being read, so a name stands for itself.
        "module-info" if words()?.text(0)? == "version" => return Ok(vec![words()?.bytes(1)?.into()]),
        _ => return commands::call(script, call),
    }
    Ok(Vec::new())
}

fn judge(book: &mut RuleBook, call: &Call) -> Result<()> {
    let known = "--soft --hard --hidden-loaded --before= --after= --user= --group= --not-user= --not-group= --message= --nearly-message=";
    let words = Words::anywhere(call.name, call.arguments, known)?;
    let list =
        |option| words.option_text(option).iter().flat_map(|list| list.split_whitespace()).map(String::from).collect();
    let audience = Audience {
        users: list("--user"),
        groups: list("--group"),
        not_users: list("--not-user"),
        not_groups: list("--not-group"),
        before: words.option_text("--before"),
        after: words.option_text("--after"),
    };
    words.bytes(0)?;
    let (mut modules, message) = (words.modules(), words.option_text("--message").unwrap_or_default());
    let verdict = match call.name {
        "module-forbid" => Verdict::Forbid(message),
        "module-warn" => Verdict::Warn(message),
        "module-tag" => Verdict::Tag(modules.drain(..modules.len().min(1)).collect()),
        _ if words.has("--hard") => Verdict::Hide(Hiding::Hard),
        _ if words.has("--soft") => Verdict::Hide(Hiding::Soft),
        _ => Verdict::Hide(Hiding::Plain),
    };
    modules.iter().try_for_each(|module| book.judge(module, verdict.clone(), audience.clone()))
}

/// The commands of a file that has only rules, one a line, with nothing to substitute. Nearly all such
/// files are so, and Lua trees have them too; they should not have to start Tcl, or to have it.
pub fn literal_commands(source: &[u8]) -> Option<Vec<(u32, Vec<BString>)>> {
    let mut commands = Vec::new();
    for (line, number) in source.lines().map(<[u8]>::trim_ascii).zip(1..) {
        if line.ends_with(b"\\") {
            return None;
        }
        if line.is_empty() || line.starts_with(b"#") {
            continue;
        }
        let words = literal_words(line)?;
        let is_default = matches!(&words[..], [set, name, _] if set == "set" && name == "ModulesVersion");
        if !is_default && !RULES.iter().any(|rule| words[0] == *rule) {
            return None;
        }
        commands.push((number, words));
    }
    Some(commands)
}

fn literal_words(mut rest: &[u8]) -> Option<Vec<BString>> {
    let mut words = Vec::new();
    while let [first, after @ ..] = rest {
        let (word, after) = match first {
            b'"' => after.split_once_str("\"")?,
            b'{' => after.split_once_str("}")?,
            _ => rest.split_at(rest.find_byteset(" \t").unwrap_or(rest.len())),
        };
        if word.find_byteset("$[]{}\"\\;").is_some() || after.first().is_some_and(|next| !b" \t".contains(next)) {
            return None;
        }
        words.push(word.into());
        rest = after.trim_ascii_start();
    }
    Some(words)
}
