//! Reads a process's arguments: who is calling, in whose grammar, and what that is in rmod's words.

use std::ffi::OsString;
use std::path::Path;
use std::rc::Rc;

use super::caller::{Caller, Function};
use super::vocabulary::RmodVocabulary;
use crate::compat::lmod::command_line::ml::{self, Echo};
use crate::compat::lmod::command_line::{self, Query};
use crate::compat::lmod::programs::{self, Program, SPIDER_COMMAND};
use crate::compat::translate::translate;
use crate::compat::{GRAMMARS, modules};
use crate::config::{Manners, Settings, TypedCommand};
use crate::container::commands;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::shell::Shell;

/// The first word of a command line that was handed back in rmod's own words.
pub const HANDED_BACK: &str = "__handed_back";
/// The first word of one that was handed back in Lmod's. The shell and its flags follow.
pub const LMOD_LISTING: &str = "__lmod_listing";
/// The same for Environment Modules' words.
pub const MODULES_LISTING: &str = "__modules_listing";

/// A command line, and who has given it.
pub struct Call {
    pub caller: Caller,
    /// The arguments as they would be typed after `rmod`.
    pub words: Vec<OsString>,
    pub typed: TypedCommand,
    /// It is there if the command line was read by Lmod's grammar.
    pub lmod: Option<LmodLine>,
    /// It is there if the command line was read by Environment Modules' grammar.
    pub modules: Option<ModulesLine>,
}

/// What is left to know of a command line of Environment Modules'.
pub struct ModulesLine {
    /// The arguments of `module`.
    pub words: Vec<OsString>,
    pub warnings: Vec<Diagnostic>,
    /// The command answers yes or no.
    pub is_question: bool,
    pub is_timed: bool,
}

/// What is left to know of a command line of Lmod's.
#[derive(Default)]
pub struct LmodLine {
    /// The arguments of `module`.
    pub words: Vec<OsString>,
    pub query: Option<Query>,
    pub warnings: Vec<Diagnostic>,
    /// The `module` line that `ml` was asked to show.
    pub echo: Option<String>,
}

/// A command line that an older tool's grammar refuses.
pub struct Refusal {
    pub caller: Caller,
    pub error: Diagnostic,
}

impl Call {
    /// Reads a process's arguments, the program's name first.
    pub fn identify(mut words: Vec<OsString>, env: &mut Rc<Environment>) -> Result<Self, Refusal> {
        let program = if words.is_empty() {
            OsString::new()
        } else {
            words.remove(0)
        };
        if modules::programs::is_modulecmd(Path::new(&program)) {
            return Call::of_modulecmd(words, env);
        }
        let marker = words.first().and_then(|word| word.to_str());
        let (caller, call) = match (marker, Function::in_words(&words)) {
            (Some("__module"), Some(function)) => {
                let caller = Caller::Function(function);
                (caller, Call::of_module(caller, words.split_off(3), env))
            }
            (Some("__ml"), Some(function)) => {
                let caller = Caller::Function(function);
                (caller, Call::of_ml(caller, words.split_off(3), env))
            }
            (Some(LMOD_LISTING), Some(function)) => {
                let caller = Caller::LmodListing(function);
                (caller, Call::of_lmod(caller, words.split_off(3), env))
            }
            (Some(MODULES_LISTING), Some(function)) => {
                let caller = Caller::ModulesListing(function);
                (caller, Call::of_modules(caller, words.split_off(3), env))
            }
            (Some(HANDED_BACK), _) => {
                return Ok(Call::of_rmod(Caller::HandedBack, words.split_off(1)));
            }
            _ => {
                expand_container_script(&mut words);
                let caller = match programs::recognise(Path::new(&program), &mut words) {
                    Some(Program::Lmod(shell)) => Caller::Lmod(shell),
                    Some(Program::Companion) => return Ok(Call::of_rmod(Caller::Direct, words)),
                    // Lmod takes bash for granted.
                    None if command_line::lacks_only_shell(Path::new(&program), &words) => {
                        Caller::Lmod(Some(Shell::Bash))
                    }
                    None => return Ok(Call::of_rmod(Caller::Direct, in_rmod_words(words))),
                };
                (caller, Call::of_lmod(caller, words, env))
            }
        };
        call.map_err(|error| Refusal { caller, error })
    }

    /// Reads a script's line, whose first word is `module`, `ml` or `rmod`.
    pub fn from_script(line: &[String], env: &Rc<Environment>) -> Result<Self> {
        let mut words = vec![OsString::from("rmod")];
        if line[0] != "rmod" {
            words.extend([format!("__{}", line[0]).into(), "bash".into(), "".into()]);
        }
        words.extend(line[1..].iter().map(OsString::from));
        Call::identify(words, &mut env.clone()).map_err(|refusal| refusal.error)
    }

