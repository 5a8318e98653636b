//! The commands that change the shell: one transaction, then one write of code.

use std::collections::HashSet;
use std::mem::ManuallyDrop;

use super::args::{Change, requests};
use super::console::printable;
use super::{Context, route};
use crate::catalog::Recorder;
use crate::diagnostic::{Category, Diagnostic, Result, nearest};
use crate::engine::{Notice, Outcome, Session};
use crate::env::{End, Kind};
use crate::modulefile::Mode;
use crate::name::Request;
use crate::shell::{Difference, Shell};
use crate::state::{self, State};

/// Mixing two toolchains breaks dozens of requirements. A log gets them all.
const LOSSES_ON_A_SCREEN: usize = 3;

pub fn run(cx: &Context, change: Change, shell: Shell) -> Result<bool> {
    if let (true, Change::Load { modules, .. }) = (cx.options.check_syntax, &change) {
        cx.state()?;
        for request in requests(modules)? {
            cx.catalog.languages().evaluate(
                &*cx.catalog.best(&request)?,
                &mut Recorder::new(cx.catalog, Mode::CheckSyntax),
            )?;
        }
        return cx
            .console
            .code(&shell.render(&Difference::default())?)
            .map(|()| true);
    }
    let is_frozen = matches!(change, Change::Restore { frozen: true, .. });
    let outcome = carry_out(cx, vec![change]).map_err(|error| {
        // `ml avial` and `ml lock` are loads.
        let is_like_no_module = |word: &&str| {
            nearest(word, cx.catalog.first_parts().iter().map(String::as_str)).is_none()
        };
        let word = error
            .missing
            .as_deref()
            .filter(|_| error.category == Category::Missing)
            .filter(is_like_no_module);
        match word.and_then(super::misuse::command_near) {
            Some(command) => error.hint(format!("for the command, type `module {command}`")),
            None => error,
        }
    })?;
    let code = shell.render(&outcome.difference)?;
    tell_user(cx, &outcome);
    if cx.options.dry_run {
        cx.console.say(&printable(&preview(
            cx,
            &cx.state().unwrap_or_default().0.active,
            &outcome,
        )));
        cx.console.code(&shell.render(&Difference::default())?)?;
        return Ok(true);
    }
    cx.console.code(&code)?;
    if !is_frozen {
        super::usage::record(cx, &outcome);
    }
    if !outcome.difference.changes.is_empty() && cx.console.stdout_is_terminal() {
        cx.console.note(
            "this shell has not changed: use eval \"$(rmod …)\", or `module` after `rmod init`",
        );
    }
    // The process is about to end.
    std::mem::forget(outcome);
    Ok(true)
}

pub fn tell_user(cx: &Context, outcome: &Outcome) {
    if cx.catalog.settings().quiet {
        return;
    }
    let mut losses = 0;
    let shown = if cx.console.stderr_size().is_some() {
        LOSSES_ON_A_SCREEN
    } else {
        usize::MAX
    };
    for notice in &outcome.notices {
        losses += usize::from(matches!(notice, Notice::Loss(_)));
        if losses <= shown || !matches!(notice, Notice::Loss(_)) {
            cx.console.notice(notice);
        }
    }
    if losses > shown {
        let hint =
            "load versions that were built together, or `module purge` between them".to_owned();
        let message = format!(
            "{losses} requirements are broken in all, so some loaded modules may no longer work"
        );
        cx.console.warning(&Diagnostic::refused(message).hint(hint));
    }
}

/// The changes as one transaction. If the last is a load of a module that lies behind others, the way is found.
pub fn carry_out(cx: &Context, mut changes: Vec<Change>) -> Result<Outcome> {
    let state = match State::read(cx.catalog.env()) {
        Err(mut lost)
            if cx.options.force && matches!(changes[0], Change::Purge | Change::Reset) =>
        {
            lost.hint = Some(
                "it is forgotten now, and the modules are unloaded from their files".to_owned(),
            );
            cx.console.warning(&lost);
            State::default()
        }
        state => state?,
    };
    let (state, strangers) = cx.with_strangers(state);
    let before = state.active.clone();
    let (mut state, mut routes) = (Some(state), Vec::new());
    let mut outcome = loop {
        let state = state
            .take()
            .map_or_else(|| cx.state().map(|(state, _)| state), Ok)?;
        let error = match transact(cx, state, strangers, &changes) {
            Ok(outcome) => break outcome,
            Err(error) => error,
        };
        let Some(Change::Load { modules, .. }) = changes.last_mut() else {
            return Err(error);
        };
        match route::find(cx, &error, modules, &before) {
            Some(detour) if !cx.options.auto || detour.against.is_some() => {
                return Err(detour.explain());
            }
            Some(detour) if !routes.iter().any(|(missing, _)| *missing == detour.missing) => {
                routes.push((detour.missing, detour.route.join(" ")));
                *modules = detour.modules;
            }
            _ => return Err(error),
        }
    };
    let notes = routes
        .iter()
        .map(|(module, route)| Notice::Note(format!("{module} is reached through {route}")));
    outcome.notices.splice(..0, notes);
    Ok(outcome)
}

