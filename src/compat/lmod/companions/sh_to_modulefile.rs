//! Lmod's `sh_to_modulefile` program, which writes what a shell script does as a modulefile.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bstr::ByteSlice;

use super::error::{Error, Warning};
use super::script_calls::{Call, Language};
use crate::catalog::{Catalog, Recorder};
use crate::diagnostic::Result;
use crate::env::{Environment, Key, Kind, Op};
use crate::machine::SYSTEM_PATH;
use crate::modulefile::{Directive, Host, Mode};
use crate::ops::context::Context;
use crate::shell::ShellCode;

/// The variables that belong to a login or to the module tool, and so in no modulefile.
#[rustfmt::skip]
const LEFT_OUT: &[&str] = &[
    "BASH_ENV", "COLUMNS", "DISPLAY", "EDITOR", "ENV", "ENV2", "GROUP", "HISTFILE", "HISTSIZE",
    "HOME", "HOST", "HOSTTYPE", "LC_ALL", "LINES", "LMOD_CMD", "LMOD_DIR", "LMOD_PKG", "LMOD_ROOT",
    "LMOD_SETTARG_CMD", "LMOD_SETTARG_FULL_SUPPORT", "LMOD_VERSION", "LOGNAME", "MACHTYPE", "MAILER",
    "MODULESHOME", "OSTYPE", "PAGER", "PRINTER", "PS1", "PS2", "REMOTEHOST", "REPLYTO", "SHELL",
    "SSH_ASKPASS", "SSH_CLIENT", "SSH_CONNECTION", "SSH_TTY", "TERM", "TTY", "TZ", "USER", "VENDOR",
    "VISUAL",
];

/// The variables that a clean environment keeps, beside the system's PATH.
const KEPT_WHEN_CLEAN: [&str; 5] = ["HOME", "USER", "LD_LIBRARY_PATH", "LUA_PATH", "LUA_CPATH"];

/// The environment in which the script runs.
#[derive(Clone, Copy)]
pub enum Surroundings {
    Present,
    /// Almost no variable is set, so the script cannot find its work done already.
    Clean,
}

/// One call of `sh_to_modulefile`.
pub struct ConversionRequest {
    pub script: PathBuf,
    pub arguments: Vec<OsString>,
    /// The name of the shell that the script is for.
    pub shell: String,
    pub language: Language,
    pub surroundings: Surroundings,
}

/// Runs the script, and gives the text of a modulefile that makes the same changes.
pub fn run(cx: &Context, request: &ConversionRequest) -> Result<Vec<u8>> {
    let env = match request.surroundings {
        Surroundings::Present => cx.env().clone(),
        Surroundings::Clean => Rc::new(clean(cx.env())),
    };
    let catalog = Catalog::new(env.clone(), cx.settings().clone(), cx.setup().invocation);
    let mut recorder = Recorder::new(&catalog, Mode::Show);
    let shell = match request.shell.as_str() {
        "csh" => "tcsh",
        other => other,
    };
    let line = command_line(request)?;
    let languages = catalog.languages();
    if !languages.source("", shell, line.as_bytes(), &mut recorder)? {
        let line = line.as_bytes().to_str_lossy().into_owned();
        return Err(Error::ScriptFailed { line }.into());
    }

    let mut variables = BTreeSet::new();
    let mut definitions = Vec::new();
    for directive in std::mem::take(&mut recorder.directives) {
        match directive {
            Directive::Edit(key, _) if is_left_out(&key) => {}
            Directive::Edit(key, Op::Unset) => cx.warn(Warning::RemovalLeftOut {
                name: key.to_string(),
            }),
            Directive::Edit(key, _) if key.kind() == Kind::Variable => {
                variables.insert(key);
            }
            Directive::Edit(key, Op::Set(text)) => definitions.push((key, text)),
            _ => {}
        }
    }

    let mut text = request.language.header().to_vec();
    for name in variables.iter().map(Key::name) {
        let new = recorder.variable(name).unwrap_or_else(|| "".into());
        let old = env.get(name).map_or(&[][..], |old| old);
        for (call, value) in calls_for_variable(old, &new) {
            text.extend(request.language.line(call, name, value));
        }
    }
    definitions.sort_by(|(one, _), (other, _)| one.cmp(other));
    for (key, value) in definitions {
        if let Some(call) = Call::for_definition(key.kind()) {
            text.extend(request.language.line(call, key.name(), &value));
        }
    }
    Ok(text)
}

fn clean(env: &Environment) -> Environment {
    let mut clean = Environment::default();
    for name in KEPT_WHEN_CLEAN {
        clean.set(name, env.get(name).cloned());
    }
    clean.set("PATH", Some(SYSTEM_PATH.into()));
    clean
}

fn command_line(request: &ConversionRequest) -> Result<ShellCode> {
    let mut line = ShellCode::default();
    let script = &request.script;
    if script.is_file() {
        // A shell would look for a bare name on PATH first.
        line.word(Path::new(".").join(script).as_os_str().as_bytes());
    } else if script.as_os_str().as_bytes().contains(&b' ') {
        // Lmod hands its words to the shell, so one word may hold the script and its arguments.
        line.append(script.as_os_str().as_bytes());
    } else if script.components().count() == 1 && !script.starts_with("/") {
        line.word(script.as_os_str().as_bytes());
    } else {
        let script = script.clone();
        return Err(Error::NoScript { script }.into());
    }
    for argument in &request.arguments {
        line.word(argument.as_bytes());
    }
    Ok(line)
}

fn is_left_out(key: &Key) -> bool {
    let name = key.name();
    key.kind() == Kind::Variable && (LEFT_OUT.contains(&name) || name.starts_with("_ModuleTable"))
}

/// A value that has kept any of its entries is a list. Its new entries are added at the end at
/// which they stand from the first entry that was kept.
fn calls_for_variable<'a>(old: &[u8], new: &'a [u8]) -> Vec<(Call, &'a [u8])> {
    let is_old = |entry: &&[u8]| !old.is_empty() && old.split_str(":").any(|was| was == *entry);
    let entries: Vec<&[u8]> = new.split_str(":").collect();
    let Some(first_kept) = entries.iter().position(is_old) else {
        return vec![(Call::Setenv, new)];
    };
    let (front, back) = entries.split_at(first_kept);
    let prepended = front.iter().rev().map(|entry| (Call::Prepend, *entry));
    let added = back.iter().filter(|entry| !is_old(entry));
    let appended = added.map(|entry| (Call::Append, *entry));
    prepended.chain(appended).collect()
}
