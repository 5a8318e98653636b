//! A first modulefile from what a set-up script does to a bare shell.

mod inputs;
mod stand_in;

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::scaffold::utf8;
use super::{Draft, Error, Note};
use crate::catalog::{Catalog, Recorder, normal};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{End, Entries, Key, Kind, Op};
use crate::modulefile::{Directive, Mode};
use crate::shell::ShellCode;

/// With a script's number after it, this names a variable that is set if that script fails.
const FAILED: &str = "RMOD_SCRIPT_FAILED_";

/// Applies one of the script's `module` or `ml` commands, given as words, to the draft's
/// dependencies. It returns false for a command that YAML cannot express.
pub type AddCall<'a> = &'a dyn Fn(&mut Draft, &[&str]) -> bool;

/// Sources the script in a bare shell, and adds what it changes. The notes say what the module may
/// lack.
pub fn add_setup_script(
    draft: &mut Draft,
    catalog: &Catalog,
    script: &Path,
    arguments: &[String],
    add_call: AddCall,
) -> Result<Vec<Note>> {
    let in_script = |error: Diagnostic| error.at(script, None);
    let text = read(script)?;
    let mut recorder = Recorder::new(catalog, Mode::Load);
    let has_succeeded = source(catalog, script, arguments, &mut recorder)?;
    let added = add_changes(draft, recorder.directives, add_call).map_err(in_script)?;

    let mut notes = added.commands_left_out;
    let names = missing_variables(draft, catalog, &text.to_str_lossy());
    if !names.is_empty() {
        notes.push(Note::VariablesMissing { names });
    }
    if !has_succeeded {
        let script = script.to_owned();
        notes.push(Note::ScriptFailed { script });
    }
    if !added.functions_left_out.is_empty() {
        let names = added.functions_left_out;
        notes.push(Note::FunctionsLeftOut { names });
    }
    Ok(notes)
}

/// Sources bash scripts one after another in a bare shell, after a `prologue` whose own changes do
/// not count. It gives their changes, and a note for each script that failed.
pub(super) fn source_all(
    catalog: &Catalog,
    prologue: &ShellCode,
    scripts: &[PathBuf],
) -> Result<(Vec<Directive>, Vec<Note>)> {
    if scripts.is_empty() {
        return Ok((Vec::new(), Vec::new()));
    }
    let mut sourcing = ShellCode::default();
    for (number, script) in scripts.iter().enumerate() {
        read(script)?;
        sourcing.append(b"source ");
        sourcing.word(utf8(script)?.as_bytes());
        sourcing.append(format!(" || export {FAILED}{number}=1\n").as_bytes());
    }
    // Only one file can be sourced, so these lines are handed over as that file.
    let mut code = prologue.clone();
    code.append(b"printf -v __rmod_sourcing %s");
    code.word(sourcing.as_bytes());
    let prologue = format!(
        "{}\n{}",
        code.as_bytes().as_bstr(),
        stand_in::definitions("bash")
    );
    let line = br#"<(printf %s "$__rmod_sourcing")"#;
    let mut recorder = Recorder::new(catalog, Mode::Load);
    let languages = catalog.languages();
    languages.source(&prologue, "bash", line, &mut recorder)?;

    let mut changes = Vec::new();
    let mut notes = Vec::new();
    for change in recorder.directives {
        match failed_script(&change, scripts).cloned() {
            Some(script) => notes.push(Note::ScriptFailed { script }),
            None => changes.push(change),
        }
    }
    Ok((changes, notes))
}

/// The script whose failure the change reports, if it is such a report.
fn failed_script<'a>(change: &Directive, scripts: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let Directive::Edit(key, _) = change else {
        return None;
    };
    let number: usize = key.name().strip_prefix(FAILED)?.parse().ok()?;
    scripts.get(number)
}

/// Adds the changes that [`source_all`] gave. The notes say what is left out.
pub(super) fn add_sourced(
    draft: &mut Draft,
    changes: Vec<Directive>,
    add_call: AddCall,
) -> Result<Vec<Note>> {
    let added = add_changes(draft, changes, add_call)?;
    let mut notes = added.commands_left_out;
    if !added.functions_left_out.is_empty() {
        let names = added.functions_left_out;
        notes.push(Note::FunctionsLeftOut { names });
    }
    Ok(notes)
}

