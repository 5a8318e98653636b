//! The Tcl modulefile commands of both older tools that act on modules and on the user's shell.

use std::os::unix::ffi::OsStrExt;

use bstr::{BString, ByteSlice};

use super::options::Words;
use super::{Answer, Call, queries};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{End, Kind, Op, Value, split};
use crate::lang::script::{PathEdit, Script, Timing, without_last_semicolon};
use crate::modulefile::{Bond, Directive, Mode, Moment};
use crate::shell::Shell;

/// The file waits for these, which give a value or end it.
#[rustfmt::skip]
pub const WAITED_FOR: &[&str] = &[
    "system", "exit", "variant", "getvariant",
    "module-info", "is-loaded", "is-avail", "is-used", "is-saved", "getenv", "uname", "versioncmp", "lsb-release",
];

/// These may fail, so the file waits for them if it could catch that; else only before it does something
/// of its own, such as writing a file.
#[rustfmt::skip]
pub const FALLIBLE: &[&str] = &[
    "module", "depends-on", "depends-on-any", "prereq", "prereq-any", "prereq-all", "always-load", "conflict",
    "family", "require-fullname", "source-sh",
];

/// These are sent along with the next one that is waited for.
#[rustfmt::skip]
pub const QUEUED: &[&str] = &[
    "setenv", "pushenv", "unsetenv", "prepend-path", "append-path", "remove-path", "set-alias", "unset-alias",
    "set-function", "unset-function", "complete", "uncomplete", "chdir", "add-property", "remove-property",
    "report", "reportWarning", "reportError", "haveDynamicMPATH",
    "module-version", "module-alias", "module-virtual", "module-hide", "module-forbid", "module-tag", "module-warn",
    "hide-version", "hide-modulefile", "modulepath-label", "modulepath-ignore",
    "x-resource", "module-log", "module-trace", "module-user", "module-verbosity",
];

/// A load passes over these.
pub const DESCRIBING: &[&str] = &["module-whatis", "module-help", "extensions"];

pub fn all() -> impl Iterator<Item = &'static str> {
    WAITED_FOR
        .iter()
        .chain(FALLIBLE)
        .chain(QUEUED)
        .chain(DESCRIBING)
        .copied()
}

pub(super) fn call(script: &mut Script, call: &Call) -> Answer {
    if edit(script, call)? || relate(script, call)? || speak(script, call)? {
        Ok(Vec::new())
    } else {
        queries::call(script, call)
    }
}

