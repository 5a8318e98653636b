//! One Lua or Tcl modulefile as YAML, or the reason why YAML cannot say the same.

use std::rc::Rc;

use bstr::ByteSlice;

use super::idioms;
use super::probe::{Probe, Shell};
use crate::author::Draft;
use crate::author::draft::{IF_FOLDER, VARIABLE};
use crate::catalog::Catalog;
use crate::env::{Change, Entries, Environment, Kind, Ledger, Op, Owner, Value};
use crate::lang::purity;
use crate::modulefile::{Bond, Directive, Mode, ModuleFile, Requirement};
use crate::name::{Fit, ModuleId, Request};

pub fn as_yaml(catalog: &Catalog, file: &ModuleFile) -> Result<String, String> {
    let text = String::from_utf8_lossy(file.source().map_err(|error| error.message.clone())?);
    let is_lua = file.path.extension().is_some_and(|ending| ending == "lua");
    let marked = if text.contains('\u{fffd}') {
        text.into_owned()
    } else {
        idioms::mark_folder_tests(&text, is_lua)
    };
    let bare = if is_lua {
        marked.clone()
    } else {
        idioms::without_packages(&marked)
    };
    let reading = purity::read(&bare, is_lua)?;
    let run_text = |text: &str, mode, shell| {
        // Bytes that are not UTF-8 must reach the draft as they are, to be refused there.
        let source = if text.contains('\u{fffd}') {
            file.source().unwrap_or_default()
        } else {
            text.as_bytes()
        };
        let file = ModuleFile::already_read(file.id.clone(), file.path.clone(), Ok(source.into()));
        Probe::run(catalog, &file, mode, shell)
            .map_err(|error| format!("it fails: {}", error.message))
    };
    let run = |mode, shell| run_text(&marked, mode, shell);
    if bare != marked {
        let without = run_text(&bare, Mode::Load, Shell::Variables)
            .ok()
            .filter(|_| !bare.contains('\u{fffd}') && !bare.contains("catch"));
        if without.ok_or("it uses a Tcl package")?.directives
            != run(Mode::Load, Shell::Variables)?.directives
        {
            return Err("it uses a Tcl package".into());
        }
    }
    let load = run_text(&bare, Mode::Load, Shell::Variables)?;
    if let Some(question) = load.question.get() {
        return Err(question.into());
    }
    if load.reads_variables && reading.has_logic {
        return Err("it reads a variable, and may decide by its value".into());
    }
    if load.first_read.is_some() && run_text(&bare, Mode::Load, Shell::Nothing).is_ok() {
        return Err(format!(
            "it goes on where {} is not set, and YAML would fail",
            load.read.join(" or ")
        ));
    }
    check_order(&load)?;
    check_conflicts(catalog, &load.directives)?;
    check_tested_folders(&load.directives)?;
    if !load.asked_about.is_empty() {
        check_guards(&load, &run(Mode::Load, Shell::VariablesAndModules)?)?;
    }
    if load.directives.contains(&Directive::HasUnloadCode) {
        let is_special = |directive: &&Directive| match directive {
            Directive::Edit(_, op) if !matches!(op, Op::Remove(_)) => false,
            _ => !load.directives.contains(directive),
        };
        if run(Mode::Unload, Shell::VariablesAndModules)?
            .directives
            .iter()
            .any(|directive| is_special(&directive))
        {
            return Err("it has code for its unload".into());
        }
    }

    let mut draft = Draft::default();
    let is_prose = |directive: &Directive| {
        matches!(
            directive,
            Directive::Help(_) | Directive::Whatis(_) | Directive::Provides(_)
        )
    };
    let prose = run(Mode::Spider, Shell::Variables)
        .map(|probe| probe.directives)
        .unwrap_or_default();
    let all = load
        .directives
        .iter()
        .filter(|directive| !is_prose(directive))
        .chain(prose.iter().filter(|directive| is_prose(directive)));
    all.into_iter()
        .try_for_each(|directive| draft.add(&file.id, directive))?;
    let yaml = draft.into_yaml()?;
    if yaml.contains(VARIABLE) || yaml.contains("\\uE00") {
        return Err("it takes a module's name from a variable".into());
    }

    let written = ModuleFile::already_read(
        file.id.clone(),
        file.path.with_file_name("converted.yaml"),
        Ok(yaml.as_bytes().into()),
    );
    let again = Probe::run(catalog, &written, Mode::Spider, Shell::Variables)
        .map_err(|error| format!("in YAML: {}", error.message))?;
    for start in [None, Some("/before")] {
        let [theirs, ours] = [&load, &again].map(|probe| effect(&probe.directives, start));
        if let Some(change) = theirs
            .iter()
            .chain(&ours)
            .find(|change| !theirs.contains(change) || !ours.contains(change))
        {
            return Err(format!(
                "YAML's fixed order of steps would give {} another value",
                change.key
            ));
        }
    }
    Ok(yaml)
}

