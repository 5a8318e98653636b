//! Plays one `module`, `ml` or `rmod` line of a script as the real command, in an environment that is thrown away.

use std::path::Path;
use std::rc::Rc;

use super::findings::{Findings, Weight};
use crate::cli::act::Act;
use crate::cli::args::{Change, Cli, Command, Options, Tell};
use crate::cli::console::Console;
use crate::cli::wrapper::Caller;
use crate::cli::{Context, change, lock};
use crate::diagnostic::{Category, Diagnostic, Place, Result};
use crate::job::{Call, Doubt, Header, Player, UNKNOWN, World};
use crate::lang::Invocation;
use crate::shell::Shell;

pub struct Checker<'a> {
    pub(super) header: &'a Header,
    pub(super) findings: &'a mut Findings,
    /// The words of the script's other commands so far.
    pub(super) mentioned: Vec<String>,
    /// The files of the modules that the submitting shell has.
    pub(super) inherited: String,
    /// Advice that is given once a script.
    given: Vec<&'static str>,
}

impl Player for Checker<'_> {
    fn play(&mut self, call: &Call, world: &mut World) -> Option<bool> {
        let function = Some(&call.words[0]).filter(|program| *program != "rmod");
        let Cli { options, command } = match Cli::read(&Caller::as_typed(call.words)) {
            Ok(cli) => cli,
            Err(_) if call.words.concat().contains(UNKNOWN) => {
                return self.give_up(call, world, Doubt::Trees);
            }
            Err(error) if !error.use_stderr() => return Some(true),
            Err(error) => return self.fail(call, world, usage_fault(&error)),
        };
        if matches!(command, Command::Init { .. }) {
            self.given.push("module");
        }
        if function.is_some() && self.is_new("module") {
            self.check_module_is_defined(call, world);
        }
        let is_known = !call.words.concat().contains(UNKNOWN);
        match command {
            Command::Change(_) if options.dry_run => None,
            Command::Change(_)
                if function.is_none()
                    && !call.is_evaluated
                    && !call.is_piped
                    && !call.is_tested =>
            {
                let fault = Diagnostic::refused("this only prints code, and changes nothing");
                self.fail(
                    call,
                    world,
                    fault.hint(format!("eval \"$({})\"", call.words.join(" "))),
                )
            }
            Command::Change(change) => {
                if call.is_piped && function.is_some() {
                    let fault = Diagnostic::refused("in a pipeline its changes are lost");
                    self.findings.add(
                        Weight::Fault,
                        call.place.clone(),
                        fault.hint("redirect to a file, not to a pipe".to_owned()),
                    );
                }
                self.change(call, world, options, vec![change])
            }
            Command::Act(Act::Run(run)) => {
                let mut own = world.clone();
                own.is_purged |= run.purge;
                self.change(call, &mut own, options, run.changes());
                None
            }
            Command::Act(Act::Container { command }) => {
                self.container(call, world, options, &command);
                None
            }
            Command::Tell(Tell::Save { name }) => {
                self.mentioned.push(name.unwrap_or("default".into()));
                None
            }
            Command::Act(Act::Lock {
                output,
                file,
                check: false,
                ..
            }) => {
                self.mentioned.push(
                    output
                        .or(file)
                        .unwrap_or(lock::DEFAULT_FILE.into())
                        .display()
                        .to_string(),
                );
                None
            }
            Command::Tell(query @ (Tell::IsLoaded { .. } | Tell::IsAvail { .. }))
                if is_known && world.doubt == Doubt::None =>
            {
                self.within(world, options, |cx| cx.tell(query)).ok()
            }
            _ => None,
        }
    }

    fn cannot_judge(&mut self, place: Place, why: &str) {
        self.findings
            .add(Weight::Unjudged, place, Diagnostic::refused(why));
    }

    fn pass(&mut self, words: &[String]) {
        self.mentioned.extend(words.iter().cloned());
        if matches!(words, [verb, file, ..] if ["source", "."].contains(&&**verb) && !file.contains("activate"))
        {
            self.given.push("module");
        }
    }
}

impl<'a> Checker<'a> {
    pub fn new(header: &'a Header, start: &World, findings: &'a mut Findings) -> Self {
        let inherited = start.env.text("_LMFILES_").unwrap_or_default().to_owned();
        Checker {
            header,
            findings,
            inherited,
            mentioned: Vec::new(),
            given: Vec::new(),
        }
    }

    pub fn start_afresh(&self, world: &mut World) -> Result<()> {
        let outcome = self.within(world, Options::default(), |cx| {
            change::carry_out(cx, vec![Change::Reset])
        })?;
        (world.env, world.is_purged) = (Rc::new(world.env.with(&outcome.difference.changes)), true);
        Ok(())
    }

    /// As a new process would run in the world's environment and folder, but in silence.
    pub(super) fn within<T>(
        &self,
        world: &World,
        options: Options,
        command: impl FnOnce(&Context) -> Result<T>,
    ) -> Result<T> {
        let here = std::env::current_dir();
        world
            .folder
            .iter()
            .for_each(|folder| _ = std::env::set_current_dir(folder));
        let shell = if self.header.is_csh() {
            Shell::Tcsh
        } else {
            Shell::Bash
        };
        let options = Options {
            is_thorough: true,
            ..options
        };
        let outcome = Context::with(
            world.env.clone(),
            options,
            Invocation {
                shell,
                command: "load",
            },
            &Console::silent(),
            command,
        );
        here.iter()
            .for_each(|folder| _ = std::env::set_current_dir(folder));
        outcome
    }

