//! `lock`, and restoring a lock.

use std::path::Path;

use super::Context;
use crate::config::folders;
use crate::container::Store;
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::engine::{Session, Wanted};
use crate::lock::{Lock, different_effects};
use crate::state::Recording;

pub const DEFAULT_FILE: &str = "rmod.lock";

/// The recording's modules loaded from their files as they are now, in place of the session's.
fn load_again(
    session: &mut Session,
    modulepath: Option<&crate::env::Value>,
    recording: &Recording,
) -> Result<Recording> {
    let wanted: Vec<_> = recording
        .modules
        .iter()
        .map(|(module, _)| Wanted::again(module))
        .collect();
    session
        .restore(modulepath, &wanted)
        .map(|()| session.recording())
}

pub fn write(cx: &Context, output: &Path, with_effects: bool) -> Result<bool> {
    let (env, settings) = (cx.catalog.env(), cx.catalog.settings());
    let mut session = cx.whole_session()?;
    let in_shell = session.recording();
    if in_shell.modules.is_empty() {
        let hint = "load the modules first".to_owned();
        return Err(
            Diagnostic::refused("no modules are loaded, so there is nothing to lock").hint(hint),
        );
    }
    // The digests are of today's files, so these must be what gave the shell its values.
    session.forget_all();
    let mut recording = load_again(&mut session, env.get("MODULEPATH"), &in_shell)?;
    let ids = |recording: &Recording| {
        recording
            .modules
            .iter()
            .map(|(module, _)| module.id.clone())
            .collect::<Vec<_>>()
    };
    let mut differences = different_effects(&in_shell, &recording);
    if differences.is_empty() && ids(&in_shell) != ids(&recording) {
        differences.push("they load other modules".to_owned());
    }
    if differences.is_empty() {
        recording.steps = in_shell.steps;
    } else if !cx.options.force {
        let stale = Diagnostic::refused("the modules' files no longer give what this shell has")
            .chain(differences);
        return Err(stale.hint(
            "`module update` loads them again; --force locks what they give now".to_owned(),
        ));
    }

    let store = Store::new(env, settings)?;
    let mut lock = Lock::new(&recording, env, settings.dialect.name, &store, &|warning| {
        cx.warn(&warning)
    })?;
    if with_effects {
        lock.add_effects(&recording)
            .map_err(|error| error.hint("--no-effects leaves the values out".to_owned()))?;
    }
    let text = lock.into_text()?;
    if output == Path::new("-") || cx.options.dry_run {
        return cx.console.text(&text);
    }
    let is_other = output.exists()
        && !(output.is_file()
            && std::fs::read_to_string(output).is_ok_and(|old| Lock::is_one(&old)));
    if is_other && !(cx.options.force && output.is_file()) {
        let hint = "choose another name; `-o -` prints the lock".to_owned();
        return Err(Diagnostic::refused(format!(
            "{} exists, and is not a lock of this release's",
            output.display()
        ))
        .hint(hint));
    }
    if let Some(folder) = output
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir())
    {
        return Err(Diagnostic::fault(format!(
            "cannot write {}: {} is not a folder",
            output.display(),
            folder.display()
        )));
    }
    folders::save(output, text.as_bytes())
        .map_err(|error| Diagnostic::io("write", output, error))?;
    cx.note(&format!(
        "the loaded modules are locked in {}",
        output.display()
    ));
    Ok(true)
}

pub fn check(cx: &Context, path: &Path) -> Result<bool> {
    let mut session = Session::open(cx.catalog, cx.state()?.0, false);
    session.forget_all();
    let outcome = restore(cx, &mut session, path, false);
    if cx.options.json {
        let (why, drift) = outcome
            .as_ref()
            .err()
            .map(|error| (&error.message, &error.chain))
            .unzip();
        return cx
            .console
            .json(&serde_json::json!({ "ok": why.is_none(), "message": why, "drift": drift }))
            .map(|_| why.is_none());
    }
    outcome?;
    cx.note(&format!("{} holds: nothing has drifted", path.display()));
    Ok(true)
}

pub fn restore(cx: &Context, session: &mut Session, path: &Path, frozen: bool) -> Result<()> {
    let (env, settings, lock) = (cx.catalog.env(), cx.catalog.settings(), Lock::read(path)?);
    let (locked, modulepath) = (
        lock.recording(env).map_err(|error| error.at(path, None))?,
        lock.modulepath(),
    );
    if frozen {
        if !lock.has_effects() {
            let hint =
                "leave out --frozen, or write the lock again without --no-effects".to_owned();
            return Err(
                Diagnostic::refused("the lock does not carry the modules' effects")
                    .at(path, None)
                    .hint(hint),
            );
        }
        if !locked.code.is_empty() && cx.catalog.languages().invocation.shell.family() != "sh" {
            let message = "the lock carries modules' code, which is for the Bourne shells";
            return Err(Diagnostic::refused(message)
                .at(path, None)
                .hint("leave out --frozen".to_owned()));
        }
        return session.play(modulepath.as_ref(), &locked);
    }

    let frozen = if lock.has_effects() {
        "--frozen applies what it recorded, "
    } else {
        ""
    };
    let refuse = |session: &mut Session, lines: Vec<String>| {
        match lines.is_empty() {
        true => Ok(()),
        false => session.object(
            Diagnostic::refused(format!("the modules have drifted from {}", path.display()))
                .chain(lines)
                .hint(format!("{frozen}--force takes them as they are now, and `rmod lock` writes it anew; with --no-effects, values may differ")),
        ),
    }
    };
    // Before a file that has changed gets to run.
    refuse(
        session,
        lock.drift_on_disk(settings.dialect.name, &Store::new(env, settings)?),
    )?;
    let now = load_again(session, modulepath.as_ref(), &locked).map_err(|mut error| {
        error.category = Category::Refused;
        error.chain([format!("in the lock {}", path.display())])
    })?;
    let mut lines = lock.drift_in_modules(&now);
    if lines.is_empty() && lock.has_effects() {
        lines = different_effects(&locked, &now);
        if lines.is_empty() {
            session.follow_order(&locked);
        }
    }
    refuse(session, lines)
}
