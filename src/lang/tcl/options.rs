//! The options and operands of one Tcl modulefile command.

use bstr::{BString, ByteSlice};

use super::Call;
use crate::config::Dialect;
use crate::diagnostic::Result;
use crate::lang::error::Error;
use crate::lang::script::{Script, Timing};
use crate::name::Variant;

/// The ways to write one option.
pub type Spellings = &'static [&'static str];

/// Lmod's `--mode load`, which [`Words::timing`] reads.
pub const MODE: Spellings = &["--mode", "-mode"];

/// The options that a command takes, and where they may stand.
pub struct Grammar {
    pub flags: &'static [Spellings],
    /// Each of these is followed by its value, as the next word or after `=`.
    pub valued: &'static [Spellings],
    pub position: Position,
}

/// Where a command's options may stand.
#[derive(Clone, Copy)]
pub enum Position {
    /// Before the operands only, since a value such as `-O2` is no option.
    Leading,
    /// Before the operands, but one that has a value may also follow them, as Lmod allows.
    LeadingOrValued,
    /// Anywhere, since the operands are modules or directories.
    Anywhere,
}

/// A command's arguments, sorted into options and operands.
pub struct Words<'a> {
    command: &'a str,
    options: Vec<GivenOption<'a>>,
    pub operands: Vec<&'a BString>,
}

struct GivenOption<'a> {
    name: &'a [u8],
    value: &'a [u8],
}

impl<'a> Words<'a> {
    /// Reads the arguments of a command that has no options.
    pub(super) fn plain(call: &Call<'a>) -> Result<Self> {
        const NO_OPTIONS: Grammar = Grammar {
            flags: &[],
            valued: &[],
            position: Position::Leading,
        };
        Self::read(call, &NO_OPTIONS)
    }

    /// Reads the arguments of a command, and refuses any option that its grammar lacks.
    pub(super) fn read(call: &Call<'a>, grammar: &Grammar) -> Result<Self> {
        let mut words = Words {
            command: call.name,
            options: Vec::new(),
            operands: Vec::new(),
        };
        let mut rest = call.arguments.iter();
        while let Some(word) = rest.next() {
            if !word.starts_with(b"-") {
                words.operands.push(word);
                continue;
            }
            let (name, attached) = match word.split_once_str("=") {
                Some((name, value)) => (name, Some(value)),
                None => (word.as_slice(), None),
            };
            let is_this = |option: &Spellings| is_spelled(option, name);
            let has_value = attached.is_some() || rest.len() > 0;
            let may_be_option = match grammar.position {
                Position::Leading => false,
                Position::LeadingOrValued => has_value && grammar.valued.iter().any(is_this),
                Position::Anywhere => true,
            };
            // After a module, `-debug` switches one of its variants off.
            let is_variant = matches!(grammar.position, Position::Anywhere)
                && word[1..].to_str().is_ok_and(Variant::is_name)
                && !grammar.flags.iter().chain(grammar.valued).any(is_this);
            if (is_variant || !may_be_option) && !words.operands.is_empty() {
                words.operands.push(word);
                continue;
            }
            let value = if grammar.flags.iter().any(is_this) {
                &[]
            } else if grammar.valued.iter().any(is_this) {
                let value = attached.or_else(|| rest.next().map(|next| next.as_slice()));
                value.ok_or_else(|| Error::OptionNeedsValue(word.to_string()))?
            } else {
                let command = call.name.to_owned();
                let option = word.to_string();
                return Err(Error::NoSuchOption { command, option }.into());
            };
            words.options.push(GivenOption { name, value });
        }
        Ok(words)
    }

    /// Reads the arguments of a command that takes a variable and a value. To Lmod an option may
    /// follow those, and a value that is left out is empty.
    pub(super) fn of_edit(call: &Call<'a>, grammar: &Grammar, dialect: &Dialect) -> Result<Self> {
        static EMPTY: BString = BString::new(Vec::new());
        if !dialect.tcl_like_lmod {
            return Self::read(call, grammar);
        }
        let position = Position::LeadingOrValued;
        let mut words = Self::read(
            call,
            &Grammar {
                position,
                ..*grammar
            },
        )?;
        if words.operands.len() == 1 {
            words.operands.push(&EMPTY);
        }
        Ok(words)
    }

