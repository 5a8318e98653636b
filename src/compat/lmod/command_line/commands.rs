//! The table of Lmod's commands, and how a word is matched against it.

use super::query::Query;
use Operands::{Any, AtMost, Directories, ModulesToLoad};
use Response::{Answers, Runs};

/// One of Lmod's commands.
pub struct Command {
    /// Lmod's own name for it, which a site's hooks are told.
    pub name: &'static str,
    /// Each spelling, with the fewest letters of it that will do.
    spellings: &'static [(&'static str, usize)],
    pub response: Response,
    pub operands: Operands,
    /// What stands in for the command when it has no operand, if rmod's own would refuse that.
    pub without_operands: Option<Response>,
}

/// What rmod does for a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Response {
    /// It runs the command of its own that these words start.
    Runs(&'static [&'static str]),
    Answers(Query),
}

/// What may follow a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operands {
    Any,
    /// Lmod does not look at any further ones.
    AtMost(usize),
    /// `-name` unloads a module, and `+name` is the same as `name`.
    ModulesToLoad,
    /// `-a`, `--append` and `--priority` may stand among them.
    Directories,
}

const NOTHING: Response = Answers(Query::Nothing);

/// The first match counts, so `savelist` stands before `save` and `list`.
#[rustfmt::skip]
static COMMANDS: &[Command] = &[
    row("load", &[("load", 2), ("add", 2)], Runs(&["load"]), ModulesToLoad).or(NOTHING),
    row("unload", UNLOAD, Runs(&["unload"]), Any),
    row("purge", &[("purge", 2)], Runs(&["purge"]), AtMost(0)),
    row("avail", &[("avail", 2)], Runs(&["avail"]), Any),
    row("category", &[("category", 3)], Runs(&["category"]), Any),
    row("describe", &[("describe", 3), ("mcc", 2)], Runs(&["describe"]), AtMost(1)),
    row("disable", &[("disable", 4)], Runs(&["disable"]), Any),
    row("help", &[("help", 1)], Runs(&["help"]), Any),
    row("isAvail", IS_AVAIL, Runs(&["is-avail"]), Any).or(NOTHING),
    row("isLoaded", IS_LOADED, Runs(&["is-loaded"]), Any).or(NOTHING),
    row("keyword", &[("keyword", 1)], Runs(&["keyword"]), Any).or(NOTHING),
    row("lastError", LAST_ERROR, Answers(Query::LastError), AtMost(1)),
    row("savelist", SAVELIST, Runs(&["savelist"]), AtMost(0)),
    row("list", &[("list", 1)], Runs(&["list"]), Any),
    row("overview", &[("overview", 2)], Runs(&["overview"]), Any),
    row("refresh", &[("refresh", 4)], Runs(&["refresh"]), AtMost(0)),
    row("reset", &[("reset", 4)], Runs(&["reset"]), AtMost(0)),
    row("restore", &[("restore", 1)], Runs(&["restore"]), AtMost(1)),
    row("getDefault", &[("getdefault", 4), ("gd", 2)], Runs(&["restore"]), AtMost(1))
        .or(Runs(&["restore", "default"])),
    row("save", &[("save", 1), ("setdefault", 4), ("sd", 2)], Runs(&["save"]), AtMost(1)),
    // Lmod only answers that it has no such command, and that `keyword` is likely to be meant.
    row("search", &[("search", 3)], Runs(&["keyword"]), Any),
    row("show", &[("show", 2), ("display", 3)], Runs(&["show"]), Any).or(NOTHING),
    row("spider", &[("spider", 2)], Runs(&["spider"]), Any),
    row("swap", &[("swap", 2), ("switch", 2)], Runs(&["swap"]), Any),
    row("tablelist", &[("tablelist", 5)], Answers(Query::ActiveList), AtMost(0)),
    row("try-add", TRY_LOAD, Runs(&["try-load"]), ModulesToLoad).or(NOTHING),
    row("unuse", &[("unuse", 3)], Runs(&["unuse"]), Any).or(NOTHING),
    row("update", &[("update", 2), ("reload", 3)], Runs(&["update"]), AtMost(0)),
    row("use", &[("use", 3)], Runs(&["use"]), Directories).or(NOTHING),
    row("whatis", &[("whatis", 1)], Runs(&["whatis"]), Any).or(Runs(&["help"])),
];

type Spellings = &'static [(&'static str, usize)];

#[rustfmt::skip]
const UNLOAD: Spellings = &[("unload", 3), ("rm", 2), ("remove", 3), ("delete", 3), ("erase", 3)];
#[rustfmt::skip]
const IS_AVAIL: Spellings = &[("is-avail", 4), ("is_avail", 4), ("isavail", 3), ("isAvail", 3)];
#[rustfmt::skip]
const IS_LOADED: Spellings = &[("is-loaded", 4), ("is_loaded", 4), ("isloaded", 3), ("isLoaded", 3)];
const LAST_ERROR: Spellings = &[("last-error", 4), ("last_error", 4)];
const SAVELIST: Spellings = &[("savelist", 5), ("sl", 2), ("listdefaults", 5), ("ld", 2)];
/// This also covers `try-load`, `tryadd` and the like, since a word may go on past a spelling.
const TRY_LOAD: Spellings = &[("try", 3)];

const fn row(
    name: &'static str,
    spellings: Spellings,
    response: Response,
    operands: Operands,
) -> Command {
    Command {
        name,
        spellings,
        response,
        operands,
        without_operands: None,
    }
}

impl Command {
    const fn or(mut self, without_operands: Response) -> Self {
        self.without_operands = Some(without_operands);
        self
    }

    /// A word may be a long enough start of a spelling. It may also go on past the spelling's
    /// end, as `available` does.
    fn answers_to(&self, word: &str) -> bool {
        self.spellings.iter().any(|(spelling, fewest)| {
            word.len() >= *fewest && (spelling.starts_with(word) || word.starts_with(spelling))
        })
    }

    fn runs(&self, own_command: &str) -> bool {
        matches!(self.response, Runs([command, ..]) if *command == own_command)
    }
}

/// The command that a word names. `own_command` is the one of rmod's that the word names, if any.
///
/// rmod's reading comes first, because Lmod would take `load-any` for `load`.
pub fn find(word: &str, own_command: Option<&str>) -> Option<&'static Command> {
    let in_lmod = COMMANDS.iter().find(|command| command.answers_to(word));
    let Some(own_command) = own_command else {
        return in_lmod;
    };
    in_lmod
        .filter(|command| command.runs(own_command))
        .or_else(|| COMMANDS.iter().find(|command| command.runs(own_command)))
}
