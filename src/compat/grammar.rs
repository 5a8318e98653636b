//! How an older tool's command line is described: as tables of its spellings.

/// The commands and options of an older tool that rmod spells otherwise, or lacks.
pub struct Grammar {
    /// Pairs of one of rmod's commands and the tool's other names for it.
    pub aliases: &'static [(&'static str, &'static [&'static str])],
    /// The tool's options. On a command line, `_` may stand for `-` in their names.
    pub options: &'static [(&'static str, Translation)],
    /// The tool's commands that rmod lacks, with what to do instead.
    pub unsupported: &'static [(&'static [&'static str], &'static str)],
}

/// What becomes of an older tool's option.
#[derive(Clone, Copy)]
pub enum Translation {
    /// It becomes these words of rmod's.
    Becomes(&'static [&'static str]),
    /// It is dropped, because it tunes something that rmod does not have.
    Dropped,
    /// It is dropped together with its value.
    DroppedWithValue,
    /// It is dropped, together with the next word if that is a number.
    DroppedWithLevel,
    /// It prints the version if no command is given. Otherwise the next grammar decides.
    VersionIfAlone,
    /// It is dropped with its value if it stands before the command and has a value.
    /// Otherwise the next grammar decides.
    DroppedBeforeCommand,
}

/// What the translation has to know about rmod's own grammar.
pub trait Vocabulary {
    /// The name of the command that a word stands for, if it is a name or an alias of one.
    fn command_named(&self, word: &str) -> Option<&'static str>;

    /// How an option that any command accepts is used, if the word is one.
    fn option_named(&self, word: &str) -> Option<Arity>;

    /// Whether a command has this long option, and takes the next word as its value.
    fn takes_value(&self, command: &str, option: &str) -> bool;
}

/// Whether an option takes the next word as its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arity {
    Switch,
    TakesValue,
}

/// The commands that neither older tool has.
const RMOD_ONLY: &[&str] = &[
    "check",
    "compare",
    "container",
    "convert",
    "kernel",
    "lint",
    "lock",
    "new",
    "run",
    "schema",
    "site",
    "upgrade",
    "why",
    "__record",
    "__spider",
];

/// Whether only rmod has this command. Its arguments are taken as typed, and to `ml` the word is
/// a module's name.
pub fn is_rmod_only(word: &str) -> bool {
    RMOD_ONLY.contains(&word)
}

/// The command of rmod's that an older tool's alias stands for.
pub fn command_for_alias(grammars: &[&Grammar], word: &str) -> Option<&'static str> {
    let mut aliases = grammars.iter().flat_map(|grammar| grammar.aliases);
    let (command, _) = aliases.find(|(_, names)| names.contains(&word))?;
    Some(command)
}

/// What to do in place of an older tool's command that rmod lacks.
pub fn replacement_for(grammars: &[&Grammar], word: &str) -> Option<&'static str> {
    let mut unsupported = grammars.iter().flat_map(|grammar| grammar.unsupported);
    let (_, advice) = unsupported.find(|(names, _)| names.contains(&word))?;
    Some(advice)
}
