//! The options and operands of one Tcl modulefile command.

use bstr::{BString, ByteSlice};

use super::Call;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::script::Timing;

pub struct Words<'a> {
    command: &'a str,
    options: Vec<(&'a [u8], &'a [u8])>,
    pub operands: Vec<&'a BString>,
}

impl<'a> Words<'a> {
    /// `known` lists the options, those that take a value with `=` at the end. They stand before the
    /// operands, since a value such as `-O2` is no option.
    pub fn leading(call: &'a Call, known: &str) -> Result<Self> {
        Self::read(call.name, call.arguments, known, false)
    }

    /// For a command whose operands are modules or folders.
    pub fn anywhere(command: &'a str, arguments: &'a [BString], known: &str) -> Result<Self> {
        Self::read(command, arguments, known, true)
    }

    fn read(
        command: &'a str,
        arguments: &'a [BString],
        known: &str,
        anywhere: bool,
    ) -> Result<Self> {
        let mut words = Words {
            command,
            options: Vec::new(),
            operands: Vec::new(),
        };
        let mut rest = arguments.iter();
        while let Some(word) = rest.next() {
            if !word.starts_with(b"-") || !anywhere && !words.operands.is_empty() {
                words.operands.push(word);
                continue;
            }
            let (name, attached) = word
                .split_once_str("=")
                .map_or((&word[..], None), |(name, value)| (name, Some(value)));
            let value = match known
                .split(' ')
                .find(|option| option.trim_end_matches('=').as_bytes() == name)
            {
                Some(option) if option.ends_with('=') => {
                    attached.or_else(|| rest.next().map(|value| &value[..]))
                }
                Some(_) => Some(&b""[..]),
                None => {
                    return Err(Diagnostic::fault(format!(
                        "`{command}` has no option {word} in rmod"
                    )));
                }
            };
            words.options.push((
                name,
                value.ok_or_else(|| Diagnostic::fault(format!("{word} needs a value")))?,
            ));
        }
        Ok(words)
    }

    /// `spellings` are those of one option.
    pub fn value(&self, spellings: &str) -> Option<&'a [u8]> {
        let is_it = |name: &[u8]| {
            spellings
                .split(' ')
                .any(|spelling| spelling.as_bytes() == name)
        };
        self.options
            .iter()
            .rfind(|(name, _)| is_it(name))
            .map(|(_, value)| *value)
    }

    pub fn has(&self, spellings: &str) -> bool {
        self.value(spellings).is_some()
    }

    pub fn option_text(&self, spellings: &str) -> Option<String> {
        self.value(spellings)
            .map(|value| value.to_str_lossy().into_owned())
    }

    pub fn bytes(&self, index: usize) -> Result<&'a [u8]> {
        let operand = self.operands.get(index).map(|word| &word[..]);
        operand.ok_or_else(|| {
            Diagnostic::fault(format!(
                "`{}` needs at least {} arguments",
                self.command,
                index + 1
            ))
        })
    }

    pub fn text(&self, index: usize) -> Result<String> {
        Ok(self.bytes(index)?.to_str_lossy().into_owned())
    }

    /// Module names. A word that starts with `@` is the version of the one before it.
    pub fn modules(&self) -> Vec<String> {
        let mut modules: Vec<String> = Vec::new();
        for word in self
            .operands
            .iter()
            .flat_map(|operand| operand.fields_with(char::is_whitespace))
        {
            match modules.last_mut() {
                Some(last) if word.starts_with(b"@") => last.push_str(&word.to_str_lossy()),
                _ => modules.push(word.to_str_lossy().into_owned()),
            }
        }
        modules
    }

    /// Lmod's `--mode load`.
    pub fn timing(&self) -> Timing {
        let modes = self
            .option_text("--mode -mode")
            .filter(|modes| !modes.contains("normal"));
        let has = |modes: &str, wanted| modes.split_whitespace().any(|mode| mode == wanted);
        modes.map_or(Timing::Usual, |modes| Timing::Only {
            load: has(&modes, "load"),
            unload: has(&modes, "unload"),
        })
    }
}
