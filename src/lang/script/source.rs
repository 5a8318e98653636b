//! `source_sh`: what a shell script changes, as the module's own steps, so that unload takes them back.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use bstr::ByteSlice;

use super::{Script, Timing};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{End, Entries, IfPresent, Kind, Op, Value};
use crate::machine::SYSTEM_PATH;
use crate::modulefile::Mode;

/// Prints records, each ended by a NUL: `NAME=VALUE`, or a kind, a space and that.
const VARIABLES: &str = "/usr/bin/env -0";
const BASH_REST: &str = r#"for __n in "${!BASH_ALIASES[@]}"; do printf 'alias %s=%s\0' "$__n" "${BASH_ALIASES[$__n]}"; done
for __n in $(compgen -A function); do __b=$(declare -f "$__n"); printf 'function %s=%s\0' "$__n" "${__b#*$'\n'}"; done
complete -p | while read -r __n; do __b=${__n#complete }; printf 'complete %s=%s\0' "${__n##* }" "${__b% *}"; done"#;
const ZSH_REST: &str = r#"for __n in ${(k)aliases}; do printf 'alias %s=%s\0' "$__n" "$aliases[$__n]"; done
for __n in ${(k)functions}; do printf 'function %s=%s\0' "$__n" "$functions[$__n]"; done"#;
const DIVIDER: &str = "__RMOD_SOURCED";

type Snapshot<'a> = BTreeMap<(Kind, &'a str), &'a [u8]>;

impl Script<'_> {
    /// `line` is the script and its arguments, as the shell would read them. `script` is the first of
    /// those words, where it is known. Gives whether the script's last command succeeded, which the older tools ignore.
    pub fn source(&mut self, shell: &str, line: &[u8], script: Option<&[u8]>) -> Result<bool> {
        self.source_after("", shell, line, script)
    }

    /// `prologue` is code for the shell, whose own effects do not count.
    pub fn source_after(
        &mut self,
        prologue: &str,
        shell: &str,
        line: &[u8],
        script: Option<&[u8]>,
    ) -> Result<bool> {
        if !matches!(self.host.mode(), Mode::Load | Mode::Show) {
            return Ok(true);
        }
        let (options, verb, quiet, rest): (&[&str], _, _, _) =
            match shell.rsplit('/').next().unwrap_or(shell) {
                "bash" | "bash-eval" => (&["--noprofile", "--norc"], ".", ">&2", BASH_REST),
                "zsh" => (&["-f"], ".", ">&2", ZSH_REST),
                "sh" | "dash" | "ksh" | "ksh93" => (&[], ".", ">&2", ""),
                "csh" | "tcsh" => (&["-f"], "source", "> /dev/null", ""),
                "fish" => (&["--no-config"], "source", ">&2", ""),
                other => {
                    return Err(Diagnostic::fault(format!(
                        "cannot source a script of the shell `{other}`"
                    )));
                }
            };
        let sourcing = match shell {
            "bash-eval" => [b"eval \"$(", line, b")\""].concat(),
            _ => [verb.as_bytes(), b" ", line].concat(),
        };
        let status = if verb == "source" { "$status" } else { "$?" };
        let dump = format!("{VARIABLES}\n{rest}\n");
        let after = format!(" {quiet}\n/usr/bin/printf '%s{DIVIDER}\\0' {status}\n{dump}");
        let program = [
            prologue.as_bytes(),
            dump.as_bytes(),
            &sourcing,
            after.as_bytes(),
        ]
        .concat();
        let mut command = Command::new(shell.trim_end_matches("-eval"));
        let mut env = self.environment();
        // Sourced over its own effects, a script would seem to have none.
        if self.host.is_reconstructing() {
            let whole = std::mem::take(&mut env);
            let is_needed =
                |name: &str| ["HOME", "USER"].contains(&name) || line.contains_str(name);
            whole
                .iter()
                .filter(|(name, _)| is_needed(name))
                .for_each(|(name, value)| env.set(name, Some(value.clone())));
            env.set("PATH", Some(SYSTEM_PATH.into()));
        }
        let output = self
            .run(
                command
                    .args(options)
                    .arg("-c")
                    .arg(OsStr::from_bytes(&program)),
                &env,
                b"",
            )?
            .stdout;

        let script = script.or_else(|| {
            line.split_str(" ")
                .next()
                .filter(|word| word.find_byteset("$`*\\").is_none())
        });
        let is_missing = script
            .is_some_and(|path| path.starts_with(b"/") && !Value::from(path).as_path().exists());
        let halves = output
            .split_once_str(&format!("{DIVIDER}\0"))
            .filter(|_| !is_missing);
        let (before, after) = halves.ok_or_else(|| {
            Diagnostic::fault(format!("{shell} could not source {}", line.as_bstr()))
        })?;
        self.apply_difference(&snapshot(before), &snapshot(after))?;
        // The status stands between the last record and the divider.
        Ok(before.rsplit_str("\0").next() == Some(b"0"))
    }

    fn apply_difference(&mut self, before: &Snapshot, after: &Snapshot) -> Result<()> {
        for &(kind, name) in before.keys().filter(|key| !after.contains_key(key)) {
            self.edit(kind, name, Op::Unset, Timing::Usual)?;
        }
        for (&(kind, name), new) in after
            .iter()
            .filter(|(key, new)| before.get(key) != Some(new))
        {
            for op in operations(kind, name, before.get(&(kind, name)).copied(), new) {
                self.edit(kind, name, op, Timing::Usual)?;
            }
        }
        Ok(())
    }
}

