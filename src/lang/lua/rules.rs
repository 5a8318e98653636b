//! The functions of `.modulerc.lua`.

use super::arguments::Call;
use super::{Answer, Failure, nothing, verbs};
use crate::diagnostic::Result;
use crate::lang::error::Error;
use crate::lang::script::{RuleBook, Script};
use crate::modulefile::{Audience, Hiding, Subject, Verdict};

/// Performs one call of a rule file, which may also use any modulefile function.
pub(super) fn call(book: &mut RuleBook, script: &mut Script, call: &Call) -> Answer {
    match add_rule(book, script, call) {
        Ok(Statement::Rule) => {}
        Ok(Statement::Other) => return verbs::call(script, call),
        Err(Failure::Rmod(fault)) => book.skip_rule(script.locate(fault, call.line())),
        Err(Failure::Lua(error)) => return Err(error.into()),
    }
    nothing()
}

/// What a call in a rule file turned out to be.
enum Statement {
    Rule,
    Other,
}

fn add_rule(book: &mut RuleBook, script: &Script, call: &Call) -> Result<Statement, Failure> {
    match call.name {
        "module_version" => book.version(&call.text(0)?, &call.texts()?[1..], call.line())?,
        "module_alias" => book.alias(&call.text(0)?, &call.text(1)?, call.line())?,
        "module_virtual" => {
            book.virtual_module(&call.text(0)?, &call.text(1)?, script, call.line())?;
        }
        "hide_version" | "hide_modulefile" => {
            let verdict = Verdict::Hide(Hiding::Plain);
            book.judge(&call.text(0)?, verdict, Audience::default())?;
        }
        "hide" | "hideRegex" => {
            judge(book, call, &Verdict::Hide(hiding(call)?))?;
            if call.option("hidden_loaded").as_boolean() == Some(true) {
                judge(book, call, &Verdict::HideLoaded)?;
            }
        }
        "forbid" | "forbidRegex" => {
            let message = call.option_text("message")?.unwrap_or_default();
            judge(book, call, &Verdict::Forbid(message))?;
        }
        _ => return Ok(Statement::Other),
    }
    Ok(Statement::Rule)
}

/// Refuses a rule in a modulefile.
pub(super) fn misplaced(_: &mut Script, call: &Call) -> Answer {
    Err(Error::RuleInModulefile(call.name.to_owned()).into())
}

fn hiding(call: &Call) -> Result<Hiding> {
    match call.option_text("kind")?.as_deref() {
        None | Some("hidden") => Ok(Hiding::Plain),
        Some("soft") => Ok(Hiding::Soft),
        Some("hard") => Ok(Hiding::Hard),
        Some(other) => Err(Error::BadHiding(other.to_owned()).into()),
    }
}

/// Passes the verdict on each name, or each pattern, that the call gives.
fn judge(book: &mut RuleBook, call: &Call, verdict: &Verdict) -> Result<(), Failure> {
    let audience = audience(call)?;
    let names = [call.option_texts("name")?, call.option_texts("nameA")?].concat();
    if names.is_empty() {
        return Err(Error::RuleWithoutName(call.name.to_owned()).into());
    }
    for name in names {
        if matches!(call.name, "hideRegex" | "forbidRegex") {
            book.judge_subject(Subject::Pattern(name), verdict.clone(), audience.clone());
        } else {
            book.judge(&name, verdict.clone(), audience.clone())?;
        }
    }
    Ok(())
}

fn audience(call: &Call) -> Result<Audience, Failure> {
    let date = |key| -> Result<_> {
        let text = call.option_text(key)?;
        Ok(text.as_deref().map(Audience::parse_date).transpose()?)
    };
    Ok(Audience {
        users: call.option_texts("userA")?,
        groups: call.option_texts("groupA")?,
        not_users: call.option_texts("notUserA")?,
        not_groups: call.option_texts("notGroupA")?,
        before: date("before")?,
        after: date("after")?,
        notice: call.option_text("nearly_message")?,
    })
}