/// YAML loads its dependencies first, so they would not see, or win over, what the script did before them.
fn check_order(
    Probe {
        directives,
        first_read,
        ..
    }: &Probe,
) -> Result<(), String> {
    let is_load = |directive: &Directive| matches!(directive, Directive::Require(_, bond) if *bond != Bond::Prereq);
    let before = &directives[..directives.iter().rposition(is_load).unwrap_or(0)];
    if first_read.is_some_and(|first| directives[first..].iter().any(is_load)) {
        return Err("it reads a variable before it loads another module".into());
    }
    match before.iter().find_map(|directive| {
        if let Directive::Edit(key, _) = directive {
            Some(key)
        } else {
            None
        }
    }) {
        Some(key) => Err(format!("it changes {key} before it loads another module")),
        None => Ok(()),
    }
}

/// A script's conflict may be only with what was loaded before it, and YAML's holds for good.
fn check_conflicts(catalog: &Catalog, directives: &[Directive]) -> Result<(), String> {
    let requests = |wanted: fn(&Directive) -> Option<&Requirement>| {
        directives
            .iter()
            .filter_map(wanted)
            .flat_map(|specs| &*specs.any_of)
    };
    let conflicts = requests(|directive| {
        if let Directive::Conflict(specs) = directive {
            Some(specs)
        } else {
            None
        }
    });
    let needs = requests(|directive| {
        if let Directive::Require(specs, _) = directive {
            Some(specs)
        } else {
            None
        }
    });
    let is_needed = |conflict: &&Request| {
        needs.clone().any(|needed| {
            conflict.fit(
                &ModuleId::from_full(needed.path()),
                catalog.settings().dialect.order,
            ) != Fit::No
        })
    };
    conflicts
        .into_iter()
        .find(is_needed)
        .map_or(Ok(()), |conflict| {
            Err(format!("it conflicts with {conflict}, and loads it"))
        })
}

/// YAML has one step for each value, so it cannot fall back on an earlier one where a folder is missing.
fn check_tested_folders(directives: &[Directive]) -> Result<(), String> {
    let edits = || {
        directives.iter().filter_map(|directive| {
            if let Directive::Edit(key, op) = directive {
                Some((key, op))
            } else {
                None
            }
        })
    };
    let is_tangled = |(key, op): &(&crate::env::Key, &Op)| match op {
        Op::Set(value) => {
            value.contains_str(IF_FOLDER) && edits().filter(|(other, _)| other == key).count() > 1
        }
        Op::Add { entries, .. } => {
            entries.joined.contains_str(IF_FOLDER) && entries.iter().count() > 1
        }
        _ => false,
    };
    edits().find(is_tangled).map_or(Ok(()), |(key, _)| {
        Err(format!(
            "what it gives {key} depends on a folder in a way that YAML cannot say"
        ))
    })
}

/// `if not isloaded(x) then load(x) end` is a dependency. Any other use of the answer is not.
fn check_guards(none_loaded: &Probe, all_loaded: &Probe) -> Result<(), String> {
    let is_guarded = |directive: &&Directive| matches!(directive, Directive::Require(needed, _) if needed.any_of.iter().all(|one| none_loaded.asked_about.contains(one)));
    let rest = |probe: &Probe| {
        probe
            .directives
            .iter()
            .filter(|directive| !is_guarded(directive))
            .cloned()
            .collect::<Vec<_>>()
    };
    let is_needed = |request| {
        none_loaded
            .directives
            .iter()
            .any(|directive| matches!(directive, Directive::Require(needed, _) if needed.any_of.contains(request)))
    };
    match rest(none_loaded) == rest(all_loaded)
        && none_loaded
            .asked_about
            .iter()
            .chain(&all_loaded.asked_about)
            .all(is_needed)
    {
        true => Ok(()),
        false => Err("what it does depends on what is loaded".into()),
    }
}

/// On a shell in which each variable that the directives touch has the value `start`.
fn effect(directives: &[Directive], start: Option<&str>) -> Vec<Change> {
    let edits = || {
        directives.iter().filter_map(|directive| {
            if let Directive::Edit(key, op) = directive {
                Some((key, op))
            } else {
                None
            }
        })
    };
    let mut env = Environment::default();
    edits()
        .filter(|(key, _)| key.kind() == Kind::Variable)
        .for_each(|(key, _)| env.set(key.name(), start.map(Into::into)));
    let mut ledger = Ledger::open(Rc::new(env), Vec::new());
    let unmarked = |value: &Value| Value::from(value.replace(IF_FOLDER, ""));
    for (key, op) in edits() {
        let mut op = op.clone();
        match &mut op {
            Op::Set(value)
            | Op::Add {
                entries: Entries { joined: value, .. },
                ..
            } => *value = unmarked(value),
            _ => {}
        }
        ledger.apply(Owner(1), key, op);
    }
    ledger.changes(true)
}
