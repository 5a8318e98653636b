//! The functions of `.modulerc.lua`.

use super::arguments::Call;
use super::{Answer, Failure, verbs};
use crate::diagnostic::Diagnostic;
use crate::lang::script::Script;
use crate::lang::script::rules::RuleBook;
use crate::modulefile::{Audience, Hiding, Subject, Verdict};

pub fn call(book: &mut RuleBook, script: &mut Script, call: &Call) -> Answer {
    match call.name {
        "module_version" => book.version(&call.text(0)?, &call.texts()?[1..], call.line())?,
        "module_alias" => book.alias(&call.text(0)?, &call.text(1)?, call.line())?,
        "module_virtual" => {
            book.virtual_module(&call.text(0)?, &call.text(1)?, script.file.folder())
        }
        "hide_version" | "hide_modulefile" => book.judge(
            &call.text(0)?,
            Verdict::Hide(Hiding::Plain),
            Audience::default(),
        )?,
        "hide" | "hideRegex" => {
            let hiding = match call.option_text("kind")?.as_deref() {
                None | Some("hidden") => Hiding::Plain,
                Some("soft") => Hiding::Soft,
                Some("hard") => Hiding::Hard,
                Some(other) => {
                    return Err(Diagnostic::fault(format!("`kind` cannot be `{other}`"))
                        .expected(other, &["hidden", "soft", "hard"])
                        .into());
                }
            };
            judge(book, call, &Verdict::Hide(hiding))?;
        }
        "forbid" | "forbidRegex" => judge(
            book,
            call,
            &Verdict::Forbid(call.option_text("message")?.unwrap_or_default()),
        )?,
        _ => return verbs::call(script, call),
    }
    call.give(())
}

fn judge(book: &mut RuleBook, call: &Call, verdict: &Verdict) -> Result<(), Failure> {
    let audience = Audience {
        users: call.option_texts("userA")?,
        groups: call.option_texts("groupA")?,
        not_users: call.option_texts("notUserA")?,
        not_groups: call.option_texts("notGroupA")?,
        before: call.option_text("before")?,
        after: call.option_text("after")?,
    };
    let names = [call.option_texts("name")?, call.option_texts("nameA")?].concat();
    if names.is_empty() {
        return Err(Diagnostic::fault(format!("write {}{{name=\"…\"}}", call.name)).into());
    }
    for name in names {
        match call.name.ends_with("Regex") {
            true => {
                book.judge_subject(Subject::Pattern(name), verdict.clone(), audience.clone())?
            }
            false => book.judge(&name, verdict.clone(), audience.clone())?,
        }
    }
    Ok(())
}
