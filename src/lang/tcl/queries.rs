//! The Tcl commands that give a value.

use bstr::ByteSlice;

use super::options::{Grammar, Position, Spellings, Words};
use super::{Answer, Call, names, word};
use crate::lang::error::Error;
use crate::lang::script::Script;
use crate::modulefile::{Effect, Host, Mode};
use crate::name::{Request, VersionOrder};

const RETURN_VALUE: Spellings = &["--return-value"];
const GRAMMAR: Grammar = Grammar {
    flags: &[RETURN_VALUE],
    valued: &[],
    position: Position::Leading,
};

fn truth(answer: bool) -> Answer {
    word(if answer { "1" } else { "0" })
}

pub(super) fn getenv(script: &mut Script, call: &Call) -> Answer {
    let words = Words::read(call, &GRAMMAR)?;
    let name = words.text(0)?;
    if script.host.unobserved().shows_placeholders() && !words.has(RETURN_VALUE) {
        return word(format!("${name}"));
    }
    match script.variable(&name) {
        Some(value) => word(&*value),
        None => word(words.optional(1).unwrap_or_default()),
    }
}

pub(super) fn is_loaded(script: &mut Script, call: &Call) -> Answer {
    if call.arguments.is_empty() {
        return truth(!script.host.all_loaded().is_empty());
    }
    let modules = Words::read(call, &GRAMMAR)?.specs(script);
    truth(modules.iter().any(|module| is_loaded_as(script, module)))
}

/// Lmod's Tcl, unlike its Lua, does not take `a/1` for `a/1.2`.
fn is_loaded_as(script: &mut Script, module: &str) -> bool {
    let Some(id) = script.loaded(module) else {
        return false;
    };
    let is_shortened = module
        .parse()
        .is_ok_and(|asked: Request| asked.shortens(&id));
    !(is_shortened && script.dialect().tcl_like_lmod)
}

pub(super) fn is_available(script: &mut Script, call: &Call) -> Answer {
    let modules = Words::read(call, &GRAMMAR)?.specs(script);
    truth(modules.iter().any(|name| script.available(name).is_some()))
}

pub(super) fn is_used(script: &mut Script, call: &Call) -> Answer {
    let modulepath = script.variable("MODULEPATH").unwrap_or_default();
    if call.arguments.is_empty() {
        return truth(!modulepath.is_empty());
    }
    let typed = call.arguments.iter();
    let asked: Vec<_> = typed.map(|word| script.tree_path(word)).collect();
    let mut trees = std::env::split_paths(modulepath.as_path());
    truth(trees.any(|tree| asked.contains(&tree)))
}

pub(super) fn is_saved(script: &mut Script, call: &Call) -> Answer {
    script.note(Effect::ReadsUnlistedFiles);
    let Some(has_collection) = script.languages.has_collection.get() else {
        return truth(false);
    };
    if call.arguments.is_empty() {
        return truth(has_collection(script.languages, None));
    }
    let mut names = call.arguments.iter().map(|name| name.to_str_lossy());
    truth(names.any(|name| has_collection(script.languages, Some(&name))))
}

pub(super) fn versioncmp(_: &mut Script, call: &Call) -> Answer {
    let words = Words::read(call, &GRAMMAR)?;
    let order = VersionOrder::Dictionary.compare(&words.text(0)?, &words.text(1)?);
    word((order as i8).to_string())
}

pub(super) fn uname(script: &mut Script, call: &Call) -> Answer {
    let field = Words::read(call, &GRAMMAR)?.text(0)?;
    script.note(Effect::Machine);
    let facts = rustix::system::uname();
    let fact = match field.as_str() {
        "sysname" => facts.sysname(),
        "nodename" | "node" => facts.nodename(),
        "domain" => facts.domainname(),
        "release" => facts.release(),
        "version" => facts.version(),
        "machine" => facts.machine(),
        _ => return Err(Error::NoSuchUnameField(field).into()),
    };
    word(fact.to_bytes())
}

