//! Tab completion: `rmod __complete PROGRAM WORDS…`, the last being the word so far, prints what it may become.
//!
//! Only the trees' top folders and one name's are read, so it needs no index.

use clap::ValueEnum;

use super::Context;
use super::args::Cli;
use super::layout::PLAIN;
use crate::diagnostic::Result;
use crate::shell::Shell;

/// With more names than this, it is not worth reading each one's folder to see whether it is hidden or empty.
const NAMES_CHECKED: usize = 20;

pub fn run(cx: &Context, words: &[String]) -> Result<bool> {
    let [program, before @ .., word] = words else {
        return Ok(false);
    };
    let mut cli = Cli::whole();
    cli.build();
    let mut command = &cli;
    let mut operands = 0;
    for word in before.iter().filter(|word| !word.starts_with('-')) {
        match command.find_subcommand(word).filter(|_| operands == 0) {
            Some(inner) => command = inner,
            None if program.ends_with("ml") || command.get_name() != cli.get_name() => {
                operands += 1
            }
            None => {}
        }
    }
    let is_bare_ml = program.ends_with("ml") && command.get_name() == cli.get_name();
    let loaded = || -> Vec<String> {
        cx.state()
            .map(|(state, _)| {
                state
                    .active
                    .iter()
                    .map(|module| module.id.to_string())
                    .collect()
            })
            .unwrap_or_default()
    };
    let subcommands = command
        .get_subcommands()
        .filter(|inner| !inner.is_hide_set() && operands == 0)
        .map(|inner| inner.get_name().to_owned());

    let mut candidates: Vec<String> = match command.get_name() {
        _ if before.last().is_some_and(|option| option == "--shell") => shells(),
        _ if word.starts_with("--") || word.starts_with('-') && !is_bare_ml => {
            let options = command
                .get_arguments()
                .filter(|option| !option.is_hide_set());
            options
                .filter_map(|option| Some(format!("--{}", option.get_long()?)))
                .collect()
        }
        _ if is_bare_ml && word.starts_with('-') => {
            loaded().iter().map(|name| format!("-{name}")).collect()
        }
        _ if is_bare_ml => subcommands.chain(available(cx, word)).collect(),
        "unload" | "is-loaded" | "list" | "why" => loaded(),
        "swap" if operands == 0 => loaded(),
        "init" | "completions" => shells(),
        "unuse" => cx
            .catalog
            .trees()
            .iter()
            .map(|tree| tree.root.to_string_lossy().into_owned())
            .collect(),
        "restore" | "save" | "describe" | "disable" => crate::collection::names(cx.catalog.env()),
        "load" | "try-load" | "load-any" | "swap" | "show" | "help" | "whatis" | "is-avail"
        | "tree" | "avail" | "spider" | "overview" => available(cx, word),
        "run"
            if before.first().is_some_and(|first| first == "run")
                && !before.contains(&"--".into()) =>
        {
            available(cx, word)
        }
        _ => subcommands.collect(),
    };
    candidates.retain(|candidate| candidate.starts_with(word));
    candidates.sort();
    candidates.dedup();
    // Whatever is wrong with a tree, the middle of a command line is no place to say so.
    cx.catalog.take_warnings();
    let mut page = cx.console.page();
    candidates
        .iter()
        .for_each(|candidate| _ = page.line(PLAIN, candidate));
    cx.console.show(page)
}

fn shells() -> Vec<String> {
    Shell::value_variants()
        .iter()
        .map(|shell| shell.name().to_owned())
        .collect()
}

/// Names, and versions once only one name is left.
fn available(cx: &Context, word: &str) -> Vec<String> {
    let versions = |folder: &str| {
        cx.catalog
            .versions(folder)
            .iter()
            .map(|file| file.id.to_string())
            .collect::<Vec<_>>()
    };
    if let Some((folder, _)) = word.split_once('/') {
        return versions(folder);
    }
    let mut names = cx.catalog.first_parts();
    names.retain(|name| name.starts_with(word));
    names.sort();
    names.dedup();
    if names.len() <= NAMES_CHECKED {
        names.retain(|name| {
            !versions(name).is_empty()
                || name
                    .parse()
                    .is_ok_and(|name| cx.catalog.available(&name).is_some())
        });
    }
    let only = if let [only] = &names[..] {
        versions(only)
    } else {
        Vec::new()
    };
    [names, only].concat()
}