    fn of_rmod(caller: Caller, words: Vec<OsString>) -> Self {
        Call {
            caller,
            typed: command_line::describe_own(&words, &RmodVocabulary),
            words,
            lmod: None,
            modules: None,
        }
    }

    /// A plain load means the same in both dialects, so no file is read to choose its grammar.
    fn of_module(caller: Caller, words: Vec<OsString>, env: &Rc<Environment>) -> Result<Self> {
        if command_line::is_plain(&words, env) {
            return Ok(Call::of_rmod(caller, words));
        }
        match Settings::manners_of_module(env) {
            Manners::Lmod => Call::of_lmod(caller, words, env),
            Manners::Modules | Manners::Rmod => Call::of_modules(caller, words, env),
        }
    }

    fn of_ml(caller: Caller, mut words: Vec<OsString>, env: &Rc<Environment>) -> Result<Self> {
        let may_be_command = words
            .first()
            .is_some_and(modules::command_line::ml::is_command);
        if !may_be_command && ml::names_only_modules(&words, &RmodVocabulary) {
            words.insert(0, "load".into());
            return Call::of_module(caller, words, env);
        }
        if Settings::manners_of_module(env) != Manners::Lmod {
            words.insert(0, "ml".into());
            return Call::of_modules(caller, words, env);
        }
        let expansion = ml::expand(&words, env, &RmodVocabulary)?;
        let echo = (expansion.echo != Echo::No).then(|| expansion.line());
        let mut call = match expansion.echo {
            // An empty load does nothing.
            Echo::Only => Call::of_lmod(caller, vec!["load".into()], env)?,
            Echo::No | Echo::AndRun => Call::of_lmod(caller, expansion.words, env)?,
        };
        call.lmod.get_or_insert_default().echo = echo;
        Ok(call)
    }

    fn of_lmod(caller: Caller, mut words: Vec<OsString>, env: &Environment) -> Result<Self> {
        programs::redirect_spider_json(&mut words);
        if words.first().is_some_and(|word| word == SPIDER_COMMAND) {
            return Ok(Call::of_rmod(caller, words));
        }
        let reading = command_line::read(&words, env, &RmodVocabulary)?;
        Ok(Call {
            caller,
            words: reading.words,
            typed: reading.typed,
            lmod: Some(LmodLine {
                words,
                query: reading.query,
                warnings: reading.warnings,
                echo: None,
            }),
            modules: None,
        })
    }

    fn of_modulecmd(mut words: Vec<OsString>, env: &mut Rc<Environment>) -> Result<Self, Refusal> {
        let shell = modules::command_line::take_shell(&mut words).map_err(|error| Refusal {
            caller: Caller::Direct,
            error: error.into(),
        })?;
        modules::programs::choose_dialect(Rc::make_mut(env));
        let caller = Caller::Modulecmd(shell);
        Call::of_modules(caller, words, env).map_err(|error| Refusal { caller, error })
    }

    fn of_modules(caller: Caller, mut words: Vec<OsString>, env: &Rc<Environment>) -> Result<Self> {
        programs::redirect_spider_json(&mut words);
        if words.first().is_some_and(|word| word == SPIDER_COMMAND) {
            return Ok(Call::of_rmod(caller, words));
        }
        let shell = caller.shell().unwrap_or(Shell::Sh);
        let reading = modules::command_line::read(&words, shell, env, &RmodVocabulary)?;
        let mut call = Call::of_rmod(caller, reading.words);
        call.typed.settings = reading.settings;
        call.modules = Some(ModulesLine {
            words,
            warnings: reading.warnings,
            is_question: reading.is_question,
            is_timed: reading.is_timed,
        });
        Ok(call)
    }
}

/// A container module's command is a script for which rmod is the interpreter.
fn expand_container_script(words: &mut Vec<OsString>) {
    if let [flag, script, ..] = &words[..]
        && flag == commands::SCRIPT_FLAG
        && let Some(arguments) = commands::arguments(Path::new(script))
    {
        if let Some(directory) = Path::new(script).parent() {
            commands::note_use(directory);
        }
        words.splice(..2, arguments);
    }
}

fn in_rmod_words(mut words: Vec<OsString>) -> Vec<OsString> {
    programs::redirect_spider_json(&mut words);
    translate(words, &GRAMMARS, &RmodVocabulary)
}
