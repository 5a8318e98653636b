//! The commands of `.modulerc` and `.version`.

use super::options::Words;
use super::{Answer, Call, commands};
use crate::diagnostic::Result;
use crate::lang::script::Script;
use crate::lang::script::rules::RuleBook;
use crate::modulefile::{Audience, Hiding, Verdict};

pub const RULES: [&str; 9] = [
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
        "module-version" => {
            book.version(&words()?.text(0)?, &words()?.modules()[1..], call.line)?
        }
        "module-alias" => book.alias(&words()?.text(0)?, &words()?.text(1)?, call.line)?,
        "module-virtual" => {
            book.virtual_module(&words()?.text(0)?, &words()?.text(1)?, script.file.folder())
        }
        name if RULES.contains(&name) => judge(book, call)?,
        // Rules are still being read, so a name stands for itself.
        "module-info" if words()?.text(0)? == "version" => {
            return Ok(vec![words()?.bytes(1)?.into()]);
        }
        _ => return commands::call(script, call),
    }
    Ok(Vec::new())
}

fn judge(book: &mut RuleBook, call: &Call) -> Result<()> {
    let known = "--soft --hard --hidden-loaded --before= --after= --user= --group= --not-user= --not-group= --message= --nearly-message=";
    let words = Words::anywhere(call.name, call.arguments, known)?;
    let list = |option| {
        words
            .option_text(option)
            .iter()
            .flat_map(|list| list.split_whitespace())
            .map(String::from)
            .collect()
    };
    let audience = Audience {
        users: list("--user"),
        groups: list("--group"),
        not_users: list("--not-user"),
        not_groups: list("--not-group"),
        before: words.option_text("--before"),
        after: words.option_text("--after"),
    };
    words.bytes(0)?;
    let (mut modules, message) = (
        words.modules(),
        words.option_text("--message").unwrap_or_default(),
    );
    let verdict = match call.name {
        "module-forbid" => Verdict::Forbid(message),
        "module-warn" => Verdict::Warn(message),
        "module-tag" => Verdict::Tag(modules.drain(..modules.len().min(1)).collect()),
        _ if words.has("--hard") => Verdict::Hide(Hiding::Hard),
        _ if words.has("--soft") => Verdict::Hide(Hiding::Soft),
        _ => Verdict::Hide(Hiding::Plain),
    };
    modules
        .iter()
        .try_for_each(|module| book.judge(module, verdict.clone(), audience.clone()))
}