fn transact(cx: &Context, state: State, strangers: usize, changes: &[Change]) -> Result<Outcome> {
    let mut session = ManuallyDrop::new(Session::open(cx.catalog, state, cx.options.force));
    session.take_over(strangers);
    if cx.options.initial_load {
        session.keep_used_trees();
    }
    let outcome = changes
        .iter()
        .try_for_each(|change| apply(cx, &mut session, change))
        .and_then(|()| session.finish());
    outcome.inspect_err(|_| session.said().for_each(|text| cx.console.notice(text)))
}

fn apply(cx: &Context, session: &mut Session, change: &Change) -> Result<()> {
    let to_load = |typed: &[String]| -> Result<Vec<Request>> {
        let highest = |request: Request| {
            let highest = format!("{request}/latest")
                .parse()
                .ok()
                .filter(|_| cx.options.latest);
            highest
                .and_then(|highest| cx.catalog.available(&highest))
                .map_or(request, |id| Request::exactly(&id))
        };
        Ok(requests(typed)?.into_iter().map(highest).collect())
    };
    match change {
        Change::Load { modules, unload } => {
            session.unload(&requests(unload)?)?;
            session.load(&to_load(modules)?)
        }
        Change::TryLoad { modules } => session.try_load(&to_load(modules)?),
        Change::LoadAny { modules } => match &requests(modules)?[..] {
            [] => Ok(()),
            any_of => session.load_any(any_of),
        },
        Change::Unload { modules } => session.unload(&requests(modules)?),
        Change::Swap { modules } => match (&requests(modules)?[..], to_load(modules)?.last()) {
            ([old @ .., _], Some(new)) => session.swap(old.first(), new),
            _ => Ok(()),
        },
        Change::Purge => session.purge(),
        Change::Reset => session.reset(),
        Change::Refresh => {
            session.refresh();
            Ok(())
        }
        Change::Restore {
            lock: Some(lock),
            frozen,
            ..
        } => super::lock::restore(cx, session, lock, *frozen),
        Change::Restore { name, .. } => super::collections::restore(cx, session, name.as_deref()),
        Change::Update => session.update(),
        Change::Use {
            folders,
            append,
            priority,
            ..
        } => session.use_trees(
            folders,
            if *append { End::Back } else { End::Front },
            *priority,
        ),
        Change::Unuse { folders } => session.unuse_trees(folders),
    }
}

/// What `--dry-run` says: the modules that would go and come, then the values.
fn preview(cx: &Context, before: &[std::rc::Rc<state::Loaded>], outcome: &Outcome) -> String {
    let after = &outcome.state.active;
    let mut lines = Vec::new();
    for (verb, these, those) in [("unload", before, &after[..]), ("load", after, before)] {
        let changed = these
            .iter()
            .filter(|module| those.iter().all(|other| other.file != module.file));
        lines.extend(changed.map(|module| format!("would {verb} {}", module.id)));
    }
    let is_own = |name: &str| {
        name.starts_with(state::PREFIX) || ["LOADEDMODULES", "_LMFILES_"].contains(&name)
    };
    for change in outcome
        .difference
        .changes
        .iter()
        .filter(|change| !is_own(change.key.name()))
    {
        let key = &change.key;
        let what = if key.kind() == Kind::Variable {
            String::new()
        } else {
            format!("{:?} ", key.kind()).to_lowercase()
        };
        let old = cx
            .catalog
            .env()
            .get(key.name())
            .filter(|_| key.name().ends_with("PATH"))
            .map(ToString::to_string);
        match (&change.value, old) {
            (None, _) => lines.push(format!("  unset {what}{key}")),
            (Some(new), None) => lines.push(format!("  {what}{key} = {new}")),
            (Some(new), Some(old)) => {
                let new = new.to_string();
                for (sign, these, those) in [("-", &old, &new), ("+", &new, &old)] {
                    let those: HashSet<_> = those.split(':').collect();
                    let entries = these.split(':').filter(|entry| !those.contains(entry));
                    lines.extend(entries.map(|entry| format!("  {key} {sign} {entry}")));
                }
            }
        }
    }
    let code = [&outcome.difference.before, &outcome.difference.after]
        .map(|code| String::from_utf8_lossy(code.as_bytes()))
        .concat();
    lines.extend(code.lines().map(|line| format!("  would run: {line}")));
    if lines.is_empty() {
        "nothing would change\n".to_owned()
    } else {
        lines.join("\n") + "\n"
    }
}
