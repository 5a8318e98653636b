//! Reads a file's procedures. A body is read anew for each call, and not at all if there is none.

use bstr::ByteSlice;
use foldhash::HashSet;

use super::builtins::simple_list;
use super::term::Term;
use super::variables::{Locals, is_name};
use super::words::Source;
use super::{Reader, statements};
use crate::lang::tcl::Purpose;

#[derive(Clone)]
pub(super) struct Procedure<'a> {
    parameters: Vec<&'a [u8]>,
    body: Source<'a>,
}

impl<'a> Reader<'a> {
    /// `proc NAME {PARAMETERS} {BODY}`, where each parameter is a mere name.
    pub(super) fn define_procedure(&mut self) -> Option<Term<'a>> {
        let name = self.word()?.written()?;
        let parameters = simple_list(self.word()?.written()?)?;
        let body = self.braced_word()?;

        let mut seen = HashSet::default();
        let are_simple = parameters
            .iter()
            .all(|&name| is_name(name) && name != b"args" && seen.insert(name));
        let is_new_name = !name.contains(&b':') && !statements::is_known(name.to_str().ok()?);
        let is_certain = !self.place.is_conditional && self.variables.locals.is_none();
        if !is_certain || !is_new_name || !are_simple {
            return None;
        }
        self.procedures.insert(name, Procedure { parameters, body });
        Some(Term::empty())
    }

    /// Reads the arguments of a call, and writes the procedure out in its place.
    pub(super) fn call_procedure(&mut self, name: &[u8]) -> Option<Term<'a>> {
        let procedure = self.procedures.get(name)?.clone();
        let mut arguments = Vec::new();
        for _ in &procedure.parameters {
            arguments.push(self.measured_word()?);
        }
        let outer = self.variables.locals.replace(Locals::default());
        let mut terms = Vec::new();
        for (name, (value, size)) in procedure.parameters.iter().zip(arguments) {
            terms.push(self.assign(name, value, size)?);
        }
        terms.push(Term::Procedure(Box::new(self.body_of(&procedure)?)));
        self.variables.locals = outer;
        Some(Term::Block(terms))
    }

    fn body_of(&mut self, procedure: &Procedure<'a>) -> Option<Term<'a>> {
        let terms = self.within(procedure.body, |reader| {
            reader.place.keeps_line = true;
            reader.place.is_conditional = false;
            reader.commands()
        });
        terms.map(Term::Block)
    }

    /// What `finish` in the helper does once the file has run.
    pub(super) fn ending(&mut self) -> Option<Vec<Term<'a>>> {
        let called: &[u8] = match self.setting.purpose {
            Purpose::Act | Purpose::Describe => return Some(Vec::new()),
            Purpose::Rules => return self.defaults(),
            Purpose::Help | Purpose::Index => b"ModulesHelp",
            Purpose::Show => b"ModulesDisplay",
            Purpose::Test => b"ModulesTest",
        };
        let Some(procedure) = self.procedures.get(called).cloned() else {
            return Some(Vec::new());
        };
        if called != b"ModulesHelp" || self.may_end_early || !procedure.parameters.is_empty() {
            return None;
        }
        self.variables.locals = Some(Locals::default());
        let commands = self.within(procedure.body, Self::commands)?;
        commands.into_iter().map(as_help_text).collect()
    }

    fn defaults(&self) -> Option<Vec<Term<'a>>> {
        let default_in = |name| Some(Term::Default(name, self.variables.global(name)?));
        let names = ["ModuleVersion", "ModulesVersion"];
        let terms: Vec<_> = names.into_iter().filter_map(default_in).collect();
        (terms.is_empty() || !self.may_end_early).then_some(terms)
    }
}

/// A failure in `ModulesHelp` is only a warning, so it may have nothing here that could fail.
fn as_help_text(mut command: Term) -> Option<Term> {
    let Term::Command("puts", arguments) = &mut command else {
        return None;
    };
    if !arguments.words.iter().all(is_fixed) {
        return None;
    }
    arguments.words[0] = Term::text(b"help");
    Some(command)
}

fn is_fixed(term: &Term) -> bool {
    match term {
        Term::Joined(parts) => parts.iter().all(is_fixed),
        _ => term.constant().is_some(),
    }
}
