//! A first modulefile from what a set-up script does.

use std::collections::BTreeSet;
use std::path::Path;

use super::Draft;
use super::scaffold::utf8;
use crate::catalog::{Catalog, Recorder, normal};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{End, Entries, Kind, Op};
use crate::modulefile::{Directive, Mode};
use crate::shell::ShellCode;

/// Where a script's calls of `module` are noted, each after a semicolon.
const CALLS: &str = "RMOD_MODULE_CALLS";

/// What sourcing the script changes in a bare shell. Gives notes on what the module may lack.
/// `add_call` takes the words of each `module` or `ml` line, and gives false for one that YAML cannot say.
pub fn add_script(
    draft: &mut Draft,
    catalog: &Catalog,
    (script, arguments): (&Path, &[String]),
    add_call: fn(&mut Draft, &[&str]) -> bool,
) -> Result<Vec<String>> {
    let text = std::fs::read(script).map_err(|error| Diagnostic::io("read", script, error))?;
    if text.starts_with(b"\xEF\xBB\xBF") || text.windows(2).any(|pair| pair == b"\r\n") {
        let fault =
            Diagnostic::fault("it has CRLF line ends or a byte-order mark, which a shell misreads");
        return Err(fault
            .at(script, None)
            .hint("convert it with dos2unix".to_owned()));
    }
    let shell = match script.extension().and_then(|ending| ending.to_str()) {
        Some("csh" | "tcsh") => "tcsh",
        Some(other @ ("zsh" | "fish")) => other,
        _ => "bash",
    };
    let mut line = ShellCode::default();
    [&utf8(&normal(script))?]
        .into_iter()
        .chain(arguments)
        .for_each(|word| line.word(word.as_bytes()));
    let mut recorder = Recorder::new(catalog, Mode::Load);
    let has_succeeded = catalog.languages().source(
        &module_stand_in(shell),
        shell,
        line.as_bytes(),
        &mut recorder,
    )?;
    let (mut left_out, mut is_empty, mut notes) = (Vec::new(), true, Vec::new());
    for directive in recorder.directives {
        let Directive::Edit(key, op) = directive else {
            continue;
        };
        let op = match op {
            Op::Set(calls) if key.is_variable(CALLS) => {
                for call in calls.to_string().split(';').skip(1) {
                    // A csh alias is also given the redirections.
                    let words: Vec<_> = call
                        .split_whitespace()
                        .take_while(|word| !word.starts_with(['>', '<', '&', '|']))
                        .collect();
                    notes.extend(
                        (!add_call(draft, &words))
                            .then(|| format!("`{}` is left out", words.join(" "))),
                    );
                }
                continue;
            }
            _ if key.is_variable("MODULESHOME") || key.is_variable("LMOD_CMD") => {
                let fault = Diagnostic::fault("it sets `module` up, which a module must not do")
                    .at(script, None);
                return Err(fault.hint("take that line out of a copy of it".to_owned()));
            }
            _ if key.is_variable("PS1") || key.name().starts_with("_OLD_VIRTUAL_") => continue,
            Op::Add { entries, end, .. } => Op::add(entries, end),
            Op::Set(list) if key.is_variable("MANPATH") => {
                Op::add(Entries::colon_separated(list), End::Front)
            }
            other => other,
        };
        // `$NEW:$OLD` with nothing old leaves an empty entry, which would stand for the working folder.
        let op = match op {
            Op::Add { entries, end, .. } => Op::add(
                Entries::colon_separated(
                    entries
                        .iter()
                        .filter(|entry| !entry.is_empty())
                        .collect::<Vec<_>>()
                        .join(&b':'),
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
    if is_empty && draft.depends.is_empty() {
        return Err(Diagnostic::fault("sourcing it exports no variable").at(script, None));
    }
    let text = String::from_utf8_lossy(&text);
    // What its modules would have set is in no environment.
    let is_missed = |name: &&str| catalog.env().get(name).is_some() || !draft.depends.is_empty();
    let missed: Vec<_> = inputs(&text).into_iter().filter(is_missed).collect();
    if !missed.is_empty() {
        notes.push(format!(
            "it was sourced with no {}, so values made from that are wrong: in them, write ${{env:{}}}",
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
        notes.push(format!(
            "YAML has no functions or completions, so these are left out: {}",
            left_out.join(", ")
        ));
    }
    Ok(notes)
}

/// The variables that the script reads and does not set, and that a bare shell lacks.
fn inputs(script: &str) -> BTreeSet<&str> {
    let after_dollars = script
        .split('$')
        .skip(1)
        .map(|after| after.trim_start_matches('{'));
    let read = after_dollars.filter_map(|after| {
        after
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
    });
    let is_supplied = |name: &str| {
        name.ends_with("PATH")
            || ["HOME", "USER", "PWD", "PS1", "BASH_SOURCE"].contains(&name)
            || [format!("{name}="), format!("setenv {name} ")]
                .iter()
                .any(|setting| script.contains(setting))
    };
    read.filter(|name| name.starts_with(char::is_uppercase) && !is_supplied(name))
        .collect()
}

/// Defines `module` and `ml`, which only note how they are called, and find nothing loaded.
fn module_stand_in(shell: &str) -> String {
    let define = |name| match shell {
        "tcsh" => {
            format!("setenv {CALLS}; alias {name} 'setenv {CALLS} \"${CALLS};{name} \\!*\"'\n")
        }
        "fish" => {
            format!(
                "function {name}; set -gx {CALLS} \"${CALLS};{name} $argv\"; test \"$argv[1]\" != is-loaded; end\n"
            )
        }
        _ => format!(
            "{name}() {{ export {CALLS}=\"${{{CALLS}-}};{name} $*\"; [ \"${{1-}}\" != is-loaded ]; }}\n"
        ),
    };
    ["module", "ml"].map(define).concat()
}