pub(super) fn lsb_release(script: &mut Script, call: &Call) -> Answer {
    let field = Words::read(call, &GRAMMAR)?.text(0)?;
    if !matches!(
        field.as_str(),
        "id" | "release" | "codename" | "description"
    ) {
        return Err(Error::NoSuchLsbField(field).into());
    }
    let line = format!("lsb_release -s --{field}");
    let finished = script.run_shell(line.as_bytes(), b"")?;
    if finished.status != 0 {
        return Err(Error::LsbReleaseFailed.into());
    }
    word(finished.stdout.trim_ascii())
}

/// It runs at unload too, which is how files undo what it did.
pub(super) fn system(script: &mut Script, call: &Call) -> Answer {
    if !script.ask_mode().acts() {
        return word("");
    }
    let finished = script.run_shell(&bstr::join(" ", call.arguments), b"")?;
    script.say(&finished.stdout)?;
    word(finished.status.to_string())
}

pub(super) fn module_info(script: &mut Script, call: &Call) -> Answer {
    let words = Words::read(call, &GRAMMAR)?;
    let subject = words.text(0)?;
    let argument = words.optional(1).unwrap_or_default().to_str_lossy();
    let argument = &*argument;
    match subject.as_str() {
        "mode" if argument == "switch" => truth(script.ask_command() == "switch"),
        "mode" => tell_or_compare(mode_names(script), argument),
        "command" => {
            // The command tells a load from an unload just as the mode does.
            script.ask_mode();
            tell_or_compare(&[script.ask_command()], argument)
        }
        "name" => word(script.file.id.full()),
        "specified" if script.dialect().completes_versions => word(script.asked_name()),
        "specified" => match script.host.asked() {
            // At unload the request holds the defaults too, which nobody has specified.
            Some(request) if script.host.mode() == Mode::Unload => word(request.text()),
            Some(request) => word(request.spec()),
            None => word(script.file.id.full()),
        },
        "shell" => tell_or_compare(&[script.ask_shell().name()], argument),
        "shelltype" => tell_or_compare(&[script.ask_shell().family()], argument),
        "type" => word("Tcl"),
        "flags" => word("0"),
        "tags" if argument.is_empty() => word(tags(script).join(" ")),
        "tags" => truth(tags(script).iter().any(|tag| tag == argument)),
        "user" if !argument.is_empty() => truth(false),
        "user" => word(""),
        "username" => tell_or_compare(&[script.ask_user().name()], argument),
        "usergroups" if argument.is_empty() => word(script.ask_user().group_names()),
        "usergroups" => truth(script.ask_user().is_in_group(argument)),
        "loaded" | "version" | "alias" | "symbols" => {
            names::module_info(script, &subject, argument)
        }
        _ => Err(Error::NoSuchModuleInfo(subject).into()),
    }
}

/// Lmod has no tags. They depend on rules, and on how the module was asked for.
fn tags(script: &mut Script) -> Vec<String> {
    if script.dialect().tcl_like_lmod {
        return Vec::new();
    }
    script.note(Effect::Command);
    let file = script.file;
    let mut tags = script.host.unobserved().tags(file);
    tags.sort();
    tags.dedup();
    tags
}

/// The names of the present mode, starting with the one that the dialect's tool gives.
fn mode_names(script: &mut Script) -> &'static [&'static str] {
    match script.ask_mode() {
        Mode::Load => &["load"],
        Mode::Unload if script.dialect().tcl_like_lmod => &["remove", "unload"],
        Mode::Unload => &["unload", "remove"],
        Mode::Show | Mode::CheckSyntax => &["display"],
        Mode::Refresh => &["refresh", "nonpersist"],
        Mode::Help => &["help"],
        Mode::Test => &["test"],
        Mode::Whatis | Mode::Spider => &["whatis"],
    }
}

/// Gives the first name or, if the file has offered a guess, whether that is one of the names.
fn tell_or_compare(names: &[&str], guess: &str) -> Answer {
    if guess.is_empty() {
        return word(names[0]);
    }
    truth(names.contains(&guess))
}