    /// The last value that was given for an option.
    pub fn value(&self, option: Spellings) -> Option<&'a [u8]> {
        let mut given = self.options.iter();
        let last = given.rfind(|given| is_spelled(option, given.name))?;
        Some(last.value)
    }

    /// Whether an option was given.
    pub fn has(&self, option: Spellings) -> bool {
        self.value(option).is_some()
    }

    /// The value of an option, as text.
    pub fn option_text(&self, option: Spellings) -> Option<String> {
        Some(self.value(option)?.to_str_lossy().into_owned())
    }

    /// The items of an option whose value is a list with spaces.
    pub fn option_list(&self, option: Spellings) -> Vec<String> {
        let list = self.option_text(option).unwrap_or_default();
        list.split_whitespace().map(String::from).collect()
    }

    /// An operand that may be left out.
    pub fn optional(&self, index: usize) -> Option<&'a [u8]> {
        self.operands.get(index).map(|word| word.as_slice())
    }

    /// An operand that must be there.
    pub fn bytes(&self, index: usize) -> Result<&'a [u8]> {
        self.require(index + 1)?;
        Ok(self.operands[index])
    }

    /// An operand that must be there, as text.
    pub fn text(&self, index: usize) -> Result<String> {
        Ok(self.bytes(index)?.to_str_lossy().into_owned())
    }

    /// Fails unless there are at least so many operands.
    pub fn require(&self, count: usize) -> Result<()> {
        if self.operands.len() < count {
            let command = self.command.to_owned();
            return Err(Error::TooFewArguments { command, count }.into());
        }
        Ok(())
    }

    /// The operands as module names. A word that starts with `@` is the version of the one before it.
    pub fn modules(&self) -> Vec<String> {
        let mut modules: Vec<String> = Vec::new();
        for operand in &self.operands {
            for word in operand.to_str_lossy().split_whitespace() {
                match modules.last_mut() {
                    Some(last) if word.starts_with('@') => last.push_str(word),
                    _ => modules.push(word.to_owned()),
                }
            }
        }
        modules
    }

    /// The operands as modules, each with the variants that follow it.
    pub fn specs(&self, script: &mut Script) -> Vec<String> {
        if script.dialect().variants.is_none() {
            return self.modules();
        }
        let mut words = Vec::new();
        for operand in &self.operands {
            let operand = operand.to_str_lossy();
            if operand.contains(' ') && is_one_word(script, &operand) {
                words.push(operand.into_owned());
            } else {
                words.extend(operand.split_whitespace().map(String::from));
            }
        }
        // To Environment Modules, `../gcc/12` is a file beside this one.
        let is_relative = |word: &&mut String| word.starts_with("./") || word.starts_with("../");
        for word in words.iter_mut().filter(is_relative) {
            *word = script.beside_file(word.as_ref()).display().to_string();
        }
        script.specs(&words)
    }

    /// When the command acts, according to its [`MODE`] option.
    pub fn timing(&self) -> Timing {
        if !self.has(MODE) {
            return Timing::Usual;
        }
        let modes = self.option_list(MODE);
        let has = |wanted| modes.iter().any(|mode| mode == wanted);
        if has("normal") {
            return Timing::Usual;
        }
        Timing::Only {
            load: has("load"),
            unload: has("unload"),
        }
    }
}

/// Whether a word is one of an option's spellings.
pub fn is_spelled(option: Spellings, word: &[u8]) -> bool {
    option.iter().any(|spelling| spelling.as_bytes() == word)
}

/// Whether an operand with a space in it is a variant's value or a module's name, and not a list.
fn is_one_word(script: &mut Script, operand: &str) -> bool {
    Variant::parse(operand).is_some() || script.available(operand).is_some()
}