    pub(super) fn is_new(&mut self, advice: &'static str) -> bool {
        let is_new = !self.given.contains(&advice);
        self.given.push(advice);
        is_new
    }

    pub(super) fn advise(&mut self, call: &Call, message: String, fix: &str) {
        self.findings.add(
            Weight::Advice,
            call.place.clone(),
            Diagnostic::refused(message).hint(fix.to_owned()),
        );
    }

    pub(super) fn give_up(&mut self, call: &Call, world: &mut World, doubt: Doubt) -> Option<bool> {
        world.doubt = world.doubt.max(doubt);
        self.cannot_judge(
            call.place.clone(),
            "it depends on a value that only the running job has",
        );
        None
    }

    pub(super) fn fail(
        &mut self,
        call: &Call,
        world: &mut World,
        mut error: Diagnostic,
    ) -> Option<bool> {
        let wants_another = error.wants_another;
        let is_in_doubt = match world.doubt {
            Doubt::None => false,
            Doubt::Modules => wants_another,
            Doubt::Trees => {
                wants_another || error.category == Category::Missing || error.missing.is_some()
            }
        };
        let needs_the_job = error.unset_variable.is_some();
        let (weight, preface) = match () {
            _ if needs_the_job => (Weight::Unjudged, "unless the job sets it, "),
            _ if is_in_doubt => (Weight::Unjudged, "unless an earlier line helps, "),
            _ if call.is_tested => (Weight::Advice, "the script goes on from this: "),
            _ => (Weight::Fault, ""),
        };
        error.message.insert_str(0, preface);
        self.findings
            .add_failure(weight, call.place.clone(), error, Some(call.words));
        if !call.is_tested {
            world.doubt = world.doubt.max(Doubt::Modules);
        }
        // With a fault the script is followed as if it were mended, so that the later lines are checked too.
        (weight == Weight::Advice).then_some(false)
    }

    fn change(
        &mut self,
        call: &Call,
        world: &mut World,
        options: Options,
        mut changes: Vec<Change>,
    ) -> Option<bool> {
        let mut success = Some(true);
        let is_unknown = |text: &str| text.contains(UNKNOWN);
        let is_adrift = |path: &Path| {
            is_unknown(&path.to_string_lossy()) || path.is_relative() && world.folder.is_none()
        };
        let is_blind = changes.iter().any(|change| match change {
            Change::Load { .. } => false,
            Change::Use { folders, .. } | Change::Unuse { folders } => {
                folders.iter().any(|folder| is_adrift(folder))
            }
            Change::Restore {
                lock: Some(lock), ..
            } => is_adrift(lock) || self.is_made_earlier(lock),
            Change::Restore { name, .. }
                if self
                    .mentioned
                    .iter()
                    .any(|word| word == name.as_deref().unwrap_or("default")) =>
            {
                true
            }
            _ => is_unknown(&call.words.concat()),
        });
        if is_blind {
            let is_about_trees = matches!(changes[0], Change::Use { .. } | Change::Restore { .. });
            return self.give_up(
                call,
                world,
                if is_about_trees {
                    Doubt::Trees
                } else {
                    Doubt::Modules
                },
            );
        }
        if let Some(Change::Load { modules, unload }) = changes.last_mut()
            && modules
                .iter()
                .chain(&*unload)
                .any(|module| is_unknown(module))
        {
            [modules, unload]
                .into_iter()
                .for_each(|list| list.retain(|module| !is_unknown(module)));
            success = self.give_up(call, world, Doubt::Modules);
        }
        let outcome = loop {
            let error = match self.within(world, options.clone(), |cx| {
                change::carry_out(cx, changes.clone())
            }) {
                Ok(outcome) => break outcome,
                Err(error) => error,
            };
            let missing = error.missing.clone();
            success = self.fail(call, world, error);
            // The line's other modules may have faults of their own.
            match (changes.last_mut(), missing) {
                (Some(Change::Load { modules, .. }), Some(missing))
                    if modules.contains(&missing) && success.is_none() =>
                {
                    modules.retain(|module| *module != missing);
                }
                _ => return success,
            }
        };
        if success == Some(true) {
            self.findings.add_success(call.place.clone(), call.words);
        }
        if matches!(
            changes[0],
            Change::Purge | Change::Reset | Change::Restore { .. }
        ) {
            world.is_purged = true;
            world.doubt = Some(world.doubt)
                .filter(|doubt| *doubt == Doubt::Trees)
                .unwrap_or_default();
        }
        self.review(call, world, &changes[changes.len() - 1], &outcome);
        world.env = Rc::new(world.env.with(&outcome.difference.changes));
        success
    }
}

fn usage_fault(error: &clap::Error) -> Diagnostic {
    let text = error.to_string();
    let tip = text
        .lines()
        .find_map(|line| line.trim().strip_prefix("tip: "))
        .unwrap_or("see `rmod help`");
    let message: Vec<_> = text
        .trim_start_matches("error: ")
        .lines()
        .take_while(|line| !line.is_empty())
        .map(str::trim)
        .collect();
    Diagnostic::fault(message.join(" ")).hint(tip.to_owned())
}