fn snapshot(records: &[u8]) -> Snapshot<'_> {
    const NOT_THE_SCRIPTS: [&str; 8] = [
        "_",
        "PWD",
        "OLDPWD",
        "SHLVL",
        "_AST_FEATURES",
        "A__z",
        "LOADEDMODULES",
        "_LMFILES_",
    ];
    let mut found = Snapshot::new();
    for (title, value) in records
        .split_str("\0")
        .filter_map(|record| record.split_once_str("="))
    {
        let Ok(title) = title.to_str() else { continue };
        let (kind, name) = match title.split_once(' ') {
            Some(("alias", name)) => (Kind::Alias, name),
            Some(("function", name)) => (Kind::Function, name),
            Some(("complete", name)) => (Kind::BashCompletion, name),
            _ => (Kind::Variable, title),
        };
        // bash prints a function with its braces.
        let body = value
            .strip_prefix(b"{ \n")
            .and_then(|rest| rest.strip_suffix(b"\n}"))
            .filter(|_| kind == Kind::Function);
        if crate::env::Key::new(kind, name).is_ok()
            && !NOT_THE_SCRIPTS.contains(&name)
            && !name.starts_with("__RMOD_")
        {
            found.insert((kind, name), body.unwrap_or(value));
        }
    }
    found
}

/// A list that only grew at its ends is recorded so, and then mixes with other modules' entries.
fn operations(kind: Kind, name: &str, old: Option<&[u8]>, new: &[u8]) -> Vec<Op> {
    let add = |added: &[u8], end| Op::Add {
        entries: Entries::colon_separated(added),
        end,
        if_present: IfPresent::Repeat,
        priority: 0,
    };
    let padded = [b":", new, b":"].concat();
    match old.filter(|old| !old.is_empty()) {
        _ if kind != Kind::Variable => vec![Op::Set(new.into())],
        None if name.ends_with("PATH") && name != "MANPATH" && !new.is_empty() => {
            vec![add(new, End::Front)]
        }
        None => vec![Op::Set(new.into())],
        Some(old) => match padded.split_once_str(&[b":", old, b":"].concat()) {
            Some((front, back)) => {
                let front = front.strip_prefix(b":").map(|added| add(added, End::Front));
                front
                    .into_iter()
                    .chain(back.strip_suffix(b":").map(|added| add(added, End::Back)))
                    .collect()
            }
            None => vec![Op::Set(new.into())],
        },
    }
}
