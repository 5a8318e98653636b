//! The Tcl commands that load, unload, require or exclude other modules.

use std::slice;

use bstr::ByteSlice;

use super::options::{Grammar, MODE, Position, Spellings, Words};
use super::{Answer, Call, nothing, paths, trees};
use crate::diagnostic::Result;
use crate::lang::error::Error;
use crate::lang::script::{Demand, Script, Timing};
use crate::modulefile::{Bond, Directive, Host, Mode, Terms, Urgency};
use crate::name::{self, Request};

const OPTIONAL: Spellings = &["--optional"];
const TAG: Spellings = &["--tag"];
const MODULEPATH: Spellings = &["--modulepath"];
const NOT_REQUIRED: Spellings = &["--not-req"];
const FORCE: Spellings = &["-f", "--force"];
const IGNORED: Spellings = &["-s", "--silent", "-v", "--auto", "--no-auto"];
const GRAMMAR: Grammar = Grammar {
    flags: &[OPTIONAL, NOT_REQUIRED, FORCE, IGNORED],
    valued: &[TAG, MODE, MODULEPATH],
    position: Position::Anywhere,
};

pub(super) fn depends_on(script: &mut Script, call: &Call) -> Answer {
    require(script, call, Demand::each(Bond::Depends))
}

pub(super) fn depends_on_any(script: &mut Script, call: &Call) -> Answer {
    require(script, call, Demand::any(Bond::Depends))
}

pub(super) fn prereq_all(script: &mut Script, call: &Call) -> Answer {
    require(script, call, Demand::each(Bond::Prereq))
}

pub(super) fn prereq_any(script: &mut Script, call: &Call) -> Answer {
    require(script, call, Demand::any(Bond::Prereq))
}

pub(super) fn always_load(script: &mut Script, call: &Call) -> Answer {
    require(script, call, Demand::each(Bond::Always))
}

fn require(script: &mut Script, call: &Call, mut demand: Demand) -> Answer {
    let words = Words::read(call, &GRAMMAR)?;
    let timing = words.timing();
    let terms = terms(script, &words, demand.bond);
    let handles_tags = script.dialect().handling.is_some();
    if timing != Timing::Usual {
        demand.bond = Bond::Lasting;
    } else if terms.tags.iter().any(|tag| tag == "keep-loaded") && !handles_tags {
        demand.bond = Bond::Always;
    }
    if words.has(OPTIONAL) {
        demand = demand.optional();
    }
    if script.is_time(timing) {
        let modules = words.specs(script);
        script.require_on(&modules, demand, terms, call.line)?;
    }
    nothing()
}

/// What the options of a requirement say.
fn terms(script: &Script, words: &Words, bond: Bond) -> Terms {
    let list = |option| {
        let items = words.value(option).unwrap_or_default().split_str(":");
        items.filter(|item| !item.is_empty())
    };
    let absolute = |item: &[u8]| std::path::absolute(item.to_path().ok()?).ok();
    Terms {
        urgency: if words.has(OPTIONAL) {
            Urgency::IfItLoads
        } else {
            Urgency::Required
        },
        is_unrecorded: bond == Bond::Load && is_unrecorded(script, words),
        tags: list(TAG).map(|tag| tag.to_str_lossy().into()).collect(),
        directories: list(MODULEPATH).filter_map(absolute).collect(),
    }
}

/// Whether a `module` line only loads or unloads, and is no requirement or conflict.
fn is_unrecorded(script: &Script, words: &Words) -> bool {
    let handling = script.dialect().handling.as_ref();
    handling.is_some_and(|site| words.has(NOT_REQUIRED) || !site.loads_are_requirements)
}