/// Variables, aliases and functions. False if the call is not one of these.
fn edit(script: &mut Script, call: &Call) -> Result<bool> {
    let like_lmod = script.dialect().tcl_like_lmod;
    let plain = || Words::leading(call, "");
    match call.name {
        "setenv" | "pushenv" => {
            let words =
                Words::leading(call, "--set-if-undef --respect -respect -r --mode= -mode=")?;
            let value = if like_lmod {
                words
                    .bytes(1)?
                    .trim_end_with(|c| "\r\n ".contains(c))
                    .into()
            } else {
                script.with_home(words.bytes(1)?)
            };
            if words.operands.len() > 2 && !like_lmod {
                return Err(Diagnostic::fault(format!(
                    "`{}` takes a name and one value",
                    call.name
                ))
                .hint("put quotes around the value".to_owned()));
            }
            if !words.has("--set-if-undef --respect -respect -r")
                || script.variable(&words.text(0)?).is_none()
            {
                script.edit(
                    Kind::Variable,
                    &words.text(0)?,
                    Op::Set(value),
                    words.timing(),
                )?;
            }
        }
        "unsetenv" => {
            let words = Words::leading(call, "--unset-on-unload --noop-on-unload --mode= -mode=")?;
            script.edit(Kind::Variable, &words.text(0)?, Op::Unset, words.timing())?;
            let at_unload = words
                .bytes(1)
                .ok()
                .filter(|value| !value.is_empty())
                .map(|value| Op::Set(value.into()));
            if let Some(op) = at_unload
                .filter(|_| !like_lmod && !words.has("--noop-on-unload"))
                .or(words.has("--unset-on-unload").then_some(Op::Unset))
            {
                script.edit(Kind::Variable, &words.text(0)?, op, AT_UNLOAD)?;
            }
        }
        "prepend-path" => add_path(script, call, End::Front)?,
        "append-path" => add_path(script, call, End::Back)?,
        "remove-path" => remove_path(script, call)?,
        "set-alias" => {
            let (name, body) = (plain()?.text(0)?, plain()?.bytes(1)?);
            let body = if like_lmod {
                without_last_semicolon(body.trim_ascii_end())
            } else {
                body
            };
            script.edit(Kind::Alias, &name, Op::Set(body.into()), Timing::Usual)?;
        }
        "unset-alias" => script.edit(Kind::Alias, &plain()?.text(0)?, Op::Unset, Timing::Usual)?,
        "set-function" => {
            script.define_function(&plain()?.text(0)?, Some((plain()?.bytes(1)?, b"")))?;
            if !like_lmod {
                script.edit(
                    Kind::FunctionExport,
                    &plain()?.text(0)?,
                    Op::Set("".into()),
                    Timing::Usual,
                )?;
            }
        }
        "unset-function" => script.define_function(&plain()?.text(0)?, None)?,
        "complete" => script.define_completion(
            &plain()?.text(0)?,
            &plain()?.text(1)?,
            Some(&bstr::join(" ", &call.arguments[2..])),
        )?,
        "uncomplete" => {
            let name = plain()?.text(0)?;
            ["bash", "tcsh", "fish"]
                .into_iter()
                .try_for_each(|shell| script.define_completion(shell, &name, None))?;
        }
        "source-sh" => {
            let words = Words::leading(call, "")?;
            let line = Shell::Sh.command(words.operands.iter().skip(1).map(|word| &word[..]));
            script.source(
                &words.text(0)?,
                line.as_bytes().trim_ascii_end(),
                Some(words.bytes(1)?),
            )?;
        }
        "chdir" if script.host.mode() == Mode::Unload => {}
        "chdir" => {
            let line = script
                .languages
                .invocation
                .shell
                .command([b"cd", plain()?.bytes(0)?]);
            script
                .host
                .perform(Directive::Code(Moment::After, line.as_bytes().to_vec()))?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}

const AT_UNLOAD: Timing = Timing::Only {
    load: false,
    unload: true,
};
const SEPARATOR: &str = "-d --delim -delim";

fn add_path(script: &mut Script, call: &Call, end: End) -> Result<()> {
    let words = Words::leading(
        call,
        "-d= --delim= -delim= --duplicates --ignore-refcount --mode= -mode=",
    )?;
    let separator = words.value(SEPARATOR).unwrap_or(b":");
    words.bytes(1)?;
    // To Lmod a number after the value is a priority; to Environment Modules it is one more value.
    let priority = words
        .text(2)
        .ok()
        .and_then(|word| word.parse().ok())
        .filter(|_| script.dialect().tcl_like_lmod);
    let value = bstr::join(
        separator,
        &words.operands[1..if priority.is_some() {
            2
        } else {
            words.operands.len()
        }],
    );
    let edit = PathEdit {
        end: Some(end),
        value: &value,
        separator,
        priority: priority.unwrap_or(0),
        duplicates: words.has("--duplicates"),
    };
    script.edit_path(&words.text(0)?, edit, words.timing())
}

fn remove_path(script: &mut Script, call: &Call) -> Result<()> {
    const ON_UNLOAD: [(&str, Option<Option<End>>); 4] = [
        ("--noop-on-unload", None),
        ("--remove-on-unload", Some(None)),
        ("--append-on-unload", Some(Some(End::Back))),
        ("--prepend-on-unload", Some(Some(End::Front))),
    ];
    let known = ON_UNLOAD.iter().fold(
        "-d= --delim= -delim= --index --glob --mode= -mode=".to_owned(),
        |known, (option, _)| known + " " + option,
    );
    let words = Words::leading(call, &known)?;
    let (name, separator) = (words.text(0)?, words.value(SEPARATOR).unwrap_or(b":"));
    words.bytes(1)?;
    // The option may also follow the values, and be followed by other values for the unload.
    let mut groups =
        words.operands[1..].split(|word| ON_UNLOAD.iter().any(|(option, _)| word == option));
    let mut values: Vec<BString> = groups
        .next()
        .unwrap_or_default()
        .iter()
        .map(|&word| word.clone())
        .collect();
    let at_unload = groups
        .next()
        .filter(|group| !group.is_empty())
        .map(|group| bstr::join(separator, group));
    if words.has("--index --glob") {
        let now = script.variable(&name).unwrap_or_default();
        let is_meant = |index: usize, entry: &[u8]| match words.has("--index") {
            true => values.contains(&index.to_string().into()),
            false => values.iter().any(|pattern| glob(pattern, entry)),
        };
        values = split(&now, separator)
            .enumerate()
            .filter(|(index, entry)| is_meant(*index, entry))
            .map(|(_, entry)| entry.into())
            .collect();
    }
    let value = bstr::join(separator, &values);
    let edit = |end, value| PathEdit {
        end,
        value,
        separator,
        priority: 0,
        duplicates: false,
    };
    if !values.is_empty() && (script.host.mode() != Mode::Unload || script.dialect().tcl_like_lmod)
    {
        script.edit_path(&name, edit(None, &value), words.timing())?;
    }
    match ON_UNLOAD
        .iter()
        .find(|(option, _)| call.arguments.iter().any(|word| word == option))
    {
        Some((_, Some(end))) => script.edit_path(
            &name,
            edit(*end, at_unload.as_ref().unwrap_or(&value)),
            AT_UNLOAD,
        ),
        _ => Ok(()),
    }
}

/// `*` and `?`, as `remove-path --glob` has them.
fn glob(pattern: &[u8], text: &[u8]) -> bool {
    match (pattern, text) {
        ([b'*', rest @ ..], _) => (0..=text.len()).any(|skipped| glob(rest, &text[skipped..])),
        ([wanted, pattern @ ..], [found, text @ ..]) => {
            (wanted == found || *wanted == b'?') && glob(pattern, text)
        }
        _ => pattern.is_empty() && text.is_empty(),
    }
}

/// Other modules.
fn relate(script: &mut Script, call: &Call) -> Result<bool> {
    let (verb, arguments) = match (call.name, call.arguments) {
        ("module", [verb, arguments @ ..]) => (format!("module {verb}"), arguments),
        ("module", []) => return Err(Diagnostic::fault("`module` needs a sub-command")),
        (name, arguments) => (name.to_owned(), arguments),
    };
    let words = || {
        Words::anywhere(
            &verb,
            arguments,
            "--optional --tag= --not-req --mode= -mode= -f --force -s --silent -v --auto --no-auto",
        )
    };
    let mut require = |bond, each: bool, optional: bool| {
        let words = words()?;
        let bond = match bond {
            _ if words.timing() != Timing::Usual => Bond::Lasting,
            _ if words
                .option_text("--tag")
                .is_some_and(|tags| tags.contains("keep-loaded")) =>
            {
                Bond::Always
            }
            bond => bond,
        };
        match (
            script.is_time(words.timing())?,
            each,
            optional || words.has("--optional"),
        ) {
            (false, ..) => Ok(()),
            (_, true, optional) => script.require_each(&words.modules(), bond, optional, call.line),
            (_, false, optional) => script.require(&words.modules(), bond, optional, call.line),
        }
    };
    match verb.as_str() {
        "depends-on" => require(Bond::Depends, true, false)?,
        "depends-on-any" => require(Bond::Depends, false, false)?,
        "prereq" | "prereq-any" => require(Bond::Prereq, false, false)?,
        "prereq-all" => require(Bond::Prereq, true, false)?,
        "always-load" => require(Bond::Always, true, false)?,
        "module load" | "module add" => require(Bond::Load, true, false)?,
        "module try-load" | "module try-add" => require(Bond::Load, true, true)?,
        "module load-any" | "module add-any" => require(Bond::Load, false, false)?,
        "module unload" | "module rm" | "module del" | "module remove" | "module delete" => {
            unload(script, &words()?.modules(), &words()?, call)?
        }
        "module swap" | "module switch" => match &words()?.modules()[..] {
            [old, new] => {
                let others =
                    (crate::name::below(new, old).is_none() && new != old).then(|| old.clone());
                script.unload(std::slice::from_ref(old))?;
                unload(script, others.as_slice(), &words()?, call)?;
                script.require(std::slice::from_ref(new), Bond::Load, false, call.line)?;
            }
            [new] => {
                script.unload(&[new
                    .rsplit_once('/')
                    .map_or(new.as_str(), |(name, _)| name)
                    .to_owned()])?;
                script.require(std::slice::from_ref(new), Bond::Load, false, call.line)?;
            }
            _ => {
                return Err(Diagnostic::fault(
                    "`module switch` takes one or two modules",
                ));
            }
        },
        "module purge" => script.host.perform(Directive::Purge {
            force: words()?.has("-f --force"),
        })?,
        "module use" | "module unuse" => use_trees(script, &verb, arguments)?,
        "module prepend-path" | "module append-path" | "module remove-path" => {
            edit(
                script,
                &Call {
                    name: &verb["module ".len()..],
                    arguments,
                    line: call.line,
                },
            )?;
        }
        "conflict" => script.conflict(&words()?.modules(), call.line)?,
        "family" => script.host.perform(Directive::Family(words()?.text(0)?))?,
        "add-property" => script.add_property(&words()?.text(0)?, &words()?.text(1)?)?,
        "remove-property" => script.remove_property(&words()?.text(1)?)?,
        "haveDynamicMPATH" => {}
        "module list" | "module avail" | "module display" | "module show" | "module whatis"
        | "module help" => {
            script.warn(
                &format!("`{verb}` prints nothing in a modulefile in rmod"),
                call.line,
            )?;
        }
        "require-fullname" => script.require_full_name()?,
        _ if call.name == "module" => {
            return Err(Diagnostic::fault(format!(
                "`{verb}` cannot be used in a modulefile"
            )));
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// To Environment Modules, what a file unloads it also conflicts with.
fn unload(script: &mut Script, modules: &[String], words: &Words, call: &Call) -> Result<()> {
    let like_lmod = script.dialect().tcl_like_lmod;
    if like_lmod || script.host.mode() != Mode::Unload {
        script.unload(modules)?;
    }
    if like_lmod || modules.is_empty() || words.has("--not-req") {
        Ok(())
    } else {
        script.conflict(modules, call.line)
    }
}

fn use_trees(script: &mut Script, verb: &str, arguments: &[BString]) -> Result<()> {
    let words = Words::anywhere(
        verb,
        arguments,
        "-a --append -append -p --prepend -prepend --noop-on-unload --remove-on-unload",
    )?;
    let end = (verb == "module use").then(|| {
        if words.has("-a --append -append") {
            End::Back
        } else {
            End::Front
        }
    });
    let mut folders: Vec<_> = words
        .operands
        .iter()
        .filter(|folder| !folder.is_empty())
        .collect();
    if !script.dialect().tcl_like_lmod {
        match end {
            None if words.has("--remove-on-unload") && script.ask_mode().is_ok() => {}
            None if script.host.mode() == Mode::Unload => return Ok(()),
            Some(End::Front) => folders.reverse(),
            _ => {}
        }
    }
    for folder in folders {
        let folder = Value::from(&folder[..]);
        let is_relative = !folder.starts_with(b"~") && !folder.starts_with(b"$");
        let absolute = is_relative
            .then(|| std::path::absolute(folder.as_path()).ok())
            .flatten();
        let path: std::path::PathBuf = absolute
            .as_deref()
            .unwrap_or(folder.as_path())
            .components()
            .collect();
        let edit = PathEdit {
            end,
            value: path.as_os_str().as_bytes(),
            separator: b":",
            priority: 0,
            duplicates: false,
        };
        script.edit_path("MODULEPATH", edit, Timing::Usual)?;
    }
    Ok(())
}

/// Descriptions, messages and ways to stop.
fn speak(script: &mut Script, call: &Call) -> Result<bool> {
    let text = || bstr::join(" ", call.arguments).to_str_lossy().into_owned();
    match (call.name, call.arguments) {
        ("module-whatis", _) => script
            .host
            .perform(Directive::Whatis(text().trim_end().to_owned()))?,
        ("module-help", _) => script.host.perform(Directive::Help(text() + "\n"))?,
        ("extensions" | "provide", _) => script.extensions([text()])?,
        ("puts", [channel, text]) => match &channel[..] {
            b"help" => script.host.perform(Directive::Help(text.to_string()))?,
            b"stdout" => script.code(Moment::After, text)?,
            b"prestdout" => script.code(Moment::Before, text)?,
            _ => script.say(text)?,
        },
        ("report", _) => script.say((text() + "\n").as_bytes())?,
        ("reportError", _) if script.host.mode() == Mode::Load => {
            return Err(Diagnostic::refused(text()));
        }
        ("reportWarning" | "reportError", _) => script.warn(&text(), call.line)?,
        ("exit", _) => return Err(script.decline()),
        ("variant" | "getvariant", _) => {
            return Err(Diagnostic::fault(format!(
                "`{}`: rmod has no variants",
                call.name
            )));
        }
        (name, _) if QUEUED.contains(&name) => {
            script.warn(&format!("`{name}` has no effect here in rmod"), call.line)?
        }
        _ => return Ok(false),
    }
    Ok(true)
}
