//! Runs a plain file. It makes the calls that the helper would send, and notes the same effects.

use std::cell::Cell;
use std::ffi::OsStr;
use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::{BString, ByteSlice};

use super::Program;
use super::builtins::Builtin;
use super::term::{Arguments, Mention, Slot, Term};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::error::Limit;
use crate::lang::script::Script;
use crate::lang::tcl::helper::MEMORY_LIMIT;
use crate::lang::tcl::{Answerer, Call, Purpose, conversation, failure, size};
use crate::modulefile::{Access, Effect};

impl Program<'_> {
    pub fn run(&self, script: &mut Script, answer: Answerer) -> Result<()> {
        let mut run = Run {
            script,
            answer,
            variables: vec![None; self.variable_count],
            copied: Cell::new(0),
        };
        match run.value(&self.body) {
            Ok(_) | Err(Stop::Return(_)) => Ok(()),
            Err(Stop::Failure(error)) => Err(error),
            Err(Stop::Break) => {
                failure::after_break(script).map_err(|error| error.at(&script.file.path, None))
            }
        }
    }
}

/// Why a term gives no value.
enum Stop {
    Return(BString),
    Break,
    Failure(Diagnostic),
}

type Outcome<T = BString> = std::result::Result<T, Stop>;

struct Run<'r, 's> {
    script: &'r mut Script<'s>,
    answer: Answerer<'r>,
    variables: Vec<Option<BString>>,
    /// The size of all the values that have been taken from variables and answers.
    copied: Cell<u64>,
}

impl Run<'_, '_> {
    fn value(&mut self, term: &Term) -> Outcome {
        match term {
            Term::Text(text) => Ok(text.as_ref().into()),
            Term::Joined(parts) => self.join(parts),
            Term::Block(terms) => self.block(terms),
            Term::If(terms) => self.choose(terms),
            Term::Set(slot, value) => self.set(*slot, value),
            Term::Variable(slot, mention) => self.variable(*slot, mention).cloned(),
            Term::Env(name, mention) => self.env(name, mention),
            Term::HasEnv(name) => self.has_env(name),
            Term::Identity(value) => self.noting(Effect::Machine, value.as_bytes()),
            Term::OwnPath => {
                let path = self.script.file.path.as_os_str();
                self.noting(Effect::OwnLocation, path.as_bytes())
            }
            Term::Command(name, arguments) => self.command(name, arguments),
            Term::Builtin(builtin, arguments) => self.builtin(builtin, arguments),
            Term::Default(name, slot) => self.give_default(name, *slot),
            Term::Procedure(body) => match self.value(body) {
                Err(Stop::Return(value)) => Ok(value),
                outcome => outcome,
            },
            Term::Return(value) => self.value(value).and_then(|value| Err(Stop::Return(value))),
            Term::Break => Err(Stop::Break),
            Term::Error(arguments) => self.error(arguments),
        }
    }

    fn values(&mut self, terms: &[Term]) -> Outcome<Vec<BString>> {
        let mut values = Vec::with_capacity(terms.len());
        for term in terms {
            values.push(self.value(term)?);
        }
        Ok(values)
    }

    fn join(&mut self, parts: &[Term]) -> Outcome {
        let mut word = Vec::with_capacity(128);
        for part in parts {
            match part {
                Term::Text(text) => word.extend_from_slice(text),
                Term::Variable(slot, mention) => {
                    word.extend_from_slice(self.variable(*slot, mention)?);
                }
                _ => word.extend_from_slice(&self.value(part)?),
            }
        }
        Ok(word.into())
    }

    fn block(&mut self, terms: &[Term]) -> Outcome {
        let mut last = BString::default();
        for term in terms {
            last = self.value(term)?;
        }
        Ok(last)
    }

    fn choose(&mut self, [test, yes, no]: &[Term; 3]) -> Outcome {
        let holds = self.value(test)? == "1";
        self.value(if holds { yes } else { no })
    }

    fn set(&mut self, slot: Slot, value: &Term) -> Outcome {
        let value = self.value(value)?;
        self.variables[slot] = Some(value.clone());
        Ok(value)
    }