/// `module SUB-COMMAND …` inside a modulefile.
pub(super) fn module(script: &mut Script, call: &Call) -> Answer {
    let [sub_command, arguments @ ..] = call.arguments else {
        return Err(Error::NoSubCommand.into());
    };
    let sub_command = sub_command.to_str_lossy();
    let call = &Call {
        name: &format!("module {sub_command}"),
        arguments,
        ..*call
    };
    match &*sub_command {
        "load" | "add" => require(script, call, Demand::each(Bond::Load)),
        "try-load" | "try-add" => require(script, call, Demand::each(Bond::Load).optional()),
        "load-any" | "add-any" => require(script, call, Demand::any(Bond::Load)),
        "unload" | "rm" | "del" | "remove" | "delete" => unload(script, call),
        "swap" | "switch" => switch(script, call),
        "purge" => purge(script, call),
        "use" => trees::use_trees(script, call),
        "unuse" => trees::unuse_trees(script, call),
        "config" => super::config::config(script, call),
        "prepend-path" => paths::prepend_path(script, call),
        "append-path" => paths::append_path(script, call),
        "remove-path" => paths::remove_path(script, call),
        "list" | "avail" | "display" | "show" | "whatis" | "help" | "aliases" | "search"
        | "apropos" | "keyword" | "savelist" | "saveshow" | "test" => {
            script.warn(Error::PrintsNothing(call.name.to_owned()), call.line)?;
            nothing()
        }
        _ => Err(Error::NotInModulefile(call.name.to_owned()).into()),
    }
}

fn unload(script: &mut Script, call: &Call) -> Answer {
    let words = Words::read(call, &GRAMMAR)?;
    let modules = words.specs(script);
    if script.dialect().tcl_like_lmod || script.host.mode() != Mode::Unload {
        script.unload(&modules)?;
    }
    keep_out(script, &modules, &words, call)?;
    nothing()
}

/// To Environment Modules, what a file unloads it also conflicts with.
fn keep_out(script: &mut Script, modules: &[String], words: &Words, call: &Call) -> Result<()> {
    if script.dialect().tcl_like_lmod || modules.is_empty() || is_unrecorded(script, words) {
        return Ok(());
    }
    script.conflict(modules, call.line)
}

fn switch(script: &mut Script, call: &Call) -> Answer {
    let words = Words::read(call, &GRAMMAR)?;
    let modules = words.specs(script);
    let (old, new) = match &modules[..] {
        [old, new] => (Some(old), new),
        [new] => (None, new),
        _ => return Err(Error::SwitchOperands.into()),
    };
    switch_off(script, old, new)?;
    let new_name = new.split([' ', '@']).next().unwrap_or(new);
    let covers_new =
        |old: &str| old == new || old == new_name || name::below(new_name, old).is_some();
    if let Some(old) = old.filter(|old| !covers_new(old)) {
        keep_out(script, slice::from_ref(old), &words, call)?;
    }
    let terms = terms(script, &words, Bond::Load);
    script.require_on(
        slice::from_ref(new),
        Demand::each(Bond::Load),
        terms,
        call.line,
    )?;
    nothing()
}

fn switch_off(script: &mut Script, old: Option<&String>, new: &str) -> Result<()> {
    let name = new.rsplit_once('/').map_or(new, |(name, _)| name);
    let old_or_name = old.map_or(name, String::as_str);
    if script.dialect().handling.is_none() || !script.host.mode().acts() {
        return script.unload(&[old_or_name.to_owned()]);
    }
    let old = old.map(|old| old.parse::<Request>()).transpose()?;
    script.host.switch_off(old.as_ref(), &new.parse()?)
}

fn purge(script: &mut Script, call: &Call) -> Answer {
    let force = Words::read(call, &GRAMMAR)?.has(FORCE);
    script.host.perform(Directive::Purge { force })?;
    nothing()
}

pub(super) fn conflict(script: &mut Script, call: &Call) -> Answer {
    let modules = Words::read(call, &GRAMMAR)?.specs(script);
    script.conflict(&modules, call.line)?;
    nothing()
}

pub(super) fn family(script: &mut Script, call: &Call) -> Answer {
    let name = Words::read(call, &GRAMMAR)?.text(0)?;
    script.host.perform(Directive::Family(name))?;
    nothing()
}

pub(super) fn add_property(script: &mut Script, call: &Call) -> Answer {
    let words = Words::read(call, &GRAMMAR)?;
    script.add_property(&words.text(0)?, &words.text(1)?)?;
    nothing()
}

pub(super) fn remove_property(script: &mut Script, call: &Call) -> Answer {
    let words = Words::read(call, &GRAMMAR)?;
    script.remove_property(&words.text(0)?, &words.text(1)?)?;
    nothing()
}

pub(super) fn require_full_name(script: &mut Script, _: &Call) -> Answer {
    script.require_full_name()?;
    nothing()
}