/// Reads a script, and refuses one that a shell would misread.
fn read(script: &Path) -> Result<Vec<u8>> {
    let text = std::fs::read(script).map_err(|error| Diagnostic::io("read", script, error))?;
    if text.starts_with_str("\u{feff}") || text.contains_str("\r\n") {
        return Err(Diagnostic::from(Error::WindowsScript).at(script, None));
    }
    Ok(text)
}

/// Sources the script in the shell that its extension names, and says whether it succeeded.
fn source(
    catalog: &Catalog,
    script: &Path,
    arguments: &[String],
    recorder: &mut Recorder,
) -> Result<bool> {
    let shell = match script.extension().and_then(|extension| extension.to_str()) {
        Some("csh" | "tcsh") => "tcsh",
        Some(shell @ ("zsh" | "fish")) => shell,
        _ => "bash",
    };
    let mut line = ShellCode::default();
    line.word(utf8(&normal(script))?.as_bytes());
    for argument in arguments {
        line.word(argument.as_bytes());
    }
    let prologue = stand_in::definitions(shell);
    let languages = catalog.languages();
    languages.source(&prologue, shell, line.as_bytes(), recorder)
}

/// What could not be added to the draft.
#[derive(Default)]
struct Added {
    commands_left_out: Vec<Note>,
    functions_left_out: Vec<String>,
}

fn add_changes(draft: &mut Draft, changes: Vec<Directive>, add_call: AddCall) -> Result<Added> {
    let mut added = Added::default();
    let mut has_changes = false;
    for change in changes {
        let Directive::Edit(key, op) = change else {
            continue;
        };
        if key.is_variable("MODULESHOME") || key.is_variable("LMOD_CMD") {
            return Err(Error::ScriptSetsUpModule.into());
        }
        if let (stand_in::CALLS, Op::Set(record)) = (key.name(), &op) {
            added.commands_left_out = add_calls(draft, &record.to_string(), add_call);
        } else if !is_for_interactive_use(&key) {
            match draft.edit(&key, &as_module_step(&key, op)) {
                Ok(()) => has_changes = true,
                Err(reason) if key.kind() == Kind::Variable => return Err(reason.into()),
                Err(_) => added.functions_left_out.push(key.to_string()),
            }
        }
    }
    if !has_changes && draft.depends.is_empty() {
        return Err(Error::ScriptExportsNothing.into());
    }
    Ok(added)
}

fn add_calls(draft: &mut Draft, record: &str, add_call: AddCall) -> Vec<Note> {
    let mut notes = Vec::new();
    for words in stand_in::calls(record) {
        if !add_call(draft, &words) {
            let command = words.join(" ");
            notes.push(Note::CommandLeftOut { command });
        }
    }
    notes
}

/// A Python environment's script changes the prompt, and saves old values for `deactivate`.
fn is_for_interactive_use(key: &Key) -> bool {
    key.is_variable("PS1") || key.name().starts_with("_OLD_VIRTUAL_")
}

/// The change as a module should make it, in a shell where a list may already have entries.
fn as_module_step(key: &Key, op: Op) -> Op {
    let (entries, end) = match op {
        Op::Add { entries, end, .. } => (entries, end),
        Op::Set(list) if key.is_variable("MANPATH") => (Entries::colon_separated(list), End::Front),
        other => return other,
    };
    // `$NEW:$OLD` with nothing old leaves an empty entry, which means the working directory.
    let kept = entries.iter().filter(|entry| !entry.is_empty());
    Op::add(Entries::colon_separated(bstr::join(":", kept)), end)
}

/// The variables that the script would usually see, and did not see in the bare shell.
fn missing_variables(draft: &Draft, catalog: &Catalog, script: &str) -> Vec<String> {
    // Its modules were not really loaded, so any variable may be one of theirs.
    let loads_modules = !draft.depends.is_empty();
    let mut names = inputs::expected_variables(script);
    names.retain(|name| loads_modules || catalog.env().get(name).is_some());
    names.into_iter().map(String::from).collect()
}