    fn variable(&self, slot: Slot, mention: &Mention) -> Outcome<&BString> {
        let Some(value) = &self.variables[slot] else {
            let name = mention.spelling.as_bstr();
            let message = format!("can't read \"{name}\": no such variable");
            return Err(self.tcl_error(&message, mention.line));
        };
        self.count_copy(value.len())?;
        Ok(value)
    }

    /// The reader could only guess the size of an answer, so a file may yet run away.
    fn count_copy(&self, size: usize) -> Outcome<()> {
        self.copied.set(self.copied.get() + size as u64);
        if self.copied.get() <= MEMORY_LIMIT {
            return Ok(());
        }
        let error = Diagnostic::from(Limit::Memory(MEMORY_LIMIT));
        Err(Stop::Failure(self.script.locate(error, None)))
    }

    fn env(&mut self, name: &[u8], mention: &Mention) -> Outcome {
        match self.call("variable", &[name.into()], None)? {
            Some(value) => Ok(value),
            // The versions of Tcl have different words for this failure.
            None => self.ask_tclsh(&["set".into(), mention.spelling.into()], mention.line),
        }
    }

    fn has_env(&mut self, name: &[u8]) -> Outcome {
        let is_set = self.call("variable", &[name.into()], None)?.is_some();
        Ok(if is_set { "1" } else { "0" }.into())
    }

    fn noting(&mut self, effect: Effect, value: &[u8]) -> Outcome {
        self.script.note(effect);
        Ok(value.into())
    }

    fn command(&mut self, name: &str, arguments: &Arguments) -> Outcome {
        let words = self.values(&arguments.words)?;
        let answer = self.call(name, &words, Some(arguments.line))?;
        Ok(answer.unwrap_or_default())
    }

    fn give_default(&mut self, name: &str, slot: Slot) -> Outcome {
        if let Some(version) = self.variables[slot].take() {
            self.call("set", &[name.into(), version], None)?;
        }
        Ok(BString::default())
    }

    /// Has rmod perform a command, and gives the word that it answers, if any.
    fn call(
        &mut self,
        name: &str,
        arguments: &[BString],
        line: Option<u32>,
    ) -> Outcome<Option<BString>> {
        let call = Call {
            name,
            arguments,
            line,
            is_awaited: false,
        };
        let counted = self.script.count_call(size(arguments));
        let answer = counted.and_then(|()| (self.answer)(self.script, &call));
        let words = answer.map_err(|error| Stop::Failure(self.script.locate(error, line)))?;
        self.count_copy(size(&words))?;
        Ok(words.into_iter().next())
    }

    fn builtin(&mut self, builtin: &Builtin, arguments: &Arguments) -> Outcome {
        let words = self.values(&arguments.words)?;
        let Some(value) = (builtin.value)(&words) else {
            let mut command = vec![builtin.name.into()];
            command.extend(builtin.subcommand.map(BString::from));
            command.extend(words);
            return self.ask_tclsh(&command, arguments.line);
        };
        if builtin.tests_a_file {
            let path = Path::new(OsStr::from_bytes(&words[0]));
            self.script.note_path(path, Access::Test);
        }
        Ok(value)
    }

    /// Has the real Tcl run one command of that line. Every byte is escaped.
    fn ask_tclsh(&mut self, command: &[BString], line: u32) -> Outcome {
        let mut text = String::new();
        for word in command {
            text.push('"');
            for byte in word.iter() {
                write!(text, "\\{byte:03o}").expect("a string can grow");
            }
            text.push_str("\" ");
        }
        let answer = conversation::run(self.script, text.as_bytes(), Purpose::Act, self.answer);
        let path = &self.script.file.path;
        answer.map_err(|error| Stop::Failure(error.without_place().at(path, line)))
    }

    fn error(&mut self, arguments: &Arguments) -> Outcome {
        let message = self.join(&arguments.words)?;
        Err(self.tcl_error(&message.to_str_lossy(), arguments.line))
    }

    fn tcl_error(&self, message: &str, line: u32) -> Stop {
        let error = failure::explain(self.script, message);
        Stop::Failure(error.at(&self.script.file.path, Some(line)))
    }
}
