//! The table of Environment Modules' commands, and how a word is matched against it.

use super::report::Report;
use Response::{Lacking, Lists, Refuses, Reports, Runs};

/// One of Environment Modules' commands.
pub struct Command {
    /// Its full name, by which the table of options knows it.
    pub name: &'static str,
    /// Each other spelling, with the fewest letters of it that will do.
    spellings: Spellings,
    pub response: Response,
    /// What stands in for the command when it has no operand.
    pub without_operands: Option<Response>,
}

type Spellings = &'static [(&'static str, usize)];

/// What rmod does for a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Response {
    /// It runs the command of its own that these words start.
    Runs(&'static [&'static str]),
    Reports(Report),
    /// It makes the report, unless an option asks for what only this command of its own can do.
    Lists(Report, &'static str),
    /// It refuses the command, with this advice.
    Lacking(&'static str),
    /// The command needs an operand.
    Refuses,
}

const EDIT_PROFILE: &str = "edit the shell's start-up file, or type `module save` for a default";

#[rustfmt::skip]
static COMMANDS: &[Command] = &[
    row("load", &[("load", 2), ("add", 3)], Runs(&["load"])).or(Reports(Report::Nothing)),
    row("unload", UNLOAD, Runs(&["unload"])).or(Refuses),
    row("try-load", &[("try-add", 7)], Runs(&["try-load"])),
    row("load-any", &[("add-any", 7)], Runs(&["load-any"])),
    row("switch", &[("switch", 2), ("swap", 2)], Runs(&["swap"])),
    row("purge", &[("purge", 2)], Runs(&["purge"])),
    row("refresh", &[("refresh", 3)], Runs(&["refresh"])),
    row("reload", &[("reload", 3), ("update", 2)], Runs(&["update"])),
    row("reset", &[], Runs(&["reset"])),
    row("use", &[], Runs(&["use"])).or(Reports(Report::ModulePath)),
    row("unuse", &[], Runs(&["unuse"])).or(Reports(Report::ModulePath)),
    row("source", &[], Runs(&["source"])),
    row("clear", &[], Runs(&["clear"])),
    row("prepend-path", &[], Runs(&["prepend-path"])),
    row("append-path", &[], Runs(&["append-path"])),
    row("remove-path", &[], Runs(&["remove-path"])),

    row("avail", &[("available", 2)], Lists(Report::Avail, "avail")),
    row("spider", &[("spider", 3)], Lists(Report::Spider, "spider")),
    row("list", &[("list", 2)], Lists(Report::List, "list")),
    row("aliases", &[("aliases", 2)], Reports(Report::Aliases)),
    row("display", &[("display", 2), ("show", 4)], Lists(Report::Show, "show")).or(Refuses),
    row("help", &[], Lists(Report::Help, "help")),
    row("whatis", &[("whatis", 2)], Lists(Report::Whatis, "whatis")),
    row("search", &[("apropos", 7), ("keyword", 7)], Lists(Report::Search, "keyword")),
    row("path", &[], Runs(&["path"])),
    row("paths", &[], Lists(Report::Paths, "paths")).or(Refuses),
    row("is-loaded", &[], Runs(&["is-loaded"])),
    row("is-avail", &[], Runs(&["is-avail"])),
    row("is-used", &[], Runs(&["is-used"])),
    row("is-saved", &[], Runs(&["is-saved"])),
    row("info-loaded", &[], Runs(&["info-loaded"])),

    row("save", &[], Runs(&["save"])),
    row("restore", &[], Runs(&["restore"])),
    row("saverm", &[("disable", 4)], Runs(&["disable"])),
    row("saveshow", &[("describe", 3)], Runs(&["describe"])),
    row("savelist", &[], Runs(&["savelist"])),
    row("stash", &[], Runs(&["stash"])),
    row("stashpop", &[], Runs(&["stashpop"])),
    row("stashrm", &[], Runs(&["stashrm"])),
    row("stashshow", &[], Runs(&["stashshow"])),
    row("stashclear", &[], Runs(&["stashclear"])),
    row("stashlist", &[], Runs(&["stashlist"])),

    row("test", &[], Runs(&["test"])),
    row("edit", &[], Runs(&["edit"])),
    row("lint", &[], Runs(&["lint"])),
    row("config", &[], Runs(&["__modules_config"])),
    row("autoinit", &[], Runs(&["init", "--from=modules-file"])),
    row("cachebuild", &[], Runs(&["index", "build"])),
    row("cacheclear", &[], Runs(&["index", "clear"])),
    row("state", &[], Lacking("`module config` shows the settings")),
    row("sh-to-mod", &[], Runs(&["sh-to-mod"])),
    row("mod-to-sh", &[], Runs(&["mod-to-sh"])),
    row("initadd", &[("initadd", 5), ("initload", 6)], Lacking(EDIT_PROFILE)),
    row("initprepend", &[("initprepend", 5)], Lacking(EDIT_PROFILE)),
    row("initswitch", &[("initswitch", 6), ("initswap", 6)], Lacking(EDIT_PROFILE)),
    row("initrm", &[("initunload", 8)], Lacking(EDIT_PROFILE)),
    row("initlist", &[("initlist", 5)], Lacking(EDIT_PROFILE)),
    row("initclear", &[], Lacking(EDIT_PROFILE)),
];

const UNLOAD: Spellings = &[("unload", 4), ("delete", 3), ("rm", 2), ("remove", 6)];

/// The commands after which `-debug` is a variant or a value, and not an option.
#[rustfmt::skip]
const TAKING_MINUS: &[&str] = &[
    "avail", "config", "display", "help", "is-avail", "is-loaded", "list", "load", "load-any",
    "mod-to-sh", "path", "paths", "source", "spider", "switch", "test", "try-load", "unload",
    "whatis",
];

const fn row(name: &'static str, spellings: Spellings, response: Response) -> Command {
    Command {
        name,
        spellings,
        response,
        without_operands: None,
    }
}

impl Command {
    const fn or(mut self, without_operands: Response) -> Self {
        self.without_operands = Some(without_operands);
        self
    }

    /// The command of rmod's whose help and options are this one's.
    pub fn own_name(&self) -> &'static str {
        match self.response {
            Runs(words) => words[0],
            Lists(_, name) => name,
            Reports(_) | Lacking(_) | Refuses => self.name,
        }
    }

    /// Whether an operand may start with a minus.
    pub fn takes_minus(&self) -> bool {
        TAKING_MINUS.contains(&self.name)
    }

    /// Whether the command answers yes or no, so that no is not an error.
    pub fn is_question(&self) -> bool {
        self.name.starts_with("is-")
    }

    fn answers_to(&self, word: &str) -> bool {
        let is_start = |(spelling, fewest): &(&str, usize)| {
            word.len() >= *fewest && spelling.starts_with(word)
        };
        word == self.name || self.spellings.iter().any(is_start)
    }

    fn stands_for(&self, own_command: &str) -> bool {
        matches!(self.response, Runs(&[command]) | Lists(_, command) if command == own_command)
    }
}

/// The command that Environment Modules takes a word for.
pub fn find(word: &str) -> Option<&'static Command> {
    COMMANDS.iter().find(|command| command.answers_to(word))
}

/// The command that is carried out by this one of rmod's, as `display` is by `show`.
pub fn behind(own_command: &str) -> Option<&'static Command> {
    let mut commands = COMMANDS.iter();
    commands.find(|command| command.stands_for(own_command))
}
