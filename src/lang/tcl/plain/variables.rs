//! Works out which variable each name stands for: one of the file's, or one that the helper offers.

use bstr::ByteSlice;
use foldhash::HashMap;

use super::term::{Mention, Slot, Term};
use super::{Reader, SIZE_OF_AN_ANSWER};

/// Tcl or the helper gives these a meaning, as it does to every name that starts with `tcl_`.
const SPECIAL_VARIABLES: [&[u8]; 5] = [b"env", b"auto_path", b"errorInfo", b"errorCode", OWN_PATH];
const OWN_PATH: &[u8] = b"ModulesCurrentModulefile";

/// The variables that the text so far may have set.
#[derive(Default)]
pub(super) struct Variables<'a> {
    globals: HashMap<&'a [u8], Slot>,
    /// Those of the procedure that is being read.
    pub locals: Option<Locals<'a>>,
    /// For each slot, the greatest size that its value can have.
    sizes: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Locals<'a> {
    slots: HashMap<&'a [u8], Slot>,
    sees_env: bool,
}

impl Variables<'_> {
    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    pub fn global(&self, name: &str) -> Option<Slot> {
        self.globals.get(name.as_bytes()).copied()
    }
}

impl<'a> Reader<'a> {
    /// Reads a `$` and the name after it.
    pub(super) fn variable(&mut self) -> Option<Term<'a>> {
        self.source.take(1);
        if self.source.skip("{") {
            let spelling = self.source.take(self.source.rest.find_byte(b'}')?);
            self.source.take(1);
            return self.value_of(spelling);
        }
        let rest = self.source.rest;
        let colons = if rest.starts_with(b"::") { 2 } else { 0 };
        let end = colons + name_length(&rest[colons..]);
        let length = match &rest[end..] {
            index @ [b'(', ..] => end + index.find_byte(b')')? + 1,
            // A namespace, or a name that goes on in another alphabet.
            [b':', b':', ..] | [0x80..=0xff, ..] => return None,
            _ => end,
        };
        let spelling = self.source.take(length);
        self.value_of(spelling)
    }

    fn value_of(&mut self, spelling: &'a [u8]) -> Option<Term<'a>> {
        let line = self.place.line;
        let mention = Mention { spelling, line };
        if let Some(slot) = self.slot_of(spelling) {
            self.grow(self.variables.sizes[slot])?;
            return Some(Term::Variable(slot, mention));
        }
        self.grow(SIZE_OF_AN_ANSWER)?;
        if let Some(name) = self.env_element(spelling) {
            return Some(Term::Env(name, mention));
        }
        match self.global_name(spelling)? {
            OWN_PATH => Some(Term::OwnPath),
            name => self.identity(name).map(Term::Identity),
        }
    }

    /// `info exists NAME`, for the variables that the helper offers.
    pub(super) fn existence_of(&self, spelling: &'a [u8]) -> Option<Term<'a>> {
        if let Some(name) = self.env_element(spelling) {
            return Some(Term::HasEnv(name));
        }
        let value = self.identity(self.global_name(spelling)?)?;
        Some(Term::Block(vec![Term::Identity(value), Term::text(b"1")]))
    }

    /// Gives a variable a value, whose size is at most `size`.
    pub(super) fn assign(
        &mut self,
        name: &'a [u8],
        value: Term<'a>,
        size: usize,
    ) -> Option<Term<'a>> {
        let is_special = SPECIAL_VARIABLES.contains(&name) || name.starts_with(b"tcl_");
        let is_offered = self.identity(name).is_some() || self.is_the_sites(name);
        if is_special || is_offered || !is_name(name) {
            return None;
        }
        let variables = &mut self.variables;
        let slots = match &mut variables.locals {
            Some(locals) => &mut locals.slots,
            None => &mut variables.globals,
        };
        let slot = *slots.entry(name).or_insert_with(|| {
            variables.sizes.push(0);
            variables.sizes.len() - 1
        });
        variables.sizes[slot] = variables.sizes[slot].max(size);
        Some(Term::Set(slot, Box::new(value)))
    }

    /// `global NAME`, which does nothing outside a procedure.
    pub(super) fn declare_global(&mut self, name: &'a [u8]) -> Option<()> {
        let Some(locals) = &mut self.variables.locals else {
            return Some(());
        };
        if self.place.is_conditional || locals.slots.contains_key(name) {
            return None;
        }
        if name == b"env" {
            locals.sees_env = true;
        } else {
            let slot = self.variables.globals.get(name)?;
            locals.slots.insert(name, *slot);
        }
        Some(())
    }

    fn slot_of(&self, spelling: &'a [u8]) -> Option<Slot> {
        match self.global_name(spelling) {
            Some(name) => self.variables.globals.get(name).copied(),
            None => self.variables.locals.as_ref()?.slots.get(spelling).copied(),
        }
    }

    /// The name without its `::`, unless it is local to a procedure.
    fn global_name(&self, spelling: &'a [u8]) -> Option<&'a [u8]> {
        let unqualified = self.variables.locals.is_none().then_some(spelling);
        spelling.strip_prefix(b"::").or(unqualified)
    }

    /// The `NAME` of `env(NAME)`.
    fn env_element(&self, spelling: &'a [u8]) -> Option<&'a [u8]> {
        let locals = self.variables.locals.as_ref();
        let declared = locals.filter(|locals| locals.sees_env).map(|_| spelling);
        let element = self.global_name(spelling).or(declared)?;
        let name = element.strip_prefix(b"env(")?.strip_suffix(b")")?;
        is_name(name).then_some(name)
    }

    fn identity(&self, name: &[u8]) -> Option<&'static str> {
        let mut identity = self.setting.identity.iter();
        let (_, value) = identity.find(|(known, _)| known.as_bytes() == name)?;
        Some(value)
    }
}

/// How many letters, digits and underscores the text starts with.
pub(super) fn name_length(text: &[u8]) -> usize {
    let ends_name = |byte: &u8| !byte.is_ascii_alphanumeric() && *byte != b'_';
    text.iter().position(ends_name).unwrap_or(text.len())
}

pub(super) fn is_name(text: &[u8]) -> bool {
    !text.is_empty() && name_length(text) == text.len()
}
