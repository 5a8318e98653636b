//! The commands of `.modulerc` and `.version` files.

use super::options::{Grammar, Position, Spellings, Words};
use super::{Answer, Call, commands, messages, names, nothing, word};
use crate::diagnostic::Result;
use crate::lang::script::{RuleBook, Script};
use crate::modulefile::{Audience, Hiding, Subject, Verdict};

const RULES: [&str; 11] = [
    "module-version",
    "module-alias",
    "module-virtual",
    "module-hide",
    "module-hide-regex",
    "module-forbid",
    "module-forbid-regex",
    "module-tag",
    "module-warn",
    "hide-version",
    "hide-modulefile",
];

const SOFT: Spellings = &["--soft"];
const HARD: Spellings = &["--hard"];
const HIDDEN_LOADED: Spellings = &["--hidden-loaded"];
const BEFORE: Spellings = &["--before"];
const AFTER: Spellings = &["--after"];
const USER: Spellings = &["--user"];
const GROUP: Spellings = &["--group"];
const NOT_USER: Spellings = &["--not-user"];
const NOT_GROUP: Spellings = &["--not-group"];
const MESSAGE: Spellings = &["--message"];
const NEARLY_MESSAGE: Spellings = &["--nearly-message"];
const GRAMMAR: Grammar = Grammar {
    flags: &[SOFT, HARD, HIDDEN_LOADED],
    valued: &[
        BEFORE,
        AFTER,
        USER,
        GROUP,
        NOT_USER,
        NOT_GROUP,
        MESSAGE,
        NEARLY_MESSAGE,
    ],
    position: Position::Anywhere,
};

/// Whether a command states a rule.
fn is_rule(name: &[u8]) -> bool {
    RULES.iter().any(|rule| rule.as_bytes() == name)
}

/// Performs one command of a rule file, which may also use any modulefile command.
pub(super) fn call(book: &mut RuleBook, script: &mut Script, call: &Call) -> Answer {
    match (call.name, call.arguments) {
        // Lmod also takes the variable's name without its `s`.
        ("set", [name, ..]) if name == "ModuleVersion" && !script.dialect().rules_like_lmod => {}
        ("set", [_, version, ..]) if !may_give_default(script, version) => {}
        ("set", _) => book.default_version(&Words::plain(call)?.text(1)?),
        // Rules are still being read, so a name stands for itself.
        ("module-info", [subject, ..]) if subject == "version" => {
            return word(Words::plain(call)?.bytes(1)?);
        }
        ("module-info", [subject]) if subject == "name" && script.dialect().naming.tree_by_tree => {
            return word(own_name(script));
        }
        (name, _) if is_rule(name.as_bytes()) => match add_rule(book, script, call) {
            Ok(()) => {}
            // The rule is inside `catch` or `try`, so the file deals with the fault itself.
            Err(fault) if call.is_awaited => return Err(fault),
            Err(fault) => book.skip_rule(script.locate(fault, call.line)),
        },
        _ => return commands::call(script, call),
    }
    nothing()
}

/// Performs a rule that stands in a modulefile.
pub(super) fn in_modulefile(script: &mut Script, call: &Call) -> Answer {
    if !script.dialect().naming.modulefiles_give_rules {
        return messages::no_effect(script, call);
    }
    let file = script.file;
    let mut book = RuleBook::new(names::directory_of(&file.id));
    add_rule(&mut book, script, call)?;
    if let Some(inventory) = script.host.unobserved().inventory() {
        inventory.declare_rules(&file.path, book.rules);
    }
    nothing()
}

/// Environment Modules reads `ModulesVersion` only from `.version`, and only if it has one part.
fn may_give_default(script: &Script, version: &[u8]) -> bool {
    let is_usual = script.file.path.ends_with(".version") && !version.contains(&b'/');
    is_usual || !script.dialect().naming.tree_by_tree
}

/// A rule file is called by its path under the tree, as in `gcc/.modulerc`.
fn own_name(script: &Script) -> String {
    let file_name = script.file.path.file_name().unwrap_or_default();
    let name = format!("{}/{}", script.file.id.full(), file_name.display());
    name.trim_start_matches('/').to_owned()
}

fn add_rule(book: &mut RuleBook, script: &Script, call: &Call) -> Result<()> {
    match call.name {
        "module-version" => {
            let words = Words::plain(call)?;
            let module = words.text(0)?;
            let names = words.modules();
            // The module's own name may have spaces in it.
            let own_words = module.split_whitespace().count().max(1);
            let symbols = names.get(own_words..).unwrap_or_default();
            if script.dialect().naming.tree_by_tree {
                book.add_symbols(&book.module_name(&module).parse()?, symbols, call.line);
            } else {
                book.version(&module, symbols, call.line)?;
            }
        }
        "module-alias" => {
            let words = Words::plain(call)?;
            book.alias(&words.text(0)?, &words.text(1)?, call.line)?;
        }
        "module-virtual" => {
            let words = Words::plain(call)?;
            book.virtual_module(&words.text(0)?, &words.text(1)?, script, call.line)?;
        }
        _ => judge(book, script, call)?,
    }
    Ok(())
}

/// Hides, forbids, tags or warns of each module that the command names.
fn judge(book: &mut RuleBook, script: &Script, call: &Call) -> Result<()> {
    let words = Words::read(call, &GRAMMAR)?;
    words.require(1)?;
    let audience = audience(&words)?;
    let mut modules = words.modules().into_iter();
    let message = words.option_text(MESSAGE).unwrap_or_default();
    let verdict = match call.name {
        "module-forbid" | "module-forbid-regex" => Verdict::Forbid(message),
        "module-warn" => Verdict::Warn(message),
        "module-tag" => Verdict::Tag(modules.next().unwrap_or_default()),
        _ if words.has(HARD) => Verdict::Hide(Hiding::Hard),
        _ if words.has(SOFT) => Verdict::Hide(Hiding::Soft),
        _ => Verdict::Hide(Hiding::Plain),
    };
    let hides_loaded = matches!(verdict, Verdict::Hide(_)) && words.has(HIDDEN_LOADED);
    let mut verdicts = vec![verdict];
    verdicts.extend(hides_loaded.then_some(Verdict::HideLoaded));
    let mut modules: Vec<_> = modules.collect();
    if let Some(syntax) = &script.dialect().variants
        && !call.name.ends_with("-regex")
    {
        modules = syntax.every_reading(&modules);
    }
    for module in modules {
        for verdict in verdicts.iter().cloned() {
            if call.name.ends_with("-regex") {
                book.judge_subject(Subject::Pattern(module.clone()), verdict, audience.clone());
            } else {
                book.judge(&module, verdict, audience.clone())?;
            }
        }
    }
    Ok(())
}

fn audience(words: &Words) -> Result<Audience> {
    let date = |option| {
        let text = words.option_text(option);
        text.as_deref().map(Audience::parse_date).transpose()
    };
    Ok(Audience {
        users: words.option_list(USER),
        groups: words.option_list(GROUP),
        not_users: words.option_list(NOT_USER),
        not_groups: words.option_list(NOT_GROUP),
        before: date(BEFORE)?,
        after: date(AFTER)?,
        notice: words.option_text(NEARLY_MESSAGE),
    })
}
