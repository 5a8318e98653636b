//! A first modulefile from what a set-up script does.

use std::path::Path;

use super::Draft;
use super::scaffold::utf8;
use crate::catalog::{Catalog, Recorder, normal};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{End, Entries, Environment, Kind, Op};
use crate::modulefile::{Directive, Mode};
use crate::shell::ShellCode;

/// Where a script's calls of `module` are noted, each after a semicolon.
const CALLS: &str = "RMOD_MODULE_CALLS";

/// What sourcing the script changes in a bare shell. Gives notes on what the module may lack.
pub fn add_script(draft: &mut Draft, catalog: &Catalog, script: &Path, arguments: &[String]) -> Result<Vec<String>> {
    let text = std::fs::read(script).map_err(|error| Diagnostic::io("read", script, error))?;
    if text.starts_with(b"\xEF\xBB\xBF") || text.windows(2).any(|pair| pair == b"\r\n") {
        let fault = Diagnostic::fault("it has CRLF line ends or a byte-order mark, which a shell misreads");
        return Err(fault.at(script, None).hint("convert it with dos2unix".to_owned()));
    }
    let shell = match script.extension().and_then(|ending| ending.to_str()) {
        Some("csh" | "tcsh") => "tcsh",
        Some(other @ ("zsh" | "fish")) => other,
        _ => "bash",
    };
    let mut line = ShellCode::default();
    [&utf8(&normal(script))?].into_iter().chain(arguments).for_each(|word| line.word(word.as_bytes()));
    let mut recorder = Recorder::new(catalog, Mode::Load);
    let has_succeeded = catalog.languages.source(&module_stand_in(shell), shell, line.as_bytes(), &mut recorder)?;
    let (mut left_out, mut is_empty, mut notes) = (Vec::new(), true, Vec::new());
    for directive in recorder.directives {
        let Directive::Edit(key, op) = directive else { continue };
        let op = match op {
            Op::Set(calls) if key.is_variable(CALLS) => {
                notes.extend(calls.to_string().split(';').filter_map(|call| add_call(draft, call)));
                is_empty = false;
                continue;
            }
            _ if key.is_variable("PS1") || key.name().starts_with("_OLD_VIRTUAL_") => continue,
            Op::Add { entries, end, .. } => Op::add(entries, end),
            Op::Set(list) if key.is_variable("MANPATH") => Op::add(Entries::colon_separated(list), End::Front),
            other => other,
        };
        // `$NEW:$OLD` with nothing old leaves an empty entry, which would stand for the working folder.
        let op = match op {
            Op::Add { entries, end, .. } => Op::add(
                Entries::colon_separated(
                    entries.iter().filter(|entry| !entry.is_empty()).collect::<Vec<_>>().join(&b':'),
                ),
                end,
            ),
            other => other,
        };
        match draft.edit(&key, &op) {
            Ok(()) => is_empty = false,
            Err(_) if key.kind() != Kind::Variable => left_out.push(key.to_string()),
            Err(why) => return Err(Diagnostic::fault(why).at(script, None)),
        }
    }
    if is_empty {
        return Err(Diagnostic::fault("sourcing it exports no variable").at(script, None));
    }
    let missed = missed_variables(&String::from_utf8_lossy(&text), &catalog.env);
    if !missed.is_empty() {
        notes.push(format!(
            "it was sourced without your {}: where a value needs that, write ${{env:{}}}",
            missed.join(", "),
            missed[0]
        ));
    }
    if !has_succeeded {
        notes.push(format!(
            "{} ended with a failure, so check that the module has all that it should",
            script.display()
        ));
    }
    if !left_out.is_empty() {
        notes.push(format!("YAML has no functions or completions, so these are left out: {}", left_out.join(", ")));
    }
    Ok(notes)
}

/// Those of the user's that the script reads and does not set, and that a bare shell lacks.
fn missed_variables<'a>(script: &str, env: &'a Environment) -> Vec<&'a str> {
    let after_dollars = script.split('$').skip(1).map(|after| after.trim_start_matches('{'));
    let read: Vec<_> =
        after_dollars.filter_map(|after| after.split(|c: char| !c.is_alphanumeric() && c != '_').next()).collect();
    let is_supplied = |name: &str| {
        name.ends_with("PATH")
            || ["HOME", "USER", "PWD", "PS1", "_"].contains(&name)
            || script.contains(&format!("{name}="))
    };
    env.iter().map(|(name, _)| name).filter(|name| read.contains(name) && !is_supplied(name)).collect()
}

/// Defines `module` and `ml`, which only note how they are called.
fn module_stand_in(shell: &str) -> String {
    let define = |(name, verb)| match shell {
        "tcsh" => format!("setenv {CALLS}; alias {name} 'setenv {CALLS} \"${CALLS};{verb}\\!*\"'\n"),
        "fish" => format!("function {name}; set -gx {CALLS} \"${CALLS};{verb}$argv\"; end\n"),
        _ => format!("{name}() {{ export {CALLS}=\"${{{CALLS}-}};{verb}$*\"; }}\n"),
    };
    [("module", ""), ("ml", "ml ")].map(define).concat()
}

/// A load becomes a dependency. Gives a note on any other call that has an effect.
fn add_call(draft: &mut Draft, call: &str) -> Option<String> {
    let words: Vec<_> = call.split_whitespace().filter(|word| !["-q", "--quiet", "--force"].contains(word)).collect();
    let is_command = |word: &str| {
        "purge reset list unload rm del swap switch use unuse restore".split(' ').any(|known| known == word)
    };
    let modules = match &words[..] {
        [] | ["ml"] | ["purge" | "reset" | "list"] | ["ml", "purge" | "reset" | "list"] => return None,
        ["load" | "add", modules @ ..] | ["ml", "load" | "add", modules @ ..] => Some(modules),
        ["ml", modules @ ..] if !is_command(modules[0]) => Some(modules),
        _ => None,
    };
    match modules.filter(|modules| modules.iter().all(|module| !module.starts_with('-'))) {
        Some(modules) => {
            draft.depends.extend(modules.iter().map(ToString::to_string));
            None
        }
        None => Some(format!("`{}{call}` is left out", if words[0] == "ml" { "" } else { "module " })),
    }
}
