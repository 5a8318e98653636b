//! Tab completion: `rmod __complete PROGRAM WORDS…` prints what the last word may become.

use std::path::Path;

use clap::{Args, ValueEnum};

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::options::StreamOptions;
use crate::cli::released;
use crate::diagnostic::Result;
use crate::ops::complete::{available_modules, completes, loaded_modules, trees};
use crate::ops::context::Context;
use crate::ops::stash;
use crate::shell::Shell;

/// `__complete`.
#[derive(Args)]
pub struct Complete {
    /// The program, the words before the cursor, and the word so far
    words: Vec<String>,
    #[command(flatten)]
    output: StreamOptions,
}

impl Command for Complete {
    fn run(self, app: &App) -> Result<Status> {
        let [program, earlier @ .., word] = &self.words[..] else {
            return Ok(Status::Failure);
        };
        let rmod = (app.definition)();
        let cursor = Cursor::new(&rmod, program, earlier, word);
        let mut candidates = app.run(&[], |cx| {
            let candidates = cursor.candidates(cx);
            // Whatever is wrong with a tree, the middle of a command line is no place to say so.
            cx.catalog().take_warnings();
            Ok(candidates)
        })?;
        candidates.retain(|candidate| completes(word, candidate));
        candidates.sort();
        candidates.dedup();
        app.print_text(&candidates, self.output.layout())?;
        Ok(Status::Success)
    }
}

/// Where in a command line the word that is being completed stands.
struct Cursor<'a> {
    /// The command that the earlier words name. It is rmod itself if they name none.
    command: &'a clap::Command,
    /// The names that lead to that command.
    path: Vec<&'a str>,
    /// The number of its operands that have been typed.
    operands: usize,
    is_ml: bool,
    earlier: &'a [String],
    word: &'a str,
}

impl<'a> Cursor<'a> {
    fn new(rmod: &'a clap::Command, program: &str, earlier: &'a [String], word: &'a str) -> Self {
        let mut cursor = Cursor {
            command: rmod,
            path: Vec::new(),
            operands: 0,
            is_ml: Path::new(program).ends_with("ml"),
            earlier,
            word,
        };
        for typed in earlier.iter().filter(|typed| !typed.starts_with('-')) {
            match cursor.command.find_subcommand(typed) {
                Some(inner) if cursor.operands == 0 => {
                    cursor.command = inner;
                    cursor.path.push(inner.get_name());
                }
                // Before the command of `module`, this is the value of an option.
                _ if cursor.path.is_empty() && !cursor.is_ml => {}
                _ => cursor.operands += 1,
            }
        }
        cursor
    }

    fn candidates(&self, cx: &Context) -> Vec<String> {
        if self
            .earlier
            .last()
            .is_some_and(|option| option == "--shell")
        {
            return shells();
        }
        if self.is_ml && self.path.is_empty() && !self.word.starts_with("--") {
            return self.ml_operands(cx);
        }
        if self.word.starts_with('-') {
            return self.options();
        }
        match self.path[..] {
            ["unload" | "is-loaded" | "info-loaded" | "list" | "why"] => loaded_modules(cx),
            ["swap"] if self.operands == 0 => loaded_modules(cx),
            ["init" | "completions"] => shells(),
            ["unuse" | "is-used"] => trees(cx),
            ["restore" | "save" | "describe" | "disable" | "is-saved"] => cx.collections().names(),
            ["stashpop" | "stashrm" | "stashshow"] => stash::names(cx),
            ["load" | "try-load" | "load-any" | "swap" | "upgrade" | "tree" | "is-avail"]
            | ["path" | "paths" | "edit" | "test"]
            | ["show" | "help" | "whatis" | "avail" | "spider" | "overview"] => {
                available_modules(cx, self.word)
            }
            ["run"] if self.earlier.iter().all(|typed| typed != "--") => {
                available_modules(cx, self.word)
            }
            _ => self.subcommands(),
        }
    }

    /// `ml` takes a command, a module to load, or `-` and a module to unload.
    fn ml_operands(&self, cx: &Context) -> Vec<String> {
        if self.word.starts_with('-') {
            return loaded_modules(cx)
                .iter()
                .map(|name| format!("-{name}"))
                .collect();
        }
        [self.subcommands(), available_modules(cx, self.word)].concat()
    }

    fn subcommands(&self) -> Vec<String> {
        if self.operands > 0 {
            return Vec::new();
        }
        let visible = self
            .command
            .get_subcommands()
            .filter(|inner| !inner.is_hide_set());
        visible.map(|inner| inner.get_name().to_owned()).collect()
    }

    /// Before the command, any command's option may come.
    fn options(&self) -> Vec<String> {
        let mut command = self.command.clone();
        // This adds --help.
        command.build();
        let mut options: Vec<&clap::Arg> = command.get_arguments().collect();
        if self.path.is_empty() {
            let all = command
                .get_subcommands()
                .flat_map(clap::Command::get_arguments);
            options.extend(all.filter(|option| may_come_first(option)));
        }
        let visible = options.into_iter().filter(|option| !option.is_hide_set());
        visible
            .filter_map(|option| Some(format!("--{}", option.get_long()?)))
            .collect()
    }
}

fn may_come_first(option: &clap::Arg) -> bool {
    let long = option.get_long().unwrap_or_default();
    released::arity(&format!("--{long}")).is_some()
}

fn shells() -> Vec<String> {
    let all = Shell::value_variants().iter();
    all.map(|shell| shell.name().to_owned()).collect()
}
